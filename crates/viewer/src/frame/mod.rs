//! What the window knows of a session: plain data, whatever the scenario.

mod archetype;
mod details;
mod scenery;
mod sprites;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use throng::ArchetypeStats;
use throng_nav::Cell;

pub(crate) use self::archetype::titled_archetypes;
pub(crate) use self::details::Details;
#[cfg(test)]
pub(crate) use self::scenery::Room;
pub(crate) use self::scenery::{Scenery, centre_of, corner_of};
pub(crate) use self::sprites::{Sprite, Sprites};

/// A session between two ticks.
pub(crate) struct Frame {
    pub(crate) scenario: &'static str,
    /// The time of day, such as `lunch`.
    pub(crate) phase: Option<String>,
    pub(crate) alarm: Alarm,
    pub(crate) playback: Playback,
    /// The same allocation for as long as the map is not edited.
    pub(crate) scenery: Arc<Scenery>,
    /// In reading order.
    pub(crate) open_doors: Vec<Cell>,
    pub(crate) sprites: Sprites,
    pub(crate) selected: Option<Details>,
    /// Slowest first.
    pub(crate) system_times: Vec<(&'static str, Duration)>,
    pub(crate) archetypes: Vec<(String, ArchetypeStats)>,
    /// Why an edit since the last frame was refused.
    pub(crate) edit_error: Option<String>,
}

/// Where a session is in time, and how it moves.
pub(crate) struct Playback {
    pub(crate) tick: u64,
    pub(crate) ticks_per_second: u32,
    /// The ticks that can be gone back to.
    pub(crate) history: RangeInclusive<u64>,
    /// The tick that a seek is on its way to.
    pub(crate) target: Option<u64>,
    pub(crate) is_paused: bool,
    pub(crate) speed: f64,
    pub(crate) edits: Vec<(u64, Edit)>,
}

/// A change that the user makes between two ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Cell { cell: Cell, is_open: bool },
    Lock { cell: Cell, is_locked: bool },
    Alarm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alarm {
    /// The scenario has none.
    Absent,
    Silent,
    Ringing,
}

impl Playback {
    /// How long a tick is meant to last at this speed.
    pub(crate) fn tick_length(&self) -> Duration {
        Duration::from_secs_f64(1.0 / (f64::from(self.ticks_per_second) * self.speed))
    }
}
