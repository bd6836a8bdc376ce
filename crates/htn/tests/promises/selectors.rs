//! Random and utility tasks.

use throng_htn::{Compound, Domain, PlanError, Planner};

use crate::{check, doing, names, plan, replacement, when, with_steps};

/// Each method is ruled out by one bit of the state.
fn pastimes() -> Domain<u32, ()> {
    let methods =
        [("a", 1, 1), ("b", 3, 2), ("c", 6, 4), ("d", 0, 8)].map(|(name, weight, bit)| {
            doing(name, &[name]).weight(weight).condition("allowed", move |state| state & bit == 0)
        });
    with_steps(&["a", "b", "c", "d"])
        .compound(methods.into_iter().fold(Compound::random("pick"), Compound::method))
        .build("pick")
        .unwrap()
}

fn draws(state: u32, count: u64) -> String {
    let (domain, mut planner) = (pastimes(), Planner::new());
    (0..count)
        .map(|seed| names(&domain, &planner.plan(&domain, &state, seed).unwrap())[0])
        .collect()
}

#[test]
fn random_methods_are_drawn_by_weight_among_those_that_apply() {
    for (state, expected) in [(0, [1000, 3000, 6000, 0]), (4, [2500, 7500, 0, 0])] {
        let draws = draws(state, 10_000);
        for (name, expected) in "abcd".chars().zip(expected) {
            let count = draws.matches(name).count();
            assert!(count.abs_diff(expected) <= expected / 10, "{name} was drawn {count} times");
        }
    }
    assert_eq!(Planner::new().plan(&pastimes(), &7, 0), Err(PlanError::NoPlan));
}

#[test]
fn a_seed_draws_the_same_on_every_platform() {
    assert_eq!(draws(0, 24), "ccbcbccccbbccccbccbccccc");
}

#[test]
fn two_calls_of_a_random_task_draw_independently() {
    let domain = with_steps::<()>(&["h", "t"])
        .compound(crate::sequence("twice", &["toss", "toss"]))
        .compound(Compound::random("toss").method(doing("h", &["h"])).method(doing("t", &["t"])))
        .build("twice")
        .unwrap();
    let mut planner = Planner::new();
    let plans = (0..1000).map(|seed| names(&domain, &planner.plan(&domain, &(), seed).unwrap()));
    let alike = plans.filter(|steps| steps[0] == steps[1]).count();
    assert!((440..560).contains(&alike), "{alike} of 1,000 pairs were alike");
}

#[test]
fn utility_tries_the_highest_score_first_and_ties_in_order() {
    let pick = Compound::utility("pick")
        .method(doing("a", &["a"]).score(|_| -5))
        .method(doing("b", &["b"]).score(|score| *score).condition("below 9", |score| *score < 9))
        .method(doing("c", &["c"]).score(|score: &i32| score.abs().min(3) - 6));
    let domain = with_steps(&["a", "b", "c"]).compound(pick).build("pick").unwrap();
    for (score, expected) in [(0, "b"), (-3, "b"), (-4, "c"), (9, "c")] {
        check::<i32>(&domain, score, &[expected]);
    }
}

#[test]
fn a_new_seed_does_not_replace_a_random_choice() {
    let (domain, mut planner) = (pastimes(), Planner::new());
    for seed in 0..100 {
        let running = planner.plan(&domain, &0, seed).unwrap();
        assert_eq!(planner.replan(&domain, &0, seed + 1, &running), Ok(None));
    }
}

#[test]
fn a_utility_choice_stands_while_priorities_above_and_below_it_still_count() {
    let root =
        Compound::new("root").method(when(1, "flee", &["run"])).method(doing("stay", &["pick"]));
    let pick = Compound::utility("pick")
        .method(doing("nap", &["sleep"]).score(|state| (state & 2) as i32))
        .method(doing("eat", &["meal"]).score(|_| 1));
    let meal =
        Compound::new("meal").method(when(4, "hot", &["cook"])).method(doing("cold", &["snack"]));
    let builder = with_steps(&["run", "sleep", "cook", "snack"]);
    let domain = builder.compound(root).compound(pick).compound(meal).build("root").unwrap();

    let snacking = plan(&domain, 0);
    check(&domain, 2, &["sleep"]);
    assert_eq!(replacement(&domain, 2, &snacking), None);
    assert_eq!(replacement(&domain, 2 | 4, &snacking).unwrap(), ["cook"]);
    assert_eq!(replacement(&domain, 1, &snacking).unwrap(), ["run"]);
}
