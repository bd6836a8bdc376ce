//! The octree against brute force. `quadtree.rs` has the tests of cost for the code that both share.

use proptest::collection::vec;
use proptest::prelude::*;
use throng_nav::{Octree, Voxel};

type Item = (Voxel, usize);

const FAR: u16 = u16::MAX;

fn axes(voxel: Voxel) -> [u16; 3] {
    [voxel.x, voxel.y, voxel.z]
}

fn distance_squared(a: Voxel, b: Voxel) -> u64 {
    axes(a).into_iter().zip(axes(b)).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum()
}

/// Rebuilds the tree, and returns its items in the order that its results must have.
fn fill(tree: &mut Octree<usize>, voxels: &[Voxel]) -> Vec<Item> {
    let mut items: Vec<Item> = voxels.iter().copied().zip(0..).collect();
    tree.rebuild(items.iter().copied());
    items.sort_by_cached_key(|&(Voxel { x, y, z }, _)| {
        Vec::from_iter((0..16).rev().map(|bit| [z, y, x].map(|at| at >> bit & 1)))
    });
    items
}

fn check(tree: &Octree<usize>, items: &[Item], [center, other]: [Voxel; 2], radius: u32, k: usize) {
    let is_between = |at: Voxel, axis: usize| {
        let [at, a, b] = [at, center, other].map(|it| axes(it)[axis]);
        a.min(b) <= at && at <= a.max(b)
    };
    let boxed = items.iter().copied().filter(|it| (0..3).all(|axis| is_between(it.0, axis)));
    assert_eq!(Vec::from_iter(tree.within_box(center, other)), Vec::from_iter(boxed));

    let is_near = |it: &Item| distance_squared(center, it.0) <= u64::from(radius).pow(2);
    let mut near = Vec::from_iter(items.iter().copied().filter(is_near));
    assert_eq!(Vec::from_iter(tree.within_radius(center, radius)), near);

    near.retain(|it| it.1 % 3 != 0);
    near.sort_by_key(|it| distance_squared(center, it.0));
    near.truncate(k);
    let mut found = vec![None; k];
    assert_eq!(tree.nearest(center, radius, |_, it| it % 3 != 0, &mut found), near.len());
    assert_eq!(Vec::from_iter(found.iter().flatten().map(|it| (it.cell, it.value))), near);
}

/// Voxels in a cube that may lie across the edges of large nodes, and a few anywhere.
fn voxels() -> impl Strategy<Value = Vec<Voxel>> {
    let corner = || prop_oneof![Just(0), Just(32_760), Just(FAR - 10), any::<u16>()];
    let side = prop::sample::select(vec![1, 2, 12, 40, 300, FAR]);
    ([corner(), corner(), corner()], side).prop_flat_map(|(corner, side)| {
        let near = [0..side, 0..side, 0..side]
            .prop_map(move |offset| [0, 1, 2].map(|it| corner[it].saturating_add(offset[it])));
        let voxel = prop_oneof![200 => near, 1 => any::<[u16; 3]>()];
        vec(voxel.prop_map(|[x, y, z]| Voxel::new(x, y, z)), 0..700)
    })
}

fn radius() -> impl Strategy<Value = u32> {
    prop_oneof![0..8_u32, 0..300_u32, 101..108_u32, any::<u32>()]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn queries_match_brute_force_in_order(crowds in vec(voxels(), 2), radius in radius(), k in 0..40_usize) {
        let mut tree = Octree::new();
        for mut crowd in crowds {
            let places = crowd.split_off(crowd.len().saturating_sub(8));
            let items = fill(&mut tree, &crowd);
            places.windows(2).for_each(|two| check(&tree, &items, [two[0], two[1]], radius, k));
        }
    }
}

#[test]
fn the_corners_of_space_are_found_from_each_other() {
    let at = |number: u16, bit: u16| FAR * (number >> bit & 1);
    let corners = Vec::from_iter((0..8).map(|it| Voxel::new(at(it, 0), at(it, 1), at(it, 2))));
    let mut tree = Octree::new();
    let items = fill(&mut tree, &corners.repeat(40));
    // The diagonal is a little over 113,509 long.
    for radius in [0, 103, 104, 65_534, 65_535, 113_509, 113_510, u32::MAX] {
        for (&center, &other) in corners.iter().zip(corners.iter().cycle().skip(3)) {
            check(&tree, &items, [center, other], radius, 100);
        }
    }
}

#[test]
fn queries_and_warm_rebuilds_allocate_nothing() {
    let cube =
        |side: u16| (0..1000).map(move |n| (Voxel::new(n % side, n / 10 % side, n / 100), ()));
    let mut tree = Octree::new();
    tree.rebuild(cube(1));
    let allocations = allocation_counter::measure(|| {
        tree.rebuild(cube(10));
        assert_eq!(tree.within_radius(Voxel::new(5, 5, 5), 1).count(), 7);
    });
    assert_eq!(allocations.count_total, 0);
}
