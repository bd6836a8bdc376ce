//! The day that all agents share, into which each kind plugs its own work.

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::{Destination, Domain, Operator, Priority, Request, SiteKind, Slots};

use super::tasks::Tasks;
use super::{leisure, lunch};
use crate::school::state::{Facts, School};

/// The task of those who have got out in an alarm, after the name of its slot.
pub(crate) const AWAIT_ALL_CLEAR: &str = "alarm/wait for the all-clear";

/// An earlier method interrupts a later one, but only when a watched fact changes. Any change can
/// end a plan, by making the condition of one of its methods false.
pub(super) fn day(work: Tasks, root_of_work: &str) -> Domain<School> {
    let evacuate =
        Method::new("evacuate").condition("hears the alarm", |it: &Facts| it.hears_alarm);
    let have_lunch =
        Method::new("have lunch").condition("is hungry at lunch time", |it: &Facts| it.wants_lunch);
    let live = Compound::new("live")
        .method(evacuate.subtasks(["alarm"]))
        .method(Method::new("work").subtasks(["work"]))
        .method(have_lunch.subtasks(["lunch"]))
        .method(Method::new("take a break").subtasks(["leisure"]));

    Domain::<School>::builder()
        .compound(live)
        .slot("alarm")
        .plug("alarm", evacuating(), "get out")
        .slot("work")
        .plug("work", work, root_of_work)
        .slot("lunch")
        .plug("lunch", lunch::tasks(), "get a meal")
        .slot("leisure")
        .plug("leisure", leisure::tasks(), "relax")
        .watch("the bell", |facts| facts.period)
        .watch("the alarm", |facts| facts.hears_alarm)
        .build("live")
        .expect("the domain defines every task it names")
}

fn evacuating() -> Tasks {
    // Taking the whole body also ends a conversation that someone else began.
    let run = Operator::request(|_, _, _| {
        let exit = Destination::Nearest(SiteKind::EXIT);
        Some(Request::go_to(exit).running().taking(Slots::ALL).priority(Priority::EMERGENCY))
    });
    let steps = Method::new("on foot").subtasks(["run to an exit", "wait for the all-clear"]);
    Domain::<School>::builder()
        .compound(Compound::new("get out").method(steps))
        .primitive(Primitive::new("run to an exit", run))
        .primitive(Primitive::new("wait for the all-clear", Operator::wait()))
}
