//! Readers for map and scenario files. From the bottom up: `level` and `options`, `input`, `ascii`
//! and `tiled`, and then `map` and `scenarios`.

mod ascii;
mod input;
mod level;
mod map;
mod options;
mod scenarios;
#[cfg(feature = "tiled")]
mod tiled;

pub use input::{ReadCause, ReadError, TiledFault};
pub use level::{Level, Marker, MarkerClass};
pub use map::{parse_grid, parse_map, read_map};
pub use options::MapOptions;
pub use scenarios::{
    DynamicCommand, DynamicScenario, ScenarioRow, parse_dynamic_scenario, parse_scenario,
    read_dynamic_scenario, read_scenario,
};
