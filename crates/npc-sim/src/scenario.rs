//! The list of scenarios.

use serde::{Deserialize, Serialize};

use crate::Wander;

/// What a crowd does, with its settings.
// Saves number the variants, so new ones go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scenario {
    /// Every agent walks to a nearby cell, again and again.
    Wander(Wander),
}

impl Scenario {
    /// How many agents there are.
    pub(crate) fn agents(self) -> u32 {
        match self {
            Self::Wander(settings) => settings.agents,
        }
    }
}
