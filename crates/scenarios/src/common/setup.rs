//! What a scenario is set up from.

use npc_sim::nav::Level;
use npc_sim::{AgentKinds, Settings};

use super::bodies::Bodies;

/// The largest crowd.
pub const MAX_AGENTS: u32 = 10_000_000;

/// What a scenario is set up from.
#[derive(Clone, Debug)]
#[must_use]
pub struct Setup {
    pub(crate) agents: u32,
    pub(crate) seed: u64,
    pub(crate) radius: u32,
    pub(crate) level: Option<Level>,
    /// `None` leaves it to the scenario.
    pub(crate) bodies: Option<Bodies>,
}

impl Setup {
    /// A crowd of at most [`MAX_AGENTS`] on the scenario's own map.
    pub fn new(agents: u32) -> Self {
        Self { agents, seed: 1, radius: 10, level: None, bodies: None }
    }

    /// Decides every random draw; 1 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How far a goal of `wander` may be in x and y; at least 1, and 10 by default. Other scenarios
    /// ignore it.
    pub fn radius(self, radius: u32) -> Self {
        Self { radius, ..self }
    }

    /// A map in place of the scenario's own.
    pub fn level(self, level: impl Into<Level>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// By default, those of `wander` are ghosts and all others solid. Solid agents need an open
    /// cell each.
    pub fn bodies(self, bodies: Bodies) -> Self {
        Self { bodies: Some(bodies), ..self }
    }

    pub(crate) fn has_ghosts(&self) -> bool {
        self.bodies == Some(Bodies::Ghost)
    }

    /// The settings that every scenario starts from.
    pub(crate) fn settings(&self) -> Result<Settings, SetupError> {
        if self.agents > MAX_AGENTS {
            return Err(SetupError::TooManyAgents(self.agents));
        }
        let mut settings = Settings::default();
        (settings.seed, settings.reports_tasks) = (self.seed, false);
        settings.ghosts = if self.has_ghosts() { AgentKinds::ALL } else { AgentKinds::NONE };
        Ok(settings)
    }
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
    /// The hospital was given a map.
    #[error("the hospital builds its own map, to suit the crowd; leave the map out")]
    OwnMap,
    /// The hospital for so many would not fit on a map.
    #[error("{agents} agents are more than the hospital's limit of {most}")]
    TooManyForHospital {
        /// How many were asked for.
        agents: u32,
        /// How many it takes.
        most: u32,
    },
    /// The simulation refused the map, or so many solid agents on it.
    #[error(transparent)]
    Refused(#[from] npc_sim::Error),
}
