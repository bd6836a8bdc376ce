//! flat_spatial with several settings, of which the fastest counts.

use flat_spatial::Grid;

use crate::side::Ways;
use crate::workloads::neighbours::r_tree::{box_around, place, weight_if_near};
use crate::workloads::neighbours::survey::Points;

pub(super) fn grids() -> Ways<(), Points<2>> {
    Ways::new()
        .way("set_position, cells of 10", grid::<10, false>())
        .way("set_position, cells of 16", grid::<16, false>())
        .way("set_position, cells of 24", grid::<24, false>())
        .way("insert, cells of 16", grid::<16, true>())
}

/// flat_spatial need not be rebuilt, as it can move its points.
fn grid<const CELL_SIZE: i32, const IS_REBUILT: bool>() -> impl FnMut(&mut (), &mut Points<2>) {
    let (mut grid, mut handles) = (Grid::new(CELL_SIZE), Vec::new());
    move |(), points| {
        if IS_REBUILT || handles.is_empty() {
            drop(grid.clear());
            handles.clear();
            handles.extend(points.places.iter().map(|&cell| grid.insert(place(cell), ())));
        } else {
            let moves = handles.iter().zip(&points.places);
            moves.for_each(|(&handle, &cell)| grid.set_position(handle, place(cell)));
            grid.maintain();
        }
        points.survey(|cell| {
            let (centre, mut sum) = (place(cell), 0);
            let [low, high] = box_around(centre);
            grid.query_visitor(low, high, |(handle, other)| {
                // Slots count from 1 in the order of insertion, so a hit needs no look-up.
                let point = slotmapd::Key::data(&handle).as_ffi() as u32 - 1;
                sum += weight_if_near(centre, other, point);
            });
            sum
        });
    }
}
