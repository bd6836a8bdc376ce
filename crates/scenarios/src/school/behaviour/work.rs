//! The work of students, teachers and janitors.

use std::time::Duration;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::{Domain, Operator, Priority, Random, Request, Situation, Slots};

use super::actions::{Clean, Teach};
use super::tasks::{Tasks, some_seconds};
use crate::school::state::{Area, Building, Facts, Lesson, Period, School};

/// Above a conversation, and below a game's orders.
const DUTY: Priority = Priority(96);

pub(super) fn studying() -> Tasks {
    let sit = Operator::request(|situation: &Situation<School>, facts, lesson| {
        let desk = situation.globals().campus.desk(facts.post, lesson)?;
        Some(Request::sit(desk, Duration::MAX).taking(Slots::HEAD).priority(DUTY))
    });
    let attend =
        in_class("sit in class").condition("has a desk", |facts: &Facts| facts.post.desk.is_some());
    Domain::<School>::builder()
        .compound(Compound::new("study").method(attend))
        .primitive(until_the_bell("sit in class", sit))
}

pub(super) fn teaching() -> Tasks {
    let teach = Operator::request(|situation: &Situation<School>, facts, lesson| {
        let room = situation.globals().campus.room_to_teach_in(facts.post, lesson)?;
        Some(Request::new(Teach).at(room.cell).priority(DUTY))
    });
    Domain::<School>::builder()
        .compound(Compound::new("teach").method(in_class("give the lesson")))
        .primitive(until_the_bell("give the lesson", teach))
}

pub(super) fn cleaning() -> Tasks {
    let outside = Method::new("while the rooms are in use")
        .condition("a lesson is on", |facts: &Facts| facts.period.lesson().is_some())
        .subtasks(["sweep the grounds"]);
    let inside = Method::new("while the rooms are free")
        .condition("needs no lunch", |facts: &Facts| !facts.wants_lunch)
        .subtasks(["mop a classroom"]);
    let grounds = clean(|building, random| pick(&building.grounds, random).copied());
    let classroom = clean(|building, random| Some(pick(&building.classrooms, random)?.area));
    Domain::<School>::builder()
        .compound(Compound::new("keep the building clean").method(outside).method(inside))
        .primitive(Primitive::new("sweep the grounds", grounds))
        .primitive(Primitive::new("mop a classroom", classroom))
}

/// Calls `task` with the number of the lesson that is on.
fn in_class(task: &str) -> Method<Facts, Lesson> {
    Method::new("in class")
        .condition("a lesson is on", |facts: &Facts| facts.period.lesson().is_some())
        .subtask_with(task, |facts, _| facts.period.lesson().unwrap_or_default())
}

/// The bell stops all such tasks in one tick, so every desk is free before the next class claims it.
fn until_the_bell(
    name: &str,
    operator: Operator<School>,
) -> Primitive<Facts, Operator<School>, Lesson> {
    let is_on = |facts: &Facts, lesson| facts.period == Period::Class(lesson);
    Primitive::new(name, operator).executing_condition_with("its lesson is on", is_on)
}

fn clean(choose: fn(&Building, &mut Random) -> Option<Area>) -> Operator<School> {
    Operator::request(move |situation: &Situation<School>, facts, _| {
        let mut random = situation.random();
        let area = choose(situation.globals().campus.building(facts.post)?, &mut random)?;
        let spot = area.any_cell(situation.map(), &mut random);
        Some(Request::new(Clean { time_left: some_seconds(4, &mut random) }).at(spot))
    })
}

fn pick<'a, T>(choices: &'a [T], random: &mut Random) -> Option<&'a T> {
    choices.get(random.below(choices.len() as u32) as usize)
}
