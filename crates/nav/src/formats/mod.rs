//! Readers for map and scenario files.

mod error;
mod level;
mod map;
mod scenario;
mod text;

pub use error::{ReadCause, ReadError};
pub use level::{Level, Marker, MarkerClass};
pub use map::{parse_map, read_map};
pub use scenario::{ScenarioRow, parse_scenario, read_scenario};
