//! What happens in a day on the generated campus.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use npc_sim::nav::Direction;
use npc_sim::{ActionKind, AgentKind, EventKind, Priority, Request, SiteId, SiteKind};
use throng_scenarios::{Deed, agent_id};

use crate::*;

/// The room that each seated agent is in.
fn rooms(school: &Simulation<School>) -> Vec<SiteId> {
    let seated = school.agents().filter(|agent| agent.animation == Animation::SIT);
    seated.map(|agent| school.site(agent.site.unwrap()).unwrap().place.unwrap()).collect()
}

#[test]
fn a_day_has_lessons_in_changing_rooms_a_lunch_and_a_drill() {
    let mut school = school(65, 1);
    assert_eq!(run(&mut school, FIRST_ROLL_CALL - 1).attendance_min, None);
    let first_rooms = rooms(&school);
    assert_eq!((first_rooms.len(), showing(&school, "teach")), (61, 3));

    assert_eq!(run(&mut school, SECOND_ROLL_CALL).meals, 0);
    let second_rooms = rooms(&school);
    assert_eq!(second_rooms.len(), 61);
    assert!(first_rooms.iter().zip(second_rooms).all(|(&first, second)| first != second));

    let day = run(&mut school, DAY);
    assert_orderly(&day);
    assert_eq!((day.attendance.len(), day.lessons_taught, day.meals), (4, 12, 65));
    assert_eq!((day.alarms, day.evacuated_min), (1, Some(1.0)));
    for count in [day.conversations, day.cleanings, day.preemptions, day.replans] {
        assert!(count > 0, "{day:?}");
    }
}

#[test]
fn those_who_find_the_canteen_full_are_seated_in_the_order_in_which_they_came() {
    let mut school = school(188, 1);
    run(&mut school, 9_900);
    // When each agent asked for a seat, and when it got one.
    let mut turns = BTreeMap::<_, (u64, Option<u64>)>::new();
    while school.ticks() < 12_500 {
        School::tick(&mut school);
        for agent in school.agents() {
            let mut intents = school.intents(agent.id).unwrap();
            if intents.any(|intent| intent.action == ActionKind::named("eat")) {
                let (_, seated) = turns.entry(agent.id).or_insert((school.ticks(), None));
                *seated = seated.or(agent.site.and(Some(school.ticks())));
            }
        }
    }
    let mut turns: Vec<_> = turns.into_values().map(|(asked, it)| (asked, it.unwrap())).collect();
    turns.sort();
    assert!(turns.is_sorted_by_key(|&(_, seated)| seated), "{turns:?}");

    let figures = School::report(&school).school;
    let in_line = |tick| turns.iter().filter(|it| (it.0..it.1).contains(&tick)).count();
    let longest = (9_900..12_500).map(in_line).max().unwrap();
    assert!(
        longest > 32 && longest.abs_diff(figures.longest_queue as usize) <= 1,
        "{longest}: {figures:?}"
    );
    assert_eq!((figures.meals, figures.failures.get("full")), (188, None));
    assert_orderly(&figures);
    let waited = turns.iter().filter(|(asked, seated)| *seated > asked + 2).count();
    assert!(waited.abs_diff(figures.waits as usize) <= 2, "{waited}: {figures:?}");
}

#[test]
fn nobody_shares_a_cell_and_the_drill_empties_the_building() {
    let day = run_day_of_bodies(&mut school(40, 4));
    assert_orderly(&day);
    assert_eq!(day.evacuated_min, Some(1.0));
}

#[test]
fn a_class_and_its_teacher_face_each_other_and_diners_face_their_tables() {
    let mut school = school(32, 1);
    run(&mut school, FIRST_ROLL_CALL);
    let teacher = school.agent(agent_id(1)).unwrap();
    assert_eq!((teacher.facing, showing(&school, "sit")), (Direction::South, 30));
    let front = teacher.cell.unwrap();
    for student in school.agents().filter(|agent| agent.kind == AgentKind::STUDENT) {
        let here = student.cell.unwrap();
        let gained = here.octile_cost(front) - here.step(student.facing).octile_cost(front);
        assert!(gained >= Direction::North.cost(), "{student:?}");
    }

    run(&mut school, 10_500);
    let diners =
        school.agents().filter(|it| school.rules().animation_name(it.animation) == Some("eat"));
    let in_front: Vec<_> = diners.map(|it| it.cell.unwrap().step(it.facing)).collect();
    assert!(in_front.len() > 5 && in_front.iter().all(|&it| !school.map().grid().is_open(it)));
}

#[test]
fn a_crowd_of_any_size_is_seated_in_time() {
    for (agents, people) in [(0, [0, 0, 0]), (1, [1, 0, 0]), (2, [1, 1, 0]), (41, [38, 2, 1])] {
        let figures = run(&mut school(agents, 2), FIRST_ROLL_CALL);
        assert_eq!([figures.students, figures.teachers, figures.janitors], people);
        assert_orderly(&figures);
    }
}

#[test]
fn more_agents_get_more_buildings_with_small_rooms_and_one_seat_to_a_cell() {
    for (agents, buildings) in [(188, 1), (189, 2), (1_000, 6)] {
        let school = school(agents, 1);
        let figures = School::report(&school).school;
        assert_eq!((figures.buildings, figures.students_without_desk), (buildings, 0));
        assert_eq!(school.map().regions().count(), 1);

        let (mut cells, mut seats_by_room) = (HashSet::new(), BTreeMap::<_, u32>::new());
        for (_, seat) in school.sites().filter(|(_, site)| site.kind == SiteKind::SEAT) {
            assert!(cells.insert(seat.cell) && seat.capacity == 1, "{seat:?}");
            *seats_by_room.entry(seat.place.unwrap()).or_default() += 1;
        }
        assert!(seats_by_room.values().all(|&seats| seats <= 40), "{seats_by_room:?}");
    }
}

#[test]
fn an_alarm_ends_every_conversation_and_brings_everyone_out() {
    let mut school = school(41, 3);
    let before = run(&mut school, 100);
    assert!(showing(&school, "talk") > 0);
    School::ring_alarm(&mut school);

    assert!(run(&mut school, 110).preemptions > before.preemptions);
    assert!(school.agents().all(|agent| agent.partner.is_none()));
    assert!(showing(&school, "run") >= 40);

    // The bell for the first lesson rings meanwhile, and is obeyed afterwards.
    assert_eq!(run(&mut school, 1_000).evacuated_min, Some(1.0));
    run(&mut school, 2_100);
    assert!(!School::is_alarm_ringing(&school));
    assert_eq!(showing(&school, "sit"), 38);
}

#[test]
fn a_student_who_is_held_up_counts_as_absent_and_stuck_even_after_release() {
    let (mut school, truant) = (school(6, 1), agent_id(0));
    assert_eq!(school.agent(truant).unwrap().kind, AgentKind::STUDENT);
    school.order(truant, Request::idle(Duration::MAX).priority(Priority::ORDER)).unwrap();
    assert_eq!(run(&mut school, 2_400).attendance_min, Some(0.75));

    school.cancel_orders(truant).unwrap();
    assert_eq!(run(&mut school, 2_410).stuck, 1);
    assert_eq!(school.audit(Duration::from_secs(60)).stuck, 0);
}

#[test]
fn the_events_are_left_to_the_caller_and_counted_once_whether_or_not_it_drains_them() {
    let (mut kept, mut drained) = (school(6, 1), school(6, 1));
    (0..1_500).for_each(|_| School::tick(&mut kept));
    let figures = run(&mut drained, 1_500);
    let cleanings = kept.events().filter(|it| it.kind == EventKind::Game(Deed::Cleaned)).count();
    assert!(cleanings > 0 && cleanings as u64 == figures.cleanings, "{cleanings}: {figures:?}");
    assert_eq!(kept.state_hash(), drained.state_hash());
}

#[test]
fn a_tool_learns_the_time_of_day_and_the_rooms() {
    let mut school = school(6, 1);
    assert_eq!(School::phase(&school).unwrap(), "break");
    run(&mut school, 451);
    assert_eq!(School::phase(&school).unwrap(), "lesson 1");
    let rooms = School::rooms(&school);
    let count = |name| rooms.iter().filter(|room| room.name == name).count();
    // A lone class has its own room, and one to change to.
    assert_eq!(["classroom", "canteen", "grounds"].map(count), [2, 1, 4]);
}
