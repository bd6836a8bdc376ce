//! kiddo and rstar, each in several ways, of which the fastest counts.
//!
//! Queries go in the order of the points, or in that of the tree, which suits the caches better.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use kiddo::{Eytzinger, FlatVec, KdTree, SquaredEuclidean, VecOfArenas};
use rstar::RTreeParams;

use crate::side::Ways;
use crate::workloads::neighbours::r_tree::{self, Nodes, REACH, place};
use crate::workloads::neighbours::survey::{Points, weight};

type Metric = SquaredEuclidean<f32>;

/// With leaves of 32, this is `ImmutableKdTree`.
type Tree<const LEAF: usize> = KdTree<f32, u32, Eytzinger, VecOfArenas<f32, u32, 3, LEAF>, 3, LEAF>;
type FlatTree<const LEAF: usize> = KdTree<f32, u32, Eytzinger, FlatVec<f32, u32, 3, LEAF>, 3, LEAF>;

/// The ways for each type of tree. Some of kiddo's bounds on them are private, so no function can be
/// generic over them.
macro_rules! kd_ways {
    ($($tree:ty: $leaves:literal,)*) => {
        Ways::new()$(
            .way(concat!("within, ", $leaves), |(), points: &mut Points<3>| {
                let tree = <$tree>::new_from_slice(&places(points)).expect("the points are finite");
                let mut scratch = tree.create_scratch::<Metric>();
                points.survey(|at| sum_around!(tree, place(at), scratch));
            })
            .way(concat!("within in tree order, ", $leaves), |(), points| {
                let tree = <$tree>::new_from_slice(&places(points)).expect("the points are finite");
                let (mut scratch, sums) = (tree.create_scratch::<Metric>(), points.blank_sums());
                for (point, centre) in tree.iter() {
                    sums[point as usize] = sum_around!(tree, centre, scratch);
                }
            })
            .way(concat!("query_tree, ", $leaves), |(), points| {
                // It joins only two distinct trees, and cannot clone one.
                let places = places(points);
                let build = |()| <$tree>::new_from_slice(&places).expect("the points are finite");
                let [tree, twin] = [(); 2].map(build);
                // The visitor must be `Sync`, though one thread runs it. A plain load and store cost
                // no more than an addition.
                let sums = Vec::from_iter(places.iter().map(|_| AtomicU64::new(0)));
                let pairs = tree.query_tree(&twin).within::<Metric>(REACH * REACH);
                pairs.without_distances().for_each(|pair| {
                    let sum = &sums[pair.left_item as usize];
                    sum.store(sum.load(Relaxed) + weight(pair.right_item), Relaxed);
                });
                points.found = sums.into_iter().map(AtomicU64::into_inner).collect();
            })
        )*
    };
}

macro_rules! sum_around {
    ($tree:ident, $centre:expr, $scratch:ident) => {{
        let (centre, mut sum) = ($centre, 0);
        let near = $tree.query(&centre).within::<Metric>(REACH * REACH).unsorted();
        near.without_distances().with_scratch(&mut $scratch).visit(|it| sum += weight(it.item));
        sum
    }};
}

pub(super) fn kd_trees() -> Ways<(), Points<3>> {
    kd_ways! {
        Tree<16>: "leaves of 16",
        Tree<32>: "leaves of 32",
        Tree<64>: "leaves of 64",
        Tree<128>: "leaves of 128",
        FlatTree<32>: "flat leaves of 32",
        FlatTree<64>: "flat leaves of 64",
    }
}

pub(super) fn r_trees() -> Ways<(), Points<3>> {
    r_tree::ways()
        .way("bulk_load, tree order, nodes of 16", in_tree_order::<Nodes<16>>)
        .way("bulk_load, tree order, nodes of 32", in_tree_order::<Nodes<32>>)
}

fn in_tree_order<Params: RTreeParams>((): &mut (), points: &mut Points<3>) {
    let (tree, sums) = (r_tree::load::<3, Params>(points), points.blank_sums());
    tree.iter().for_each(|it| sums[it.data as usize] = r_tree::sum_around(&tree, *it.geom()));
}

fn places(points: &Points<3>) -> Vec<[f32; 3]> {
    points.places.iter().copied().map(place).collect()
}
