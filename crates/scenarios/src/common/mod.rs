//! What every scenario is built from. It knows none of them.

mod bodies;
mod scatter;
mod scenario;
mod setup;
mod town;

pub use self::bodies::Bodies;
pub(crate) use self::scatter::{WALKER, any_open_cell, check_room, scatter};
pub use self::scenario::{Room, Scenario, agent_id, agent_number};
pub(crate) use self::scenario::{Sealed, exits};
pub use self::setup::{MAX_AGENTS, Setup, SetupError};
pub use self::town::{town, town_for};
