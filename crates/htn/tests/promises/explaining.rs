//! Accounts of a search, and of a running plan.

use throng_htn::{Compound, Domain, Plan, Planner, Verdict};

use crate::{doing, plan, resumed, sequence, step, when, with_steps};

fn day() -> Domain<u32, ()> {
    let travel = Compound::new("travel")
        .method(when(1, "by car", &["drive"]))
        .method(doing("by bus", &["wait", "pay"]))
        .method(doing("on foot", &["walk"]));
    with_steps(&["drive", "wait", "walk", "type"])
        .primitive(step("pay").condition("has a coin", |state| state & 2 != 0))
        .compound(sequence("day", &["travel", "work"]))
        .compound(sequence("work", &["type", "|", "travel"]))
        .compound(travel)
        .build("day")
        .unwrap()
}

#[test]
fn an_explanation_says_which_method_failed_on_which_condition() {
    let explanation = Planner::new().explain(&day(), &0, 0);
    let expected = "\
`day` by `only`: chosen
  `travel` by `by car`: fails on `flags set`
  `travel` by `by bus`: given up after a later failure
    `wait`: given up after a later failure
    `pay`: fails on `has a coin`
  `travel` by `on foot`: chosen
    `walk`: chosen
  `work` by `only`: chosen
    `type`: chosen
the plan has 2 steps, then a pause";
    assert_eq!(explanation.to_string(), expected);
    assert_eq!(explanation.attempts[4].verdict, Verdict::Failed { condition: "has a coin".into() });
    assert_eq!(explanation.outcome, Ok(plan(&day(), 0)));
}

#[test]
fn a_plan_gives_its_reasons_and_marks_those_behind_the_current_step() {
    let domain = day();
    let reasons = |plan: &Plan| {
        let reasons = domain.reasons(plan).into_iter();
        let mark = |is_current| if is_current { "*" } else { "" };
        Vec::from_iter(
            reasons.map(|it| format!("{}{}: {}", mark(it.is_current), it.task, it.method)),
        )
    };
    let mut running = plan(&domain, 1);
    assert_eq!(reasons(&running), ["*day: only", "*travel: by car", "work: only"]);
    running.advance();
    assert_eq!(reasons(&running), ["*day: only", "travel: by car", "*work: only"]);
    let going_home = resumed(&domain, 2, running);
    assert_eq!(reasons(&going_home), ["*day: only", "*work: only", "*travel: by bus"]);
    assert!(reasons(&Plan::default()).is_empty());
}
