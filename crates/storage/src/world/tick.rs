//! Whether the world holds a whole tick, and what a schedule does to it around one.

use crate::{EventOverflow, StalledReader, World};

/// Where a world is in its tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The last tick is whole.
    Between,
    /// Systems or their commands are running.
    Running,
    /// A panic ended the last tick before all of its systems and commands had run.
    CutShort,
}

impl World {
    /// The number of ticks that have begun.
    #[must_use = "it only reads the count; `Schedule::tick` runs a tick"]
    pub fn current_tick(&self) -> u64 {
        self.tick
    }

    /// Counts a tick and drops expired events; returns what lagging systems lost by that.
    /// A schedule does this itself. Call it once a frame if you use events without one.
    pub fn begin_tick(&mut self) -> &[EventOverflow] {
        self.tick += 1;
        self.events.expire(&self.slots.roster, &mut self.lag);
        &self.lag.overflows
    }
}

/// Sets the phase, and returns the one before.
#[inline]
pub fn set_phase(world: &mut World, phase: Phase) -> Phase {
    std::mem::replace(&mut world.phase, phase)
}

/// The readers that the start of this tick found to be stalled.
#[inline]
pub fn take_stalled(world: &mut World) -> impl Iterator<Item = StalledReader> {
    world.lag.stalled.drain(..)
}

/// Sets `count` change versions aside, one for each system of a tick, and returns the first.
pub fn reserve_versions(world: &mut World, count: usize) -> u64 {
    let version = world.storage.version.get_mut();
    std::mem::replace(version, *version + count as u64)
}

/// Counts a playback, for `World::stats`.
pub fn count_sync_point(world: &mut World) {
    world.sync_points += 1;
}
