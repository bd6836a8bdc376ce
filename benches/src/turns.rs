//! Timing in short turns, so that a machine whose speed drifts affects all sides alike.

use std::time::{Duration, Instant};

use crate::{Side, Timing};

const TURN: Duration = Duration::from_millis(6);
const MOST_ROUNDS: usize = 31;
/// A row that has had its least rounds stops when its budget is spent.
const LEAST_ROUNDS: usize = 5;
const BUDGET: Duration = Duration::from_secs(3);

/// Times every way of every side, once in each round. A step does `operations` operations.
pub fn take_turns(sides: &mut [Side], operations: usize) -> Vec<Timing> {
    let (mut order, mut timings) = (Vec::new(), Vec::new());
    for (index, side) in sides.iter().enumerate() {
        for (way, name) in side.ways().iter().enumerate() {
            order.push((index, way, timings.len()));
            timings.push(Timing { engine: side.engine(), way: name, rounds: Vec::new() });
        }
    }
    let started = Instant::now();
    for round in 0..MOST_ROUNDS {
        if round >= LEAST_ROUNDS && started.elapsed() > BUDGET {
            break;
        }
        for &(side, way, timing) in &order {
            timings[timing].rounds.push(take_turn(&mut sides[side], way) / operations as f64);
        }
        // No way always comes after the same other one.
        order.reverse();
    }
    timings
}

/// Nanoseconds for a step.
fn take_turn(side: &mut Side, way: usize) -> f64 {
    // The first step brings the data back into the caches. For a very long one that is negligible.
    let first = side.time(way, 1);
    if first > 10 * TURN {
        return first.as_nanos() as f64;
    }
    let (started, mut total, mut steps) = (Instant::now(), Duration::ZERO, 0);
    while started.elapsed() < TURN || steps == 0 {
        // Batches grow, so that reading the clock does not count in short steps.
        let batch = 1 + steps / 4;
        total += side.time(way, batch);
        steps += batch;
    }
    total.as_nanos() as f64 / steps as f64
}
