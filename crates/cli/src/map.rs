//! `throng map`: says what a map file holds.

use serde::Serialize;
use throng_nav::{Level, MarkerClass, NavMap, read_map};

use crate::arguments::MapArguments;
use crate::error::Error;
use crate::output::print;

#[derive(Serialize)]
struct Description {
    width: u16,
    height: u16,
    open: u32,
    regions: u32,
    seats: usize,
    exits: usize,
    places: usize,
}

pub(crate) fn describe(arguments: &MapArguments) -> Result<(), Error> {
    let Level { grid, markers, .. } = read_map(&arguments.map, &arguments.layers.options())?;
    let count = |class| markers.iter().filter(|marker| marker.class == class).count();
    let map = NavMap::new(grid);
    let description = Description {
        width: map.grid().width(),
        height: map.grid().height(),
        open: map.open_count(),
        regions: map.regions().count(),
        seats: count(MarkerClass::Seat),
        exits: count(MarkerClass::Exit),
        places: count(MarkerClass::Place),
    };
    let json = serde_json::to_string(&description).expect("numbers are valid JSON");
    print(json)
}
