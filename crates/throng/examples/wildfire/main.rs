//! A fire spreads through a million blades of grass, at a cost that follows the fire alone.
//!
//! Run it with `cargo run --release -p throng --example wildfire`. A number after `--` sets the
//! side of the field. Start reading at [`meadow`].

mod fire;
mod grass;
mod marks;
mod meadow;
mod sheep;
#[cfg(test)]
mod tests;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use crate::fire::Flame;
use crate::marks::Mark;
use crate::meadow::{Meadow, Visits};
use crate::sheep::Sheep;

const DEFAULT_SIDE: i32 = 1000;
const MAX_SIDE: i32 = 4000;
const TICKS: u32 = 240;
/// The fire needs two ticks or more for each step, so it cannot reach the edge of this field.
const SMALL_SIDE: i32 = 250;

fn main() -> ExitCode {
    let side = std::env::args().nth(1).map_or(Ok(DEFAULT_SIDE), |side| side.parse());
    let Ok(side @ 1..=MAX_SIDE) = side else {
        eprintln!("the side of the field must be a number from 1 to {MAX_SIDE}");
        return ExitCode::from(2);
    };

    println!("Lightning strikes a field of {} blades.\n", side * side);
    println!(" tick  burning    marks    burnt    sheep");
    let large = burn(side, |meadow| {
        let tick = meadow.world.current_tick();
        if tick.is_multiple_of(40) {
            let (flames, marks) = (meadow.count::<Flame>(), meadow.count::<Mark>());
            let (burnt, sheep) = (meadow.burnt(), meadow.count::<Sheep>());
            println!("{tick:>5} {flames:>8} {marks:>8} {burnt:>8} {sheep:>8}");
        }
    });
    let small = burn(SMALL_SIDE, |_| {});

    println!("\nThe cost of {TICKS} ticks, here and in another field:");
    println!("   blades  rows visited  time per tick");
    for (side, (visits, time)) in [(side, large), (SMALL_SIDE, small)] {
        println!("{:>9} {visits:>13} {:>14.1?}", side * side, time / TICKS);
    }
    ExitCode::SUCCESS
}

/// Sets fire to the middle of a field. Returns the rows visited, and the time spent in ticks.
fn burn(side: i32, watch: impl Fn(&Meadow)) -> (u64, Duration) {
    let mut meadow = Meadow::new(side);
    meadow.add_flock();
    meadow.strike(0, 0);
    let mut time = Duration::ZERO;
    for _ in 0..TICKS {
        let started = Instant::now();
        meadow.tick();
        time += started.elapsed();
        watch(&meadow);
    }
    (meadow.world.resource::<Visits>().0, time)
}
