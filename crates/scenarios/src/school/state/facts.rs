//! What agents know.

use std::sync::Arc;
use std::time::Duration;

use npc_sim::Need;
use serde::{Deserialize, Serialize};

use super::campus::{Campus, Post};
use super::timetable::Period;

pub(crate) const FOOD: Need = Need::new(0);
/// A day and a half, so that one lunch lasts until the next.
pub(crate) const FOOD_LASTS: Duration = Duration::from_secs(900);

/// What one member of the school knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Facts {
    pub(crate) post: Post,
    pub(crate) has_canteen: bool,
    pub(crate) period: Period,
    pub(crate) hears_alarm: bool,
    pub(crate) wants_lunch: bool,
    pub(crate) is_talking: bool,
    /// The class stands at its desks, as others could not pass if it sat.
    #[serde(default)]
    pub(crate) lets_others_pass: bool,
}

/// What the whole school knows.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Globals {
    pub(crate) period: Period,
    /// While the alarm rings, its last tick.
    pub(crate) alarm_ends: Option<u64>,
    /// It never changes, so snapshots share it.
    pub(crate) campus: Arc<Campus>,
}

impl Facts {
    pub(crate) fn is_at_leisure(&self) -> bool {
        self.period.lesson().is_none() && !self.hears_alarm && !self.wants_lunch
    }
}
