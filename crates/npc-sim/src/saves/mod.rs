//! Save files.
//!
//! The names of the types in `schema` and the order of their fields and variants are the format.
//! A change to one needs a `rename`, or a new `version` and a migration.

mod check;
mod error;
#[cfg(test)]
mod tests;

use std::io::{Read, Write};

use throng::prelude::*;
use throng::{SaveError, SaveFile, Schema};

pub use self::error::LoadError;
use crate::agent::AgentId;
use crate::random::Seed;
use crate::route::Route;
use crate::stages::behaviour::{Behaviour, Mind, NeedsPlan};
use crate::stages::intent::{AwaitsSlots, GoTo, Intent};
use crate::stages::outcome::{ActionEnded, Outcome};
use crate::stages::pathfinding::NeedsPath;
use crate::stages::presentation::{DrawnPosition, redraw_all};
use crate::stages::request::Request;
use crate::stages::slots::{Bid, Body};
use crate::stages::task::{Task, TaskIsDue};
use crate::stages::walking::{Position, Stride, Walking};
use crate::terrain::Terrain;
use crate::{Counters, Simulation};

impl Simulation {
    /// Writes the state, with the map, the settings and the orders that wait for the next tick.
    ///
    /// # Errors
    /// Fails only if the writer does.
    ///
    /// ```
    /// use npc_sim::{Simulation, Wander, town_map};
    ///
    /// let mut simulation = Simulation::wander(town_map(), Wander { agents: 9, seed: 1, radius: 5 })?;
    /// simulation.tick();
    /// let mut save = Vec::new();
    /// simulation.save(&mut save)?;
    ///
    /// let mut loaded = Simulation::load(&save[..])?;
    /// simulation.tick();
    /// loaded.tick();
    /// assert_eq!(loaded.state_hash(), simulation.state_hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, writer: impl Write) -> Result<(), SaveError> {
        self.world.save(writer)
    }

    /// Saves to a path, which holds the earlier file or the new one, whole, at every moment.
    ///
    /// # Errors
    /// Fails if the file cannot be written, and then leaves the earlier one.
    pub fn save_to(&self, file: SaveFile) -> Result<(), SaveError> {
        file.write(&self.world)
    }

    /// Reads a [save](Self::save), which then continues exactly as the original would have.
    ///
    /// # Errors
    /// Nothing in the save is trusted. It is refused if it is damaged, is of another program, or
    /// holds a state that the simulation cannot go on from.
    pub fn load(reader: impl Read) -> Result<Self, LoadError> {
        let mut world = World::new();
        world.load(reader, &schema())?;
        check::world(&world)?;
        redraw_all(&mut world);
        Ok(Self::of(world))
    }
}

fn schema() -> Schema {
    Schema::new()
        .component::<AgentId>()
        .component::<AwaitsSlots>()
        .component::<Body>()
        .component::<DrawnPosition>()
        .component::<GoTo>()
        .component::<Intent>()
        .component::<Mind>()
        .component::<NeedsPath>()
        .component::<NeedsPlan>()
        .component::<Position>()
        .component::<Route>()
        .component::<Stride>()
        .component::<Task>()
        .component::<TaskIsDue>()
        .component::<Walking>()
        .resource::<Behaviour>()
        .resource::<Counters>()
        .resource::<Seed>()
        .resource::<Terrain>()
        .event::<ActionEnded>()
        .event::<Bid>()
        .event::<Outcome>()
        .event::<Request>()
}
