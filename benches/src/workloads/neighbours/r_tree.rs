//! rstar with several settings, of which the fastest counts, and the floats that all peers work in.

use std::ops::ControlFlow;

use rstar::primitives::GeomWithData;
use rstar::{AABB, DefaultParams, RStarInsertionStrategy, RTree, RTreeParams};

use super::survey::{Points, RADIUS, weight};
use crate::side::Ways;

pub(super) const REACH: f32 = RADIUS as f32;

pub(super) fn ways<const AXES: usize>() -> Ways<(), Points<AXES>> {
    Ways::new()
        .way("bulk_load", tree::<AXES, DefaultParams>)
        .way("bulk_load, nodes of 16", tree::<AXES, Nodes<16>>)
        .way("bulk_load, nodes of 32", tree::<AXES, Nodes<32>>)
}

fn tree<const AXES: usize, Params: RTreeParams>((): &mut (), points: &mut Points<AXES>) {
    let tree = load::<AXES, Params>(points);
    points.survey(|at| sum_around(&tree, place(at)));
}

type Tree<const AXES: usize, Params> = RTree<GeomWithData<[f32; AXES], u32>, Params>;

pub(super) fn load<const AXES: usize, Params: RTreeParams>(
    points: &Points<AXES>,
) -> Tree<AXES, Params> {
    let items = points.numbered().map(|(at, point)| GeomWithData::new(place(at), point));
    RTree::bulk_load_with_params(items.collect())
}

#[inline]
pub(super) fn sum_around<const AXES: usize>(
    tree: &Tree<AXES, impl RTreeParams>,
    centre: [f32; AXES],
) -> u64 {
    let ([low, high], mut sum) = (box_around(centre), 0);
    _ = tree.locate_in_envelope_int(AABB::from_corners(low, high), |other| {
        sum += weight_if_near(centre, *other.geom(), other.data);
        ControlFlow::<()>::Continue(())
    });
    sum
}

pub(super) struct Nodes<const SIZE: usize>;

impl<const SIZE: usize> RTreeParams for Nodes<SIZE> {
    const MIN_SIZE: usize = SIZE / 3;
    const MAX_SIZE: usize = SIZE;
    const REINSERTION_COUNT: usize = SIZE / 4;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

#[inline]
pub(super) fn place<const AXES: usize>(at: [u16; AXES]) -> [f32; AXES] {
    at.map(f32::from)
}

#[inline]
pub(super) fn box_around<const AXES: usize>(centre: [f32; AXES]) -> [[f32; AXES]; 2] {
    [centre.map(|at| at - REACH), centre.map(|at| at + REACH)]
}

/// It has no branch, which would be mispredicted about every other time.
#[inline]
pub(super) fn weight_if_near<const AXES: usize>(
    centre: [f32; AXES],
    other: [f32; AXES],
    point: u32,
) -> u64 {
    let square = |axis: usize| (other[axis] - centre[axis]) * (other[axis] - centre[axis]);
    u64::from((0..AXES).map(square).sum::<f32>() <= REACH * REACH) * weight(point)
}
