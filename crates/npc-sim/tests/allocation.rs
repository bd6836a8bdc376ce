//! The allocator counts every thread of the process, so this binary holds a single test.

mod common;

use std::alloc::System;

use common::{on_threads, run};
use npc_sim::{Simulation, Wander, town_map};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_warmed_up_tick_allocates_nothing() {
    on_threads(2, || {
        // 80 chunks of agents: more than a pass has lanes, and too much work to stay on one thread.
        let settings = Wander { agents: 20_480, seed: 5, radius: 10 };
        let mut simulation = Simulation::wander(town_map(), settings).unwrap();
        run(&mut simulation, 200);
        let arrivals_before = simulation.counters().arrivals;

        let region = Region::new(ALLOCATOR);
        run(&mut simulation, 100);
        let change = region.change();

        assert_eq!((change.allocations, change.reallocations), (0, 0), "{change:?}");
        assert!(simulation.counters().arrivals - arrivals_before > 10_000);
    });
}
