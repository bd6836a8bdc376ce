//! Readers for map and scenario files.

mod dynamic;
mod error;
mod files;
mod level;
mod map;
mod moving_ai;
mod options;
mod patches;
mod plain;
mod rows;
mod scenario;
mod text;
#[cfg(feature = "tiled")]
mod tiled;
mod tiled_fault;

pub use dynamic::{DynamicCommand, DynamicScenario, parse_dynamic_scenario, read_dynamic_scenario};
pub use error::{ReadCause, ReadError};
pub use level::{Level, Marker, MarkerClass};
pub use map::{parse_grid, parse_map, read_map};
pub use options::MapOptions;
pub use scenario::{ScenarioRow, parse_scenario, read_scenario};
pub use tiled_fault::TiledFault;
