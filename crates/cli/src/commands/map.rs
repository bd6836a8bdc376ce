//! `throng map`: says what a map file holds.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use throng_nav::{Level, MarkerClass, NavMap};
use throng_scenarios::LayerOptions;

use crate::error::Error;
use crate::output::print_all;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A Moving AI, plain text or Tiled map
    #[arg(value_name = "FILE")]
    map: PathBuf,

    #[command(flatten)]
    layers: LayerOptions,
}

#[derive(Serialize)]
struct Description {
    width: u16,
    height: u16,
    open: u32,
    regions: u32,
    seats: usize,
    exits: usize,
    places: usize,
    /// Only for a map that has any of them.
    #[serde(flatten)]
    building: Option<BuildingCounts>,
}

#[derive(Serialize)]
struct BuildingCounts {
    doors: usize,
    links: usize,
    floors: usize,
}

pub(crate) fn describe(arguments: &Arguments) -> Result<(), Error> {
    let Level { grid, markers, building, .. } = arguments.layers.read_map(&arguments.map)?;
    let count = |class| markers.iter().filter(|marker| marker.class == class).count();
    let map = NavMap::with_building(grid, building).expect("a file's building fits its grid");
    let description = Description {
        width: map.grid().width(),
        height: map.grid().height(),
        open: map.open_count(),
        regions: map.regions().count(),
        seats: count(MarkerClass::Seat),
        exits: count(MarkerClass::Exit),
        places: count(MarkerClass::Place),
        building: (!map.building().is_empty()).then(|| BuildingCounts {
            doors: map.doors().len(),
            links: map.links().len(),
            floors: map.floors().len(),
        }),
    };
    let json = serde_json::to_string(&description).expect("numbers are valid JSON");
    print_all([json], false)
}
