//! flat_spatial and rstar, each with several settings, of which the fastest counts.

use std::ops::ControlFlow;

use flat_spatial::Grid;
use rstar::primitives::GeomWithData;
use rstar::{AABB, DefaultParams, RStarInsertionStrategy, RTree, RTreeParams};
use throng_nav::Cell;

use super::points::{Points, RADIUS, weight};
use crate::side::Ways;

const REACH: f32 = RADIUS as f32;

pub(super) fn grids() -> Ways<(), Points> {
    Ways::new()
        .way("set_position, cells of 10", grid::<10, false>())
        .way("set_position, cells of 16", grid::<16, false>())
        .way("set_position, cells of 24", grid::<24, false>())
        .way("insert, cells of 16", grid::<16, true>())
}

/// flat_spatial need not be rebuilt, as it can move its points.
fn grid<const CELL_SIZE: i32, const IS_REBUILT: bool>() -> impl FnMut(&mut (), &mut Points) {
    let (mut grid, mut handles) = (Grid::new(CELL_SIZE), Vec::new());
    move |(), points| {
        if IS_REBUILT || handles.is_empty() {
            drop(grid.clear());
            handles.clear();
            handles.extend(points.cells.iter().map(|&cell| grid.insert(place(cell), ())));
        } else {
            let moves = handles.iter().zip(&points.cells);
            moves.for_each(|(&handle, &cell)| grid.set_position(handle, place(cell)));
            grid.maintain();
        }
        points.survey(|cell| {
            let (centre, mut sum) = (place(cell), 0);
            let [low, high] = square_around(centre);
            grid.query_visitor(low, high, |(handle, other)| {
                // Slots count from 1 in the order of insertion, so a hit needs no look-up.
                let point = slotmapd::Key::data(&handle).as_ffi() as u32 - 1;
                sum += weight_if_near(centre, other, point);
            });
            sum
        });
    }
}

pub(super) fn trees() -> Ways<(), Points> {
    Ways::new()
        .way("bulk_load", tree::<DefaultParams>)
        .way("bulk_load, nodes of 16", tree::<Nodes<16>>)
        .way("bulk_load, nodes of 32", tree::<Nodes<32>>)
}

fn tree<Params: RTreeParams>((): &mut (), points: &mut Points) {
    let items = points.numbered().map(|(cell, point)| GeomWithData::new(place(cell), point));
    let tree = RTree::<_, Params>::bulk_load_with_params(items.collect());
    points.survey(|cell| {
        let (centre, mut sum) = (place(cell), 0);
        let [low, high] = square_around(centre);
        _ = tree.locate_in_envelope_int(AABB::from_corners(low, high), |other| {
            sum += weight_if_near(centre, *other.geom(), other.data);
            ControlFlow::<()>::Continue(())
        });
        sum
    });
}

struct Nodes<const SIZE: usize>;

impl<const SIZE: usize> RTreeParams for Nodes<SIZE> {
    const MIN_SIZE: usize = SIZE / 3;
    const MAX_SIZE: usize = SIZE;
    const REINSERTION_COUNT: usize = SIZE / 4;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

#[inline]
fn place(cell: Cell) -> [f32; 2] {
    [cell.x.into(), cell.y.into()]
}

#[inline]
fn square_around(centre: [f32; 2]) -> [[f32; 2]; 2] {
    [centre.map(|at| at - REACH), centre.map(|at| at + REACH)]
}

/// It has no branch, which would be mispredicted about every other time.
#[inline]
fn weight_if_near(centre: [f32; 2], other: [f32; 2], point: u32) -> u64 {
    let (x, y) = (other[0] - centre[0], other[1] - centre[1]);
    u64::from(x * x + y * y <= REACH * REACH) * weight(point)
}
