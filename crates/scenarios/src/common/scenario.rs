//! The trait of a scenario, and the numbering of its agents.

use std::fmt::{Debug, Display};
use std::io::Read;

use npc_sim::nav::Cell;
use npc_sim::{Game, LoadError, Rules, Simulation, SiteKind, Uuid};
use serde::Serialize;

use super::setup::{Setup, SetupError};

/// A game that needs no player. All that it knows is in its simulation, so a snapshot or a save of
/// that continues exactly.
///
/// The trait is sealed. For a game of your own, implement [`Game`].
pub trait Scenario: Game + Sealed {
    /// Whether [`ring_alarm`](Self::ring_alarm) does anything.
    const HAS_ALARM: bool = false;

    /// What it has to tell: as keys for a JSON summary, and as lines of text.
    type Report: Clone + Debug + Display + Serialize;

    /// Its rules, which are needed to load a save.
    fn rules() -> Rules<Self>;

    /// Its first state.
    ///
    /// # Errors
    /// Refuses a number out of range, and a map that does not suit it.
    fn set_up(setup: Setup) -> Result<Simulation<Self>, SetupError>;

    /// Reads one of its saves.
    ///
    /// # Errors
    /// Fails as [`Simulation::load`] does.
    // A default would be generic, and each calling crate would compile the systems again.
    fn load(reader: &mut dyn Read) -> Result<Simulation<Self>, LoadError>;

    /// Plays the scenario's own part, and advances the simulation by one tick. Its events are
    /// left for the caller to [drain](Simulation::drain_events).
    fn tick(simulation: &mut Simulation<Self>) {
        simulation.tick();
    }

    /// Rings the fire alarm for the next 30 seconds, if it has one. Everyone drops what they do and
    /// runs to an exit.
    fn ring_alarm(_simulation: &mut Simulation<Self>) {}

    /// Whether the fire alarm rings.
    fn is_alarm_ringing(_simulation: &Simulation<Self>) -> bool {
        false
    }

    /// What time of day it is, in a word or two such as `lesson 2`, if it has days.
    fn phase(_simulation: &Simulation<Self>) -> Option<String> {
        None
    }

    /// The rooms that it uses, for drawing. They lie on the map, and may overlap.
    fn rooms(_simulation: &Simulation<Self>) -> Vec<Room> {
        Vec::new()
    }

    /// Whether nothing is left to happen.
    fn is_over(_simulation: &Simulation<Self>) -> bool {
        false
    }

    /// How it has gone so far.
    fn report(simulation: &Simulation<Self>) -> Self::Report;
}

/// A rectangle of the map that a scenario has a use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Room {
    /// That use: in the school, `classroom`, `canteen` or `grounds`.
    pub name: &'static str,
    /// Its top left and bottom right cells, both included.
    pub corners: (Cell, Cell),
}

/// Out of reach of other crates, as this module is private.
pub trait Sealed {}

/// The id of a scenario's agent. They are numbered from 0, and their ids are in that order.
pub fn agent_id(number: u32) -> Uuid {
    Uuid::from_u128(number.into())
}

/// The reverse of [`agent_id`].
pub fn agent_number(id: Uuid) -> u32 {
    id.as_u128() as u32
}

pub(crate) fn exits<G: Game>(simulation: &Simulation<G>) -> impl Iterator<Item = Cell> {
    simulation.sites().filter(|(_, site)| site.kind == SiteKind::EXIT).map(|(_, site)| site.cell)
}
