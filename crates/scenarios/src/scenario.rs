//! What all scenarios have in common.

use std::fmt::Display;

use npc_sim::nav::Level;
use npc_sim::{Game, Rules, Simulation, Uuid};
use serde::Serialize;

/// The largest crowd.
pub const MAX_AGENTS: u32 = 10_000_000;

/// A game that needs no player. All that it knows is in its simulation, so a snapshot or a save of
/// that continues exactly.
pub trait Scenario: Game {
    /// The size of its crowd, unless one is asked for.
    const USUAL_AGENTS: u32;

    /// How long it runs at most, unless a length is asked for.
    const USUAL_TICKS: u64;

    /// The length of its day, if it has days.
    const TICKS_PER_DAY: Option<u64> = None;

    /// What it has to tell: as keys for a JSON summary, and as lines of text.
    type Report: Serialize + Display;

    /// Its rules, which are needed to load a save.
    fn rules() -> Rules<Self>;

    /// Its first state.
    ///
    /// # Errors
    /// Refuses a number out of range, and a map that does not suit it.
    fn set_up(setup: Setup) -> Result<Simulation<Self>, SetupError>;

    /// Plays the scenario's own part, and advances the simulation by one tick.
    fn tick(simulation: &mut Simulation<Self>) {
        simulation.tick();
    }

    /// Whether nothing is left to happen.
    fn is_over(_simulation: &Simulation<Self>) -> bool {
        false
    }

    /// How it has gone so far.
    fn report(simulation: &Simulation<Self>) -> Self::Report;
}

/// What a scenario is set up from.
#[derive(Clone, Debug)]
pub struct Setup {
    /// How many agents there are, at most [`MAX_AGENTS`].
    pub agents: u32,
    /// Decides every random draw.
    pub seed: u64,
    /// How far a goal of `wander` may be in x and y; at least 1. Other scenarios ignore it.
    pub radius: u32,
    /// A map in place of the scenario's own.
    pub level: Option<Level>,
}

/// Why a scenario could not be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// This many agents are more than [`MAX_AGENTS`].
    #[error("{0} agents are more than the limit of {MAX_AGENTS}")]
    TooManyAgents(u32),
    /// The radius leaves no cell to walk to.
    #[error("a radius of 0 leaves no cell to walk to; use 1 or more")]
    ZeroRadius,
    /// The map has no seat that a student could have a lesson on.
    #[error(
        "the map has no seats for lessons; a school needs a Tiled map with objects of class `seat` \
         outside its canteen"
    )]
    NoSeats,
    /// The simulation refused the map.
    #[error(transparent)]
    Refused(#[from] npc_sim::Error),
}

impl Setup {
    pub(crate) fn check_agents(&self) -> Result<(), SetupError> {
        (self.agents <= MAX_AGENTS).then_some(()).ok_or(SetupError::TooManyAgents(self.agents))
    }
}

/// The id of a scenario's agent. They are numbered from 0, and their ids are in that order.
pub fn agent_id(number: u32) -> Uuid {
    Uuid::from_u128(number.into())
}

/// The reverse of [`agent_id`].
pub fn agent_number(id: Uuid) -> u32 {
    id.as_u128() as u32
}
