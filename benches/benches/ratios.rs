//! Prints how many times faster Throng is than its fastest peer.
//!
//! The contenders take short turns, so that a machine whose speed drifts affects them all alike.

use std::time::{Duration, Instant};

use throng_benches::{Contender, Workload};

const ROUNDS: usize = 31;
const TURN: Duration = Duration::from_millis(20);

fn main() {
    for workload in Workload::ALL {
        let mut contenders = workload.checked_contenders();
        let rounds: Vec<Vec<_>> = (0..ROUNDS)
            .map(|_| {
                contenders
                    .iter_mut()
                    .map(|it| take_turn(it) / workload.operations() as f64)
                    .collect()
            })
            .collect();
        println!("{workload:?}");
        for (index, contender) in contenders.iter().enumerate() {
            let time = quartiles(rounds.iter().map(|round| round[index]))[1];
            // Throng is the first contender.
            let [low, ratio, high] = quartiles(rounds.iter().map(|round| round[index] / round[0]));
            println!("  {:24}{time:8.2} ns {ratio:6.2}x ({low:.2} to {high:.2})", contender.name);
        }
    }
}

/// Nanoseconds for each step, after one that brings the data back into the caches.
fn take_turn(contender: &mut Contender) -> f64 {
    contender.run.step();
    let (started, mut steps) = (Instant::now(), 0);
    while started.elapsed() < TURN {
        contender.run.step();
        steps += 1;
    }
    started.elapsed().as_nanos() as f64 / f64::from(steps)
}

fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut sorted: Vec<_> = values.collect();
    sorted.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| sorted[sorted.len() * quarter / 4])
}
