//! How long a crowd is warmed up and watched, and what it has to show.
//!
//! The sides draw different goals, so they agree in their statistics, not in their state.

use std::ops::Range;

use crate::side::Ways;
use crate::{Engine, Scale, Side};

pub(super) const MAP: &str = "Paris_0_1024";
pub(super) const SEED: u64 = 1;
/// That of `throng run wander`.
pub(super) const USUAL_RADIUS: u32 = 10;
/// Some of the simulation's work comes round only this often, and a step has to include it.
pub(super) const TICKS_PER_STEP: usize = 15;
const LEAST_MOVING_SHARE: f64 = 0.9;
/// How far a rate of arrivals may be from the one expected. Chance accounts for about 0.01.
const TOLERANCE: f64 = 0.04;
/// About how many ticks a walk takes for each cell of the radius.
const TICKS_PER_RADIUS: u32 = 9;

/// A name, and a way to advance a crowd by one tick.
pub(super) type Way<C> = (&'static str, fn(&mut C));

pub(super) trait Crowd: 'static {
    fn totals(&self) -> Totals;
}

/// Since the first tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) arrivals: u64,
    /// For each tick, the agents that made progress.
    pub(super) moves: u64,
}

/// For each agent and tick.
#[derive(Clone, Copy)]
pub(super) struct Rates {
    pub(super) arrivals: f64,
    pub(super) moving_share: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Trial {
    pub(super) agents: u32,
    pub(super) radius: u32,
    /// About how many arrivals to watch.
    sample: u32,
}

impl Trial {
    pub(super) fn new(agents: u32, radius: u32, scale: Scale) -> Self {
        Self { agents, radius, sample: if scale == Scale::Full { 20_000 } else { 1500 } }
    }

    /// They begin after three walks, when agents that set out together no longer arrive together.
    pub(super) fn watched_ticks(self) -> Range<u32> {
        let walk = TICKS_PER_RADIUS * self.radius;
        3 * walk..3 * walk + (self.sample * walk / self.agents).max(30)
    }

    pub(super) fn warm_up<C>(self, crowd: &mut C, tick: fn(&mut C)) {
        (0..self.watched_ticks().start).for_each(|_| tick(crowd));
    }

    pub(super) fn observe<C: Crowd>(self, crowd: &mut C, tick: fn(&mut C)) -> Rates {
        let before = crowd.totals();
        self.watched_ticks().for_each(|_| tick(crowd));
        Rates::between(before, crowd.totals(), self.agents as usize * self.watched_ticks().len())
    }
}

impl Rates {
    pub(super) fn between(before: Totals, after: Totals, agent_ticks: usize) -> Self {
        Self {
            arrivals: (after.arrivals - before.arrivals) as f64 / agent_ticks as f64,
            moving_share: (after.moves - before.moves) as f64 / agent_ticks as f64,
        }
    }

    pub(super) fn check(self, expected_arrivals: f64) -> Result<(), String> {
        let share = self.arrivals / expected_arrivals;
        if !(LEAST_MOVING_SHARE..=1.0).contains(&self.moving_share) {
            Err(format!("its moving share is {:.3}", self.moving_share))
        } else if !(1.0 - TOLERANCE..=1.0 + TOLERANCE).contains(&share) {
            Err(format!("it has {share:.3} times the arrivals that are expected"))
        } else {
            Ok(())
        }
    }
}

/// Checks each way of a warm crowd against the arrival rate that is expected.
pub(super) fn side<C: Crowd>(
    engine: Engine,
    mut crowd: C,
    ticks: &[Way<C>],
    (trial, expected): (Trial, f64),
) -> Side {
    let mut ways = Ways::new();
    for &(name, tick) in ticks {
        if let Err(fault) = trial.observe(&mut crowd, tick).check(expected) {
            panic!("{} ({name}) fails {trial:?}: {fault}", engine.name());
        }
        ways = ways.way(name, move |crowd, ()| (0..TICKS_PER_STEP).for_each(|_| tick(crowd)));
    }
    Side::new(engine, ways, crowd, (), |crowd, ()| crowd.totals().arrivals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_that_stands_or_arrives_at_another_rate_is_caught() {
        let check = |arrivals, moving_share| Rates { arrivals, moving_share }.check(0.01);
        assert_eq!(check(0.0102, 0.95), Ok(()));
        assert_eq!(check(0.01, 0.85).unwrap_err(), "its moving share is 0.850");
        assert!(check(0.0095, 1.0).unwrap_err().contains("0.950 times"));
        assert!(check(0.0105, 1.0).unwrap_err().contains("1.050 times"));
    }
}
