//! Snapshots and saves.

mod common;

use common::{on_threads, run};
use npc_sim::{Agent, Simulation, Wander, town_map};
use throng_nav::{Cell, Grid, NavMap};

fn crowd(agents: u32) -> Simulation {
    Simulation::wander(town_map(), Wander { agents, seed: 6, radius: 5 }).unwrap()
}

/// The hash, and the drawn positions that it leaves out.
fn state(simulation: &Simulation) -> (u64, Vec<Agent>) {
    (simulation.state_hash(), simulation.agents().collect())
}

fn reloaded(simulation: &Simulation) -> Simulation {
    let mut save = Vec::new();
    simulation.save(&mut save).unwrap();
    Simulation::load(&save[..]).unwrap()
}

#[test]
fn a_restore_brings_back_the_drawn_positions_and_forgets_later_orders() {
    let (mut straight, mut simulation) = (crowd(600), crowd(600));
    let mut snapshot = simulation.snapshot();
    for agent in 0..12 {
        simulation.snapshot_into(&mut snapshot);
        simulation.order(agent, Cell::new(0, 0)).unwrap();
        run(&mut simulation, 13);
        simulation.restore(&snapshot);
        assert!(state(&simulation) == state(&straight), "at tick {}", snapshot.tick());
        run(&mut simulation, 7);
        run(&mut straight, 7);
    }
    assert!(state(&simulation) == state(&straight));
}

#[test]
fn a_snapshot_shares_the_map_and_fits_another_simulation() {
    let mut original = crowd(300);
    run(&mut original, 15);
    let strip = NavMap::new(Grid::from_fn(2, 1, |_| true).unwrap());
    let mut other = Simulation::wander(strip, Wander { agents: 2, seed: 1, radius: 1 }).unwrap();
    other.order(1, Cell::new(0, 0)).unwrap();
    run(&mut other, 3);

    other.restore(&original.snapshot());
    assert!(std::ptr::eq(other.map(), original.map()));
    for simulation in [&mut original, &mut other] {
        simulation.order(299, Cell::new(255, 0)).unwrap();
        run(simulation, 40);
    }
    assert!(state(&other) == state(&original));
}

#[test]
fn a_crowd_that_is_reloaded_at_every_tick_goes_on_like_one_that_never_is() {
    // Long winding walks, so that routes are cut and refilled, on a width that is no whole byte.
    let is_open = |Cell { x, y }| x % 2 == 0 || y == x / 2 % 2 * 2;
    let maze = || NavMap::new(Grid::from_fn(67, 3, is_open).unwrap());
    let settings = Wander { agents: 12, seed: 3, radius: 60 };
    let [mut straight, mut loaded] =
        [(); 2].map(|()| Simulation::wander(maze(), settings).unwrap());
    for tick in 0..400 {
        if tick % 9 < 2 {
            for simulation in [&mut straight, &mut loaded] {
                simulation.order(u32::from(tick / 9 % 5), Cell::new(tick % 34 * 2, 1)).unwrap();
            }
        }
        loaded = reloaded(&loaded);
        assert_eq!(state(&loaded), state(&straight), "at tick {tick}");
        loaded.tick();
        straight.tick();
    }
    assert_eq!((loaded.map(), loaded.scenario()), (straight.map(), straight.scenario()));
    assert!(loaded.counters().paths > loaded.counters().requests, "no route was refilled");
}

#[test]
fn a_loaded_crowd_with_cold_caches_goes_on_like_the_running_one() {
    let mut running = crowd(2000);
    on_threads(1, || run(&mut running, 45));
    let mut loaded = reloaded(&running);
    on_threads(1, || run(&mut running, 45));
    on_threads(3, || run(&mut loaded, 45));
    assert!(state(&loaded) == state(&running));
}
