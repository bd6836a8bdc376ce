//! Lunch, in a canteen that has too few seats.

use std::time::Duration;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::{Domain, Need, Operator, Request, SiteChoice, SiteKind, Situation};

use super::actions::Eat;
use super::tasks::{Tasks, some_seconds};
use crate::school::state::{FOOD, Facts, School};

pub(super) fn tasks() -> Tasks {
    let in_the_canteen = Method::new("in the canteen")
        .condition("has a canteen", |facts: &Facts| facts.has_canteen)
        .subtasks(["go to the canteen", "eat at a table"]);
    let from_home = Method::new("from home").subtasks(["eat a packed lunch"]);

    let go = Operator::request(|situation: &Situation<School>, facts, _| {
        let canteen = situation.globals().campus.canteen(facts.post)?;
        Some(Request::go_to(canteen.area.any_cell(situation.map(), &mut situation.random())))
    });
    // The seat is claimed only on arrival, so none stays empty while its holder crosses the school.
    let eat_at_a_table = Operator::request(|situation: &Situation<School>, facts, _| {
        let canteen = situation.globals().campus.canteen(facts.post)?;
        let seat = SiteChoice::AnyIn(SiteKind::SEAT, canteen.place);
        let has_queued = situation.free_site(seat).is_none();
        // Nobody leaves the queue before the bell or the alarm ends the plan.
        Some(meal(situation, has_queued).claiming(seat).patience(Duration::MAX))
    });
    let eat_here = Operator::request(|situation, _, _| Some(meal(situation, false)));

    Domain::<School>::builder()
        .compound(Compound::new("get a meal").method(in_the_canteen).method(from_home))
        .primitive(Primitive::new("go to the canteen", go))
        .primitive(Primitive::new("eat at a table", eat_at_a_table))
        .primitive(Primitive::new("eat a packed lunch", eat_here))
}

fn meal(situation: &Situation<School>, has_queued: bool) -> Request<Eat> {
    let time_left = some_seconds(5, &mut situation.random());
    Request::new(Eat { time_left, has_queued }).restoring(FOOD, Need::FULL)
}
