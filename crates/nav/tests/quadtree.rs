//! The quadtree against brute force, and what its queries may cost.

use proptest::collection::vec;
use proptest::prelude::*;
use throng_nav::{Cell, Quadtree};

type Item = (Cell, usize);

const FAR: u16 = u16::MAX;
const CORNERS: [Cell; 4] =
    [Cell::new(0, 0), Cell::new(FAR, 0), Cell::new(0, FAR), Cell::new(FAR, FAR)];

fn numbered(cells: impl IntoIterator<Item = Cell>) -> impl Iterator<Item = Item> {
    cells.into_iter().zip(0..)
}

fn tree_of(cells: impl IntoIterator<Item = Cell>) -> Quadtree<usize> {
    let mut tree = Quadtree::new();
    tree.rebuild(numbered(cells));
    tree
}

fn distance_squared(a: Cell, b: Cell) -> u64 {
    let square = |a: u16, b: u16| (i64::from(a) - i64::from(b)).pow(2) as u64;
    square(a.x, b.x) + square(a.y, b.y)
}

fn nearest(
    tree: &Quadtree<usize>,
    center: Cell,
    radius: u32,
    k: usize,
    filter: impl FnMut(Cell, usize) -> bool,
) -> Vec<Item> {
    let mut found = vec![None; k];
    // Leftovers, which the next search has to clear.
    tree.nearest(CORNERS[0], u32::MAX, |_, _| true, &mut found);
    let count = tree.nearest(center, radius, filter, &mut found);
    assert!(found[count..].iter().all(Option::is_none));
    let check = |slot: &Option<throng_nav::Neighbour<usize>>| {
        let neighbour = slot.expect("the first slots are filled");
        assert_eq!(neighbour.distance_squared, distance_squared(center, neighbour.cell));
        (neighbour.cell, neighbour.value)
    };
    found[..count].iter().map(check).collect()
}

/// The same items as a tree, searched one by one.
struct BruteForce(Vec<Item>);

impl BruteForce {
    fn new(cells: &[Cell]) -> Self {
        let mut items: Vec<_> = numbered(cells.iter().copied()).collect();
        items.sort_by_cached_key(|(cell, _)| {
            let pair = |bit: u32| u32::from((cell.y >> bit & 1) * 2 + (cell.x >> bit & 1));
            (0..16).rev().fold(0, |code, bit| code * 4 + pair(bit))
        });
        Self(items)
    }

    fn select(&self, is_inside: impl Fn(Cell) -> bool) -> Vec<Item> {
        self.0.iter().copied().filter(|&(cell, _)| is_inside(cell)).collect()
    }

    /// Compares all three queries.
    fn check(&self, tree: &Quadtree<usize>, center: Cell, other: Cell, radius: u32, k: usize) {
        assert_eq!((tree.len(), tree.is_empty()), (self.0.len(), self.0.is_empty()));

        let between = |at, a: u16, b: u16| (a.min(b)..=a.max(b)).contains(&at);
        let boxed =
            self.select(|at| between(at.x, center.x, other.x) && between(at.y, center.y, other.y));
        assert_eq!(drain(tree.within_rectangle(center, other), k), boxed);

        let mut near = self.select(|at| distance_squared(center, at) <= u64::from(radius).pow(2));
        assert_eq!(drain(tree.within_radius(center, radius), k), near);

        let passes = |cell: Cell, number: usize| (usize::from(cell.x) + number) % 3 != 1;
        near.retain(|&(cell, number)| passes(cell, number));
        near.sort_by_key(|&(cell, _)| distance_squared(center, cell));
        near.truncate(k);
        assert_eq!(nearest(tree, center, radius, k, passes), near);
    }
}

/// Takes `steps` items through `next` and the rest through `fold`.
fn drain(mut items: impl Iterator<Item = Item>, steps: usize) -> Vec<Item> {
    let mut drained: Vec<_> = (0..steps).map_while(|_| items.next()).collect();
    items.for_each(|item| drained.push(item));
    drained
}

/// A crowd with piles and strays, and queries about it. It may lie across the edges of large nodes.
fn scene() -> impl Strategy<Value = (Vec<Cell>, Vec<(Cell, Cell, u32, usize)>)> {
    let origin = || prop_oneof![Just(0), Just(32_760), Just(FAR - 10), any::<u16>()];
    let side = prop::sample::select(vec![1, 3, 16, 70, 400, FAR]);
    (origin(), origin(), side, 0..3_usize).prop_flat_map(|(left, top, side, strays)| {
        let near = (0..side, 0..side)
            .prop_map(move |(x, y)| Cell::new(left.saturating_add(x), top.saturating_add(y)));
        let anywhere = any::<(u16, u16)>().prop_map(|(x, y)| Cell::new(x, y));
        let piles = vec((near.clone(), 1..80_usize), 0..4);
        let cells = (vec(near.clone(), 0..400), piles, vec(anywhere.clone(), strays)).prop_map(
            |(crowd, piles, strays)| {
                let piles = piles.into_iter().flat_map(|(cell, height)| vec![cell; height]);
                piles.chain(crowd).chain(strays).collect()
            },
        );
        let spot = prop_oneof![5 => near, 1 => anywhere];
        let radius = prop_oneof![0..6_u32, 0..=u32::from(side), 124..130_u32, any::<u32>()];
        (cells, vec((spot.clone(), spot, radius, 0..50_usize), 8))
    })
}

proptest! {
    #[test]
    fn queries_match_brute_force_in_order_whatever_the_tree_held_before(scenes in vec(scene(), 2)) {
        let mut tree = Quadtree::default();
        for (cells, queries) in scenes {
            tree.rebuild(numbered(cells.iter().copied()));
            let expected = BruteForce::new(&cells);
            for (center, other, radius, k) in queries {
                expected.check(&tree, center, other, radius, k);
            }
        }
    }
}

#[test]
fn extreme_coordinates_radii_and_counts_match_brute_force() {
    let mut tree = Quadtree::new();
    BruteForce::new(&[]).check(&tree, CORNERS[0], CORNERS[3], u32::MAX, 1);
    for cells in [&CORNERS.repeat(40)[..], &[], &CORNERS, &CORNERS[..1], &CORNERS[3..]] {
        tree.rebuild(numbered(cells.iter().copied()));
        let expected = BruteForce::new(cells);
        // The diagonal is a little over 92,680 long.
        for radius in [0, 1, 126, 127, 65_534, 65_535, 65_536, 92_680, 92_681, u32::MAX] {
            for (center, other) in CORNERS.into_iter().flat_map(|a| CORNERS.map(|b| (a, b))) {
                for k in [0, 1, 200] {
                    expected.check(&tree, center, other, radius, k);
                }
            }
        }
    }
}

#[test]
fn the_rim_of_a_disc_is_included_at_every_radius() {
    let tree = tree_of((0..400).map(|x| Cell::new(x, 0)));
    for radius in 0..400 {
        assert_eq!(tree.within_radius(CORNERS[0], radius).count(), radius as usize + 1);
    }
}

#[test]
fn queries_on_or_beside_a_pile_of_100_000_visit_only_a_few_items() {
    let pile = Cell::new(500, 500);
    let bystanders = [Cell::new(497, 500), Cell::new(503, 503), CORNERS[0], CORNERS[3]];
    let tree = tree_of(std::iter::repeat_n(pile, 100_000).chain(bystanders));
    let first_eight: Vec<_> = numbered([pile; 8]).collect();

    for center in [pile, Cell::new(501, 500), Cell::new(499, 499)] {
        let mut calls = 0;
        let mut count_call = || {
            calls += 1;
            true
        };
        assert_eq!(nearest(&tree, center, u32::MAX, 8, |_, _| count_call()), first_eight);
        let in_disc = tree.within_radius(center, 2).filter(|_| count_call());
        assert!(in_disc.take(8).eq(first_eight.iter().copied()));
        let in_rectangle = tree.within_rectangle(center, pile).filter(|_| count_call());
        assert!(in_rectangle.take(8).eq(first_eight.iter().copied()));
        assert!(calls <= 3 * 8 + bystanders.len(), "{calls} filter calls at {center}");
    }
    assert_eq!(tree.within_radius(pile, 0).count(), 100_000);
    assert_eq!(tree.within_radius(Cell::new(501, 501), 1).count(), 0);
}

#[test]
fn queries_and_warm_rebuilds_allocate_nothing() {
    let scattered = |count: u32, side: u32| {
        let coordinate = move |seed: u32| ((seed.wrapping_mul(0x9e37_79b9) >> 16) % side) as u16;
        (0..count).map(move |n| Cell::new(coordinate(n), coordinate(n * n)))
    };
    // A pile needs no sorting and the smallest table, so it is the poorest warm-up.
    let mut tree = tree_of(scattered(5000, 1));
    let allocations = allocation_counter::measure(|| {
        for (count, side) in [(5000, 65_536), (10, 40), (0, 1), (5000, 70), (5000, 1)] {
            tree.rebuild(numbered(scattered(count, side)));
            assert_eq!(tree.within_radius(CORNERS[0], u32::MAX).count(), tree.len());
            assert_eq!(tree.within_rectangle(CORNERS[1], CORNERS[2]).count(), tree.len());
            let found = tree.nearest(CORNERS[0], u32::MAX, |_, _| true, &mut [None; 8]);
            assert_eq!(found, tree.len().min(8));
        }
    });
    assert_eq!(allocations.count_total, 0);
}
