//! Long plans.

use std::hint::black_box;

use npc_sim::htn::{Compound, Domain, Limits, Method, Planner, Primitive};

use crate::case::{Case, milliseconds};

pub const CASES: &[Case] = &[Case {
    name: "Search long work whole and hand out its first part, 100 times (steps)",
    unit: "ms",
    sizes: [1_000, 10_000],
    measure: plan_a_countdown,
}];

fn plan_a_countdown(steps: usize) -> f64 {
    let more = Method::new("more").condition("some left", |left| *left > 0);
    let count = Compound::new("count").method(more.subtasks(["take", "count"]));
    let domain: Domain<usize, ()> = Domain::builder()
        .compound(count.method(Method::new("done")))
        .primitive(Primitive::new("take", ()).effect(|left| *left -= 1))
        .build("count")
        .expect("the domain defines every task it names");
    let mut planner = Planner::with_limits(Limits::new(u16::MAX, u16::MAX));
    milliseconds(|| {
        for _ in 0..100 {
            black_box(planner.plan(&domain, &steps, 0)).expect("the work is within the limits");
        }
    })
}
