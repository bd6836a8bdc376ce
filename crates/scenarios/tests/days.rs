//! Too slow for a debug build. The allocator counts for the whole process, so run them one at a time:
//! `cargo test --release -p throng-scenarios --test days -- --ignored --test-threads 1`.
//!
//! They are a target of their own, as a call of `Simulation::load` would compile the pipeline again.

#[path = "school/support.rs"]
mod support;

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use throng_scenarios::{Bodies, Scenario, School};

use self::support::*;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
#[ignore = "for a release build; `just days` runs it"]
fn a_thousand_and_twenty_thousand_attend_and_eat_and_leave_the_building_in_the_drill() {
    for agents in [1_000, 20_000] {
        let day = run_day_of_bodies(&mut school(agents, 1));
        assert_orderly(&day);
        assert!(day.meals >= u64::from(agents) * 95 / 100, "{day:?}");
        assert_eq!(day.evacuated_min, Some(1.0));
    }
}

#[test]
#[ignore = "for a release build; `just days` runs it"]
fn five_thousand_ghosts_attend_and_eat_and_nobody_is_stuck() {
    let day = run(&mut School::set_up(setup(5_000, 1, None).bodies(Bodies::Ghost)).unwrap(), DAY);
    assert_orderly(&day);
    assert!(day.meals >= 4_750, "{day:?}");
    assert_eq!(day.evacuated_min, Some(1.0));
}

#[test]
#[ignore = "for a release build, with no other test running; `just days` runs it"]
fn memory_is_flat_over_ten_days() {
    let live_bytes = || ALLOCATOR.stats().bytes_allocated - ALLOCATOR.stats().bytes_deallocated;
    let before = live_bytes();
    let mut school = school(1_000, 1);
    let after_each_day = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map(|day| {
        assert_orderly(&run(&mut school, day * DAY));
        live_bytes() - before
    });
    println!("bytes after each day: {after_each_day:?}");
    // Buffers keep the room of their busiest tick, which a later day may exceed a little. Those of
    // detours take a second day to meet a large jam.
    let [_, second, .., last] = after_each_day;
    assert!(last <= second + second / 25, "{after_each_day:?}");
}
