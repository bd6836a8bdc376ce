//! What agents know, and the sensors that keep it up to date.

use std::sync::Arc;
use std::time::Duration;

use npc_sim::{Need, Situation};
use serde::{Deserialize, Serialize};

use super::School;
use super::campus::{Campus, Post};
use super::timetable::Period;

pub(super) const FOOD: Need = Need::new(0);
/// A day and a half, so that one lunch lasts until the next.
pub(super) const FOOD_LASTS: Duration = Duration::from_secs(900);

/// What one member of the school knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Facts {
    pub(super) post: Post,
    pub(super) has_canteen: bool,
    pub(super) period: Period,
    pub(super) hears_alarm: bool,
    pub(super) wants_lunch: bool,
    pub(super) is_talking: bool,
}

/// What the whole school knows.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Globals {
    pub(super) period: Period,
    /// While the alarm rings, its last tick.
    pub(super) alarm_ends: Option<u64>,
    /// It never changes, so snapshots share it.
    pub(super) campus: Arc<Campus>,
}

impl Facts {
    pub(super) fn is_at_leisure(&self) -> bool {
        self.period.lesson().is_none() && !self.hears_alarm && !self.wants_lunch
    }
}

pub(super) fn hear_bells(situation: &Situation<School>, facts: &mut Facts) {
    facts.period = situation.globals().period;
    facts.hears_alarm = situation.globals().alarm_ends.is_some();
}

// Looking at the agent costs more than looking at the globals, so these do it only when it matters.

pub(super) fn feel_hunger(situation: &Situation<School>, facts: &mut Facts) {
    let may_eat = facts.period == Period::Lunch && !facts.hears_alarm;
    facts.wants_lunch = may_eat && situation.me().need(FOOD) < Need::FULL / 2;
}

pub(super) fn notice_company(situation: &Situation<School>, facts: &mut Facts) {
    facts.is_talking = facts.is_at_leisure() && situation.me().is_talking();
}
