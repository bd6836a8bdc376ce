//! The sensors, which keep agents' facts up to date.

use npc_sim::{Need, Situation};

use crate::school::state::{FOOD, Facts, Period, School, is_class_settling};

pub(super) fn hear_bells(situation: &Situation<School>, facts: &mut Facts) {
    facts.period = situation.globals().period;
    facts.hears_alarm = situation.globals().alarm_ends.is_some();
    facts.lets_others_pass =
        !situation.globals().campus.has_aisles && is_class_settling(situation.tick());
}

// Looking at the agent costs more than looking at the globals, so these do it only when it matters.

pub(super) fn feel_hunger(situation: &Situation<School>, facts: &mut Facts) {
    let may_eat = facts.period == Period::Lunch && !facts.hears_alarm;
    facts.wants_lunch = may_eat && situation.me().need(FOOD) < Need::FULL / 2;
}

pub(super) fn notice_company(situation: &Situation<School>, facts: &mut Facts) {
    facts.is_talking = facts.is_at_leisure() && situation.me().is_talking();
}
