//! Lunch, in a canteen that has too few seats.

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::{Domain, Failure, Need, Operator, Request, SiteChoice, SiteKind, Situation};

use super::{Tasks, some_seconds};
use crate::school::School;
use crate::school::actions::{Eat, Queue};
use crate::school::facts::{FOOD, Facts};

pub(super) fn tasks() -> Tasks {
    let get_a_meal = Compound::new("get a meal")
        .method(
            Method::new("try again")
                .condition("found the canteen full", |facts: &Facts| facts.found_canteen_full)
                .subtasks(["queue", "eat at a table"]),
        )
        .method(
            Method::new("in the canteen")
                .condition("has a canteen", |facts: &Facts| facts.has_canteen)
                .subtasks(["go to the canteen", "eat at a table"]),
        )
        .method(Method::new("from home").subtasks(["eat a packed lunch"]));

    let go = Operator::request(|situation: &Situation<School>, facts, _| {
        let canteen = situation.globals().campus.canteen(facts.post)?;
        Some(Request::go_to(canteen.area.any_cell(situation.map(), &mut situation.random())))
    });
    // The seat is claimed only on arrival, so none stays empty while its holder crosses the school.
    let eat_at_a_table = Operator::request(|situation: &Situation<School>, facts, _| {
        let canteen = situation.globals().campus.canteen(facts.post)?;
        Some(meal(situation).claiming(SiteChoice::AnyIn(SiteKind::SEAT, canteen.place)))
    })
    .on_failure(|facts, failure| {
        facts.found_canteen_full = matches!(failure, Failure::Full | Failure::NoSite)
    });
    let queue = Operator::request(|situation: &Situation<School>, _, _| {
        Some(Request::new(Queue(some_seconds(3, &mut situation.random()))))
    });
    let eat_here = Operator::request(|situation, _, _| Some(meal(situation)));

    Domain::<School>::builder()
        .compound(get_a_meal)
        .primitive(Primitive::new("go to the canteen", go))
        .primitive(Primitive::new("eat at a table", eat_at_a_table))
        .primitive(
            Primitive::new("queue", queue)
                .effect(|facts: &mut Facts| facts.found_canteen_full = false),
        )
        .primitive(Primitive::new("eat a packed lunch", eat_here))
}

fn meal(situation: &Situation<School>) -> Request<Eat> {
    Request::new(Eat(some_seconds(5, &mut situation.random()))).restoring(FOOD, Need::FULL)
}
