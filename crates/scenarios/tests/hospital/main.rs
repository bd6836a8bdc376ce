//! The hospital works, its checks can fail, and it repeats exactly.

mod checks;
mod days;
mod support;

use npc_sim::Uuid;
use npc_sim::htn::DomainFile;
use throng_scenarios::{Hospital, Scenario};

use self::support::*;

fn all<'a>(hospital: &'a Sim, kind: &'a str) -> impl Iterator<Item = Uuid> + 'a {
    let agents =
        hospital.agents().filter(move |it| hospital.rules().kind_name(it.kind) == Some(kind));
    agents.map(|agent| agent.id)
}

/// Reloads the behaviour with one passage replaced.
#[track_caller]
fn rewrite(hospital: &mut Sim, from: &str, to: &str) {
    assert!(Hospital::BEHAVIOUR.contains(from), "the file has no `{from}`");
    let file = DomainFile::new("edited.toml", Hospital::BEHAVIOUR.replace(from, to)).unwrap();
    Hospital::reload(hospital, &file).unwrap();
}
