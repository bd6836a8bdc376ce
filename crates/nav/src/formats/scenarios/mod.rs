//! Files of path queries.

mod dynamic;
mod patches;
mod scenario;

pub use dynamic::{DynamicCommand, DynamicScenario, parse_dynamic_scenario, read_dynamic_scenario};
pub use scenario::{ScenarioRow, parse_scenario, read_scenario};
