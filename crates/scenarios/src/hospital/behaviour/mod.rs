//! What agents sense and can do. What they decide is in `hospital.toml`.

mod actions;
mod senses;
mod vocabulary;

use std::time::Duration;

use npc_sim::Rules;
use npc_sim::htn::DomainFile;

pub(super) use self::actions::Mop;
use super::state::{HEALTH, Hospital, PACK, Post, RESTOCK, SAMPLE, TREAT};

pub(super) const BEHAVIOUR: &str = include_str!("hospital.toml");

/// Half of this is the time from a cure to the next illness, at the usual rate.
const HEALTH_LASTS: Duration = Duration::from_secs(540);

pub(super) fn rules() -> Rules<Hospital> {
    let vocabulary = vocabulary::vocabulary();
    let file = DomainFile::new("hospital.toml", BEHAVIOUR).expect("it is short, and in UTF-8");
    let add_kind = |rules: Rules<Hospital>, (post, name): (Post, _)| {
        rules.kind(post.kind(), name, vocabulary.read(&file).expect("the file has no mistake"))
    };
    (Post::ALL.into_iter().fold(Rules::new(), add_kind))
        .vocabulary(vocabulary)
        .action::<Mop>()
        .need(HEALTH, "health", HEALTH_LASTS)
        .item(PACK, "pack")
        .item(SAMPLE, "sample")
        .job(TREAT, "treat")
        .job(RESTOCK, "restock")
        .sensor(senses::sense)
        .animation(actions::LIE, "lie")
        .animation(actions::TEND, "treat")
        .animation(actions::MOP, "mop")
}
