//! Turning frame times into ticks.

use std::time::Duration;

use throng::prelude::*;

use crate::support::check_panic;

/// Checks the ticks that are due after a frame, and the fraction that is left.
#[track_caller]
fn check(clock: &mut FixedStep, milliseconds: u64, expected: (u32, f32)) {
    assert_eq!((clock.advance(Duration::from_millis(milliseconds)), clock.fraction()), expected);
}

#[test]
fn time_short_of_a_tick_is_carried_over_as_the_fraction() {
    let mut clock = FixedStep::new(10);
    check(&mut clock, 0, (0, 0.0));
    check(&mut clock, 75, (0, 0.75));
    check(&mut clock, 25, (1, 0.0));
    check(&mut clock, 250, (2, 0.5));
}

#[test]
fn an_hour_of_frames_does_not_drift_at_a_rate_that_does_not_divide_a_second() {
    let mut clock = FixedStep::new(30);
    let ticks: u32 = (0..225_000).map(|_| clock.advance(Duration::from_millis(16))).sum();
    assert_eq!((ticks, clock.fraction()), (3600 * 30, 0.0));
}

#[test]
fn a_pause_keeps_the_fraction_and_is_not_made_up_for() {
    let mut clock = FixedStep::new(10);
    check(&mut clock, 50, (0, 0.5));
    clock.set_paused(true);
    assert!(clock.is_paused());
    check(&mut clock, 10_000, (0, 0.5));
    clock.set_paused(false);
    check(&mut clock, 50, (1, 0.0));
    assert_eq!(clock.dropped_ticks(), 0);
}

#[test]
fn the_speed_scales_the_time() {
    for (speed, expected) in [(0.0, (0, 0.0)), (0.25, (0, 0.5)), (3.0, (6, 0.0))] {
        let mut clock = FixedStep::new(10);
        clock.set_speed(speed);
        assert_eq!(clock.speed(), speed);
        check(&mut clock, 200, expected);
    }
}

#[test]
fn ticks_beyond_the_catch_up_cap_are_dropped_and_counted() {
    let mut clock = FixedStep::new(10);
    check(&mut clock, 1050, (8, 0.5));
    clock.set_max_catch_up(3);
    check(&mut clock, 1000, (3, 0.5));
    check(&mut clock, 50, (1, 0.0));
    assert_eq!(clock.dropped_ticks(), 2 + 7);
}

#[test]
fn extreme_frames_and_speeds_do_not_overflow() {
    let mut clock = FixedStep::new(u32::MAX);
    clock.set_speed(f64::MAX);
    assert_eq!([(); 2].map(|()| clock.advance(Duration::MAX)), [8, 8]);
    assert!((0.0..=1.0).contains(&clock.fraction()));
}

#[test]
fn settings_that_mean_nothing_are_refused() {
    check_panic(&["the tick rate must be at least 1"], || FixedStep::new(0));
    check_panic(&["at least 1 tick", "set_paused"], || FixedStep::new(1).set_max_catch_up(0));
    for speed in [-1.0, f64::NAN, f64::INFINITY] {
        let parts = ["finite and not negative", &speed.to_string()];
        check_panic(&parts, || FixedStep::new(1).set_speed(speed));
    }
}
