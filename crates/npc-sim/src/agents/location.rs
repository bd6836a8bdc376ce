//! Where an agent is.

use crate::prelude::*;

/// The cell that the agent reached last.
#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Position")]
pub(crate) struct Position(pub(crate) Cell);

/// The agent stands on a cell. One that does not senses nothing, plans nothing and does nothing.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.OnMap", enableable)]
pub(crate) struct OnMap;
