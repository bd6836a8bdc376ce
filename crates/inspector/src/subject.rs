//! What the inspector needs of a game.

use std::any::Any;
use std::error::Error;

use throng::{App, Schedule, Snapshot, SnapshotError, World};

#[cfg(feature = "npc-sim")]
use crate::crowd::{Crowd, Room};

/// A game that can be inspected: an [`App`], a pair of a [`World`] and its [`Schedule`], a `Simulation`, or
/// a type of your own around one of those.
///
/// Going back in time restores only the world, so keep all state in it.
pub trait Subject: Any {
    /// The world.
    fn world(&self) -> &World;

    /// The world, to edit and to restore.
    fn world_mut(&mut self) -> &mut World;

    /// The schedule that [`tick`](Self::tick) runs.
    fn schedule_mut(&mut self) -> &mut Schedule;

    /// Runs that schedule once, with whatever the game does around it. It must depend only on the world.
    fn tick(&mut self);

    /// Goes back to a snapshot of the world.
    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.world_mut().restore(snapshot)
    }

    /// Goes on from a save. An error must leave the game as it was.
    fn load(&mut self, _save: &[u8]) -> Result<(), Box<dyn Error>> {
        Err("the game does not implement `Subject::load`".into())
    }

    /// The simulation in the world, if it has one.
    #[cfg(feature = "npc-sim")]
    fn crowd(&mut self) -> Option<Crowd<'_>> {
        None
    }

    /// Areas to tint and name on the map.
    #[cfg(feature = "npc-sim")]
    fn rooms(&self) -> Vec<Room> {
        Vec::new()
    }
}

impl Subject for (World, Schedule) {
    fn world(&self) -> &World {
        &self.0
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.0
    }

    fn schedule_mut(&mut self) -> &mut Schedule {
        &mut self.1
    }

    fn tick(&mut self) {
        self.1.tick(&mut self.0);
    }
}

impl Subject for App {
    fn world(&self) -> &World {
        self.world()
    }

    fn world_mut(&mut self) -> &mut World {
        self.world_mut()
    }

    fn schedule_mut(&mut self) -> &mut Schedule {
        self.schedule_mut()
    }

    fn tick(&mut self) {
        self.tick();
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.restore(snapshot)
    }

    fn load(&mut self, save: &[u8]) -> Result<(), Box<dyn Error>> {
        Ok(self.load(save)?)
    }
}

#[cfg(feature = "npc-sim")]
impl<G: npc_sim::Game> Subject for npc_sim::Simulation<G> {
    fn world(&self) -> &World {
        self.world()
    }

    fn world_mut(&mut self) -> &mut World {
        self.world_mut()
    }

    fn schedule_mut(&mut self) -> &mut Schedule {
        self.schedule_mut()
    }

    fn tick(&mut self) {
        self.tick();
    }

    fn load(&mut self, save: &[u8]) -> Result<(), Box<dyn Error>> {
        *self = Self::load(self.rules().clone(), save)?;
        Ok(())
    }

    fn crowd(&mut self) -> Option<Crowd<'_>> {
        Some(Crowd::of::<G>(self.world_mut()))
    }
}

/// A change to a game that can be made again in a replay.
pub(crate) type Edit = Box<dyn Fn(&mut dyn Subject) -> Result<(), String> + Send + Sync>;

/// Also renews what a crowd leaves out of snapshots.
pub(crate) fn restore(subject: &mut dyn Subject, snapshot: &Snapshot) -> Result<(), String> {
    subject.restore(snapshot).map_err(|error| format!("Cannot go back: {error}"))?;
    #[cfg(feature = "npc-sim")]
    if subject.crowd().is_some() {
        npc_sim::embed::after_restore(subject.world_mut());
    }
    Ok(())
}

/// About what a snapshot takes.
pub(crate) fn bytes_of(subject: &mut dyn Subject) -> usize {
    let bytes = subject.world().stats().bytes;
    #[cfg(feature = "npc-sim")]
    let bytes = bytes + subject.crowd().map_or(0, |crowd| crowd.map_bytes());
    bytes
}
