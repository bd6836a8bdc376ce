//! Random operations, immediate and deferred, against a map-of-maps model.
//!
//! `PROPTEST_CASES` sets the number of scripts; the seed is fixed.

mod check;
mod components;
mod model;
mod run;
mod schedules;
mod script;

use std::sync::atomic::Ordering::Relaxed;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rayon::ThreadPoolBuilder;

use crate::check::Checker;
use crate::components::LIVE;
use crate::run::Run;
use crate::script::{Step, script};

fn config() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(64, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Runs the script, and returns the final state hash.
fn run(
    script: &[Step],
    threads: usize,
    mut after_step: impl FnMut(&mut Run, &mut Checker) + Send,
) -> u64 {
    LIVE.store(0, Relaxed);
    let hash = ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        let mut run = Run::default();
        let mut checker = Checker::new(&mut run.world);
        for step in script {
            run.step(step);
            after_step(&mut run, &mut checker);
        }
        run.world.state_hash().unwrap()
    });
    assert_eq!(LIVE.load(Relaxed), 0, "values outlived their world");
    hash
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_world_agrees_with_the_model_whatever_the_threads_and_whoever_looks(script in script()) {
        let checked = run(&script, 3, |run, checker| checker.check(run));
        let shrunk_and_journaled = run(&script, 1, |run, _| {
            run.world.keep_journal(16);
            run.world.shrink_to_fit();
            // As the checker does.
            run.world.begin_tick();
            run.world.begin_tick();
        });
        prop_assert_eq!(checked, shrunk_and_journaled);
    }

    #[test]
    fn systems_keep_what_the_model_says_whatever_becomes_of_their_schedules(script in schedules::script()) {
        let inputs = script.iter().copied().filter(|it| !matches!(it, schedules::Step::Aside(_)));
        prop_assert_eq!(schedules::play(script.iter().copied()), schedules::play(inputs));
    }
}
