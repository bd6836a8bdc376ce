//! Walks and talks.

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::{Domain, Operator, Request, Situation};

use super::tasks::{Tasks, some_seconds};
use crate::school::state::{Facts, School};

/// How many neighbours an agent considers, however thick the crowd is.
const MOST_NEIGHBOURS: u32 = 8;

pub(super) fn tasks() -> Tasks {
    let relax = Compound::new("relax")
        .method(Method::new("in company").subtasks(["listen"]))
        .method(Method::new("alone").subtasks(["pass the time"]));
    let pass_the_time = Compound::random("pass the time")
        .method(Method::new("walk").weight(2).subtasks(["stroll"]))
        .method(Method::new("talk").subtasks(["chat"]))
        .method(Method::new("rest").subtasks(["stand about"]));

    let stroll = Operator::request(|situation: &Situation<School>, facts, _| {
        let break_area = situation.globals().campus.break_area(facts.post)?;
        Some(Request::go_to(break_area.any_cell(situation.map(), &mut situation.random())))
    });
    let chat = Operator::request(|situation: &Situation<School>, _, _| {
        let mut random = situation.random();
        let seen = situation.neighbours().take(1 + random.below(MOST_NEIGHBOURS) as usize);
        let partner = seen.filter(|other| !other.is_talking()).last()?;
        Some(Request::talk(partner.id(), some_seconds(4, &mut random)))
    });
    let stand = Operator::request(|situation: &Situation<School>, _, _| {
        Some(Request::idle(some_seconds(3, &mut situation.random())))
    });

    Domain::<School>::builder()
        .compound(relax)
        .compound(pass_the_time)
        .primitive(
            Primitive::new("listen", Operator::wait())
                .executing_condition("is spoken to", |facts: &Facts| facts.is_talking),
        )
        .primitive(Primitive::new("stroll", stroll))
        .primitive(Primitive::new("chat", chat).condition("is at leisure", Facts::is_at_leisure))
        .primitive(Primitive::new("stand about", stand))
}
