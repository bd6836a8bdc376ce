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
    let stand = Operator::request(|situation: &Situation<School>, facts, lesson| {
        let desk = situation.globals().campus.desk(facts.post, lesson)?;
        Some(Request::idle(Duration::MAX).claiming(desk).taking(Slots::HEAD).priority(DUTY))
    });
    let has_desk = |facts: &Facts| facts.post.desk.is_some();
    let study = Compound::new("study")
        .method(before_class("stand at the desk").condition("has a desk", has_desk))
        .method(in_class("sit in class").condition("has a desk", has_desk));
    Domain::<School>::builder()
        .compound(study)
        .primitive(until_the_bell("stand at the desk", stand))
        .primitive(until_the_bell("sit in class", sit))
}

pub(super) fn teaching() -> Tasks {
    let teach = Operator::request(|situation: &Situation<School>, facts, lesson| {
        let room = situation.globals().campus.room_to_teach_in(facts.post, lesson)?;
        Some(Request::new(Teach).at(room.cell).priority(DUTY))
    });
    let stand = Operator::request(|situation: &Situation<School>, facts, lesson| {
        let room = situation.globals().campus.room_to_teach_in(facts.post, lesson)?;
        Some(Request::idle(Duration::MAX).at(room.cell).taking(Slots::HEAD).priority(DUTY))
    });
    let work = Compound::new("teach")
        .method(before_class("wait for the class"))
        .method(in_class("give the lesson"));
    Domain::<School>::builder()
        .compound(work)
        .primitive(until_the_bell("wait for the class", stand))
        .primitive(until_the_bell("give the lesson", teach))
}

pub(super) fn cleaning() -> Tasks {
    let outside = Method::new("while the rooms are in use")
        .condition("a lesson is on", |facts: &Facts| facts.period.lesson().is_some())
        .subtasks(["go to the grounds", "clean"]);
    let inside = Method::new("while the rooms are free")
        .condition("needs no lunch", |facts: &Facts| !facts.wants_lunch)
        .subtasks(["go to a classroom", "clean"]);
    let grounds = go_to_any_cell(|building, random| pick(&building.grounds, random).copied());
    let classroom =
        go_to_any_cell(|building, random| Some(pick(&building.classrooms, random)?.area));
    // It leaves the legs free, so a janitor in a door makes way.
    let clean = Operator::request(|situation: &Situation<School>, _, _| {
        Some(Request::new(Clean { time_left: some_seconds(4, &mut situation.random()) }))
    });
    Domain::<School>::builder()
        .compound(Compound::new("keep the building clean").method(outside).method(inside))
        .primitive(Primitive::new("go to the grounds", grounds))
        .primitive(Primitive::new("go to a classroom", classroom))
        .primitive(Primitive::new("clean", clean))
}

fn before_class(task: &str) -> Method<Facts, Lesson> {
    for_lesson("before class", task)
        .condition("others have to pass", |facts: &Facts| facts.lets_others_pass)
}

fn in_class(task: &str) -> Method<Facts, Lesson> {
    for_lesson("in class", task)
}

/// Calls `task` with the number of the lesson that is on.
fn for_lesson(name: &str, task: &str) -> Method<Facts, Lesson> {
    Method::new(name)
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

fn go_to_any_cell(choose: fn(&Building, &mut Random) -> Option<Area>) -> Operator<School> {
    Operator::request(move |situation: &Situation<School>, facts, _| {
        let mut random = situation.random();
        let area = choose(situation.globals().campus.building(facts.post)?, &mut random)?;
        Some(Request::go_to(area.any_cell(situation.map(), &mut random)))
    })
}

fn pick<'a, T>(choices: &'a [T], random: &mut Random) -> Option<&'a T> {
    choices.get(random.below(choices.len() as u32) as usize)
}
