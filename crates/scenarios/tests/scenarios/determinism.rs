//! What the state depends on, and what it does not.

use npc_sim::nav::{Cell, Grid};
use throng_scenarios::{Bodies, Evacuate, Scenario, Setup, Wander};

use crate::support::{after, setup};

/// Enough agents for several chunks, among pillars that make some of them search.
fn crowd(agents: u32) -> Setup {
    setup(agents, 3, Grid::from_fn(24, 24, |Cell { x, y }| x % 4 != 1 || y % 4 != 1).unwrap())
}

fn check_threads<S: Scenario>() {
    check_threads_of::<S>(crowd(1200).bodies(Bodies::Ghost));
    let hall = Grid::from_fn(72, 72, |Cell { x, y }| x % 4 != 1 || y % 4 != 1).unwrap();
    check_threads_of::<S>(crowd(1200).level(hall).bodies(Bodies::Solid));
}

fn check_threads_of<S: Scenario>(setup: Setup) {
    let hash_on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let simulation = after::<S>(50, setup.clone());
            let least = if Bodies::of(&simulation) == Bodies::Ghost { 200 } else { 20 };
            assert!(simulation.counters().arrivals > least);
            simulation.state_hash()
        })
    };
    assert_eq!([2, 3, 16].map(hash_on), [hash_on(1); 3]);
}

#[test]
fn wander_is_the_same_on_any_number_of_threads() {
    check_threads::<Wander>();
}

#[test]
fn evacuate_is_the_same_on_any_number_of_threads() {
    check_threads::<Evacuate>();
}

#[test]
fn another_seed_gives_another_crowd() {
    let [one, other] = [1, 2].map(|seed| after::<Wander>(5, crowd(50).seed(seed)));
    assert_ne!(one.state_hash(), other.state_hash());
    assert!(one.agents().zip(other.agents()).all(|(a, b)| (a.cell, a.goal) != (b.cell, b.goal)));
}

#[test]
fn a_wanderer_walks_the_same_whoever_else_is_there() {
    let [few, many] = [10, 300].map(|agents| after::<Wander>(100, crowd(agents)));
    assert!(few.agents().eq(many.agents().take(10)));
}

#[test]
fn the_hash_covers_the_map_the_seed_and_the_radius_before_they_have_any_effect() {
    let hash = |wall, seed, radius| {
        let grid = Grid::from_fn(4, 4, |cell| cell != Cell::new(wall, 0)).unwrap();
        after::<Wander>(0, setup(0, radius, grid).seed(seed)).state_hash()
    };
    assert!(![hash(2, 1, 1), hash(1, 2, 1), hash(1, 1, 2)].contains(&hash(1, 1, 1)));
}
