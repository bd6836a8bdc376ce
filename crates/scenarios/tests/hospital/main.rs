//! The hospital works, its checks can fail, and it repeats exactly.

mod checks;
mod days;

use npc_sim::htn::DomainFile;
use npc_sim::{Simulation, Uuid};
use throng_scenarios::{Hospital, HospitalFigures, Scenario, Setup};

type Sim = Simulation<Hospital>;

const SECOND: u64 = 30;
const DAY: u64 = 240 * SECOND;

fn hospital(agents: u32) -> Sim {
    Hospital::set_up(Setup::new(agents)).unwrap()
}

fn run(hospital: &mut Sim, ticks: u64) -> HospitalFigures {
    for _ in 0..ticks {
        Hospital::tick(hospital);
        hospital.drain_events().for_each(drop);
    }
    Hospital::report(hospital).hospital
}

fn faults(figures: &HospitalFigures) -> [u64; 3] {
    [figures.stuck, figures.trespasses, figures.items_lost]
}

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
