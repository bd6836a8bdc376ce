//! What the state depends on, and what it does not.

mod common;

use common::{on_threads, run};
use npc_sim::{Simulation, Wander, town_map};
use throng_nav::{Cell, Grid, NavMap};

const CROWD: Wander = Wander { agents: 3000, seed: 11, radius: 4 };

fn crowd_after(ticks: u32, settings: Wander) -> Simulation {
    let mut simulation = Simulation::wander(town_map(), settings).unwrap();
    run(&mut simulation, ticks);
    simulation
}

#[test]
fn the_state_is_the_same_on_any_number_of_threads() {
    let state = || {
        let simulation = crowd_after(120, CROWD);
        assert!(simulation.counters().arrivals > u64::from(CROWD.agents));
        (simulation.state_hash(), simulation.agents().collect::<Vec<_>>())
    };
    let expected = on_threads(1, state);
    for threads in [2, 3, 16] {
        assert!(on_threads(threads, state) == expected, "{threads} threads diverged from 1 thread");
    }
}

#[test]
fn another_seed_gives_another_crowd() {
    let [first, second] = [1, 2].map(|seed| crowd_after(20, Wander { seed, agents: 100, ..CROWD }));
    assert_ne!(first.state_hash(), second.state_hash());
    assert!(first.agents().zip(second.agents()).all(|(one, other)| one != other));
}

#[test]
fn an_agent_walks_the_same_whoever_else_is_there() {
    let [few, many] = [10, 700].map(|agents| crowd_after(150, Wander { agents, ..CROWD }));
    assert!(few.agents().eq(many.agents().take(10)));
}

#[test]
fn the_hash_covers_the_map_and_the_settings_before_they_have_had_any_effect() {
    let hash = |wall, seed, radius| {
        let map = NavMap::new(Grid::from_fn(4, 4, |cell| cell != Cell::new(wall, 0)).unwrap());
        Simulation::wander(map, Wander { agents: 0, seed, radius }).unwrap().state_hash()
    };
    for other in [hash(2, 1, 1), hash(1, 2, 1), hash(1, 1, 2)] {
        assert_ne!(other, hash(1, 1, 1));
    }
}
