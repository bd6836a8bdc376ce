//! The allocator counts every thread of the process, so this binary holds a single test.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use throng_scenarios::{Scenario, Setup, Wander};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_warmed_up_tick_allocates_nothing() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| {
        // More chunks than a pass has lanes, and too much work to stay on one thread.
        let setup = Setup::new(20_480).seed(5);
        let mut crowd = Wander::set_up(setup).unwrap();
        (0..200).for_each(|_| Wander::tick(&mut crowd));
        let before = *crowd.counters();

        let region = Region::new(ALLOCATOR);
        (0..100).for_each(|_| Wander::tick(&mut crowd));
        let change = region.change();

        assert_eq!((change.allocations, change.reallocations), (0, 0), "{change:?}");
        assert!(crowd.counters().arrivals - before.arrivals > 10_000);
        assert!(crowd.counters().search_work > before.search_work);
    });
}
