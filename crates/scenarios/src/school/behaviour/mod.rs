//! What agents sense, decide and do.

pub(super) mod actions;
mod day;
mod leisure;
mod lunch;
mod sensors;
mod tasks;
mod work;

use npc_sim::{AgentKind, Rules};

pub(super) use self::day::AWAIT_ALL_CLEAR;
use self::day::day;
use super::state::{FOOD, FOOD_LASTS, Facts, School};

pub(super) fn rules() -> Rules<School> {
    Rules::new()
        .kind(AgentKind::STUDENT, "student", day(work::studying(), "study"))
        .kind(AgentKind::TEACHER, "teacher", day(work::teaching(), "teach"))
        .kind(AgentKind::JANITOR, "janitor", day(work::cleaning(), "keep the building clean"))
        .need(FOOD, "food", FOOD_LASTS)
        .sensor(sensors::hear_bells)
        .sensor(sensors::feel_hunger)
        .sensor(sensors::notice_company)
        .accepts_talk(Facts::is_at_leisure)
        .animation(actions::TEACH, "teach")
        .animation(actions::EAT, "eat")
        .animation(actions::CLEAN, "clean")
}
