//! What the school counts. The records have a fixed size.

use serde::{Deserialize, Serialize};

use super::timetable::LESSONS;

/// What the school has counted so far.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Records {
    /// For each lesson of the day, the fewest students that a roll call found at their desks.
    pub(crate) fewest_present: [Option<u64>; LESSONS],
    pub(crate) lessons_taught: u64,
    pub(crate) meals: u64,
    pub(crate) waits: u64,
    /// The most that queued in one canteen at a time.
    pub(crate) longest_queue: u32,
    pub(crate) cleanings: u64,
    pub(crate) alarms: u64,
    /// The fewest that had reached an exit when an alarm ended.
    pub(crate) fewest_evacuated: Option<u64>,
    pub(crate) faults: Faults,
}

/// The most that any audit found.
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Faults {
    pub(crate) stuck: u64,
    pub(crate) starved: u64,
    pub(crate) looping: u64,
    pub(crate) seats_overbooked: u64,
    pub(crate) claims_leaked: u64,
}

/// What one of the [`School`](crate::School)'s actions reports when it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Deed {
    /// A meal was eaten to the end.
    Ate,
    /// One who had to queue in a canteen has got a seat.
    Queued,
    /// A janitor has cleaned a spot.
    Cleaned,
}
