//! Timing in short turns, so that a machine whose speed drifts affects all sides alike.

use std::time::{Duration, Instant};

use crate::random::shuffled;
use crate::{Side, Timing};

const HALF_TURN: Duration = Duration::from_millis(6);
const LONG_STEP: Duration = Duration::from_millis(60);
const MOST_ROUNDS: usize = 31;
/// A row that has had its least rounds stops when its budget is spent.
const LEAST_ROUNDS: usize = 5;
const BUDGET: Duration = Duration::from_secs(4);

/// Times every way of every side, once in each round. A step does `operations` operations.
pub fn take_turns(sides: &mut [Side], operations: usize) -> Vec<Timing> {
    let (mut ways, mut timings) = (Vec::new(), Vec::new());
    for (index, side) in sides.iter().enumerate() {
        for (way, name) in side.ways().iter().enumerate() {
            ways.push((index, way, timings.len()));
            timings.push(Timing { engine: side.engine(), way: name, rounds: Vec::new() });
        }
    }
    let started = Instant::now();
    for round in 0..MOST_ROUNDS {
        if round >= LEAST_ROUNDS && started.elapsed() > BUDGET {
            break;
        }
        // A new order each time, so that no way always finds its data in the caches.
        for (side, way, timing) in shuffled(ways.len(), round as u64).into_iter().map(|it| ways[it])
        {
            timings[timing].rounds.push(take_turn(&mut sides[side], way) / operations as f64);
        }
    }
    timings
}

/// Nanoseconds for a step.
fn take_turn(side: &mut Side, way: usize) -> f64 {
    // The first half brings the data back into the caches. For a very long step that is negligible.
    let warm_up = mean_step(side, way);
    if warm_up > LONG_STEP.as_nanos() as f64 { warm_up } else { mean_step(side, way) }
}

fn mean_step(side: &mut Side, way: usize) -> f64 {
    let (started, mut total, mut steps) = (Instant::now(), Duration::ZERO, 0);
    while steps == 0 || started.elapsed() < HALF_TURN {
        // Batches grow, so that reading the clock does not count in short steps.
        let batch = 1 + steps / 4;
        total += side.time(way, batch);
        steps += batch;
    }
    total.as_nanos() as f64 / steps as f64
}
