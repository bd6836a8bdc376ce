//! An onlooker that follows the events from outside the schedule, as a user interface would.

use std::fmt;

use throng::EventCursor;
use throng::prelude::*;

use crate::events::{Attack, TargetInRange, TargetLock, TargetLost, TargetOutOfRange};

pub struct Chronicle {
    pub locks: Log<TargetLock>,
    pub losses: Log<TargetLost>,
    pub entries: Log<TargetInRange>,
    pub exits: Log<TargetOutOfRange>,
    pub attacks: Log<Attack>,
}

impl Chronicle {
    pub fn new(world: &mut World) -> Self {
        Self {
            locks: Log::new(world),
            losses: Log::new(world),
            entries: Log::new(world),
            exits: Log::new(world),
            attacks: Log::new(world),
        }
    }

    /// Call it after each tick.
    pub fn catch_up(&mut self, world: &World) {
        self.locks.catch_up(world);
        self.losses.catch_up(world);
        self.entries.catch_up(world);
        self.exits.catch_up(world);
        self.attacks.catch_up(world);
    }
}

impl fmt::Display for Chronicle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:>7} targets locked", self.locks.deeds.len())?;
        writeln!(f, "{:>7} came into range", self.entries.deeds.len())?;
        writeln!(f, "{:>7} got out of range", self.exits.deeds.len())?;
        writeln!(f, "{:>7} were lost", self.losses.deeds.len())?;
        write!(f, "{:>7} attacks", self.attacks.deeds.len())
    }
}

/// All events of one type so far.
pub struct Log<E> {
    cursor: EventCursor<E>,
    /// The tick, the subject and the object of each.
    pub deeds: Vec<(u64, Entity, Entity)>,
}

impl<E: Event> Log<E> {
    fn new(world: &mut World) -> Self {
        Self { cursor: world.event_cursor(), deeds: Vec::new() }
    }

    fn catch_up(&mut self, world: &World) {
        for event in self.cursor.reader(world).read() {
            if let (Some(subject), Some(object)) = (event.subject(), event.object()) {
                self.deeds.push((world.current_tick(), subject, object));
            }
        }
    }
}
