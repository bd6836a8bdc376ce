//! On random domains, the planner agrees with a simple recursive one: same plan, same error, same
//! work, however its scratch was used before.

mod network;
mod recursive;

use std::cell::RefCell;
use std::collections::HashSet;
use std::mem::discriminant;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use throng_htn::{Limits, Planner};

use network::{STATE_COUNT, networks};

#[test]
fn a_reused_planner_agrees_with_the_recursive_reference() {
    let mut errors_seen = HashSet::new();
    let mut lengths_seen = HashSet::new();

    for (seed, limits) in
        [(1, Limits { depth: 4, steps: 20 }), (2, Limits { depth: 12, steps: 300 })]
    {
        let mut runner = TestRunner::new(Config {
            cases: 1500,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            ..Config::default()
        });
        // One planner serves every case, so anything that a search leaves behind would show.
        let shared =
            RefCell::new((Planner::with_limits(limits), &mut errors_seen, &mut lengths_seen));
        let outcome = runner.run(&networks(), |network| {
            let (planner, errors_seen, lengths_seen) = &mut *shared.borrow_mut();
            let domain = network.build();
            for state in 0..STATE_COUNT {
                let actual = planner.plan(&domain, &state).map(|plan| {
                    plan.steps().iter().map(|&step| *domain.action(step)).collect::<Vec<_>>()
                });
                let (expected, work) = recursive::plan(&network, state, limits);
                prop_assert_eq!(&actual, &expected, "from state {}", state);
                prop_assert_eq!(planner.work(), work, "from state {}", state);
                match actual {
                    Ok(steps) => lengths_seen.insert(steps.len()),
                    Err(error) => errors_seen.insert(discriminant(&error)),
                };
            }
            Ok(())
        });
        outcome.unwrap();
    }

    assert_eq!(errors_seen.len(), 4, "the random domains should meet every planning error");
    assert_eq!(lengths_seen.len(), 16, "the random domains should give every plan length");
}
