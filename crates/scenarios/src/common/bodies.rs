//! Whether a scenario's agents stand in each other's way.

use npc_sim::{AgentKinds, Game, Simulation};
use serde::Serialize;

/// Whether a scenario's agents stand in each other's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display, Serialize)]
#[cfg_attr(feature = "command-line", derive(clap::ValueEnum))]
#[display(rename_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Bodies {
    /// No two stand on one cell.
    Solid,
    /// They pass through each other.
    Ghost,
}

impl Bodies {
    /// Those of a scenario's crowd.
    pub fn of<G: Game>(simulation: &Simulation<G>) -> Self {
        if simulation.settings().ghosts == AgentKinds::ALL { Self::Ghost } else { Self::Solid }
    }
}
