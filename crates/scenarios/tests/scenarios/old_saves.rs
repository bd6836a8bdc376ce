//! Saves that the first release made at busy moments. Beside each are the rows of its `--dump` for
//! the last tick, and the figures here are from its `--json`.

use std::fs::{self, File};
use std::time::Duration;

use npc_sim::{AgentKinds, Animation, Audit, Simulation};
use throng_scenarios::{Bodies, Evacuate, Scenario, School, SchoolFigures, Wander, agent_number};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// Checks the tick, the counts of arrivals, plans and paths, and each agent against the dump.
#[track_caller]
fn open<S: Scenario>(name: &str, tick: u64, counts: [u64; 3]) -> Simulation<S> {
    let file = File::open(format!("{FIXTURES}/{name}-v1.save")).unwrap();
    let simulation = Simulation::<S>::load(S::rules(), file).unwrap();
    let (counters, rules) = (simulation.counters(), simulation.rules());
    assert_eq!([counters.arrivals, counters.plans, counters.paths], counts);
    assert_eq!(simulation.ticks(), tick);

    let rows = simulation.agents().map(|agent| {
        let (number, cell) = (agent_number(agent.id), agent.cell.unwrap());
        let action = rules.animation_name(agent.animation).unwrap();
        let kind = rules.kind_name(agent.kind).unwrap();
        let partner = agent.partner.filter(|_| action == "talk").map(agent_number);
        let target = partner.or(agent.site.map(|site| site.index()));
        let target = target.map(|it| it.to_string()).unwrap_or_default();
        format!("{tick},{number},{},{},{action},{kind},{target}", cell.x, cell.y)
    });
    let dump = fs::read_to_string(format!("{FIXTURES}/{name}-v1.csv")).unwrap();
    assert_eq!(Vec::from_iter(rows), Vec::from_iter(dump.lines().skip(1)));
    simulation
}

/// Plays on beside a copy that has been through today's format.
fn play_until<S: Scenario>(simulation: &mut Simulation<S>, tick: u64) {
    let mut save = Vec::new();
    simulation.save(&mut save).unwrap();
    let mut copy = Simulation::<S>::load(S::rules(), &save[..]).unwrap();
    for _ in 0..30 {
        S::tick(simulation);
        S::tick(&mut copy);
    }
    assert_eq!(copy.state_hash(), simulation.state_hash());
    (simulation.ticks()..tick).for_each(|_| S::tick(simulation));
    assert_eq!(simulation.audit(Duration::from_secs(60)), Audit::default());
}

fn figures(school: &Simulation<School>) -> SchoolFigures {
    let figures = School::report(school).school;
    assert_eq!([figures.students, figures.teachers, figures.janitors], [61, 3, 1]);
    assert_eq!((figures.classrooms, figures.students_without_desk), (3, 0));
    assert_eq!([figures.stuck, figures.seats_overbooked, figures.claims_leaked], [0; 3]);
    figures
}

#[test]
fn a_school_that_was_changing_rooms_reaches_its_desks() {
    let mut school = open::<School>("school-bell", 3_153, [170, 401, 449]);
    let before = figures(&school);
    assert_eq!((before.attendance, before.lessons_taught), (vec![1.0], 3));
    assert_eq!([before.conversations, before.cleanings, before.preemptions], [29, 6, 11]);
    assert_eq!(Vec::from_iter(before.failures), [("partner_left", 3), ("refused", 4)]);
    assert_eq!(School::phase(&school).unwrap(), "lesson 2");

    // Its rooms have one door each, through which two classes of bodies take longer than the break.
    // The last few then find the way to their desks taken.
    let snapshot = school.snapshot();
    play_until(&mut school, 5_400);
    let seated = school.agents().filter(|it| it.animation == Animation::SIT).count();
    assert!(seated >= 55 && figures(&school).stuck == 0, "{seated} of 61 are seated");

    school.restore(&snapshot).unwrap();
    let mut settings = school.settings();
    settings.ghosts = AgentKinds::ALL;
    school.set_settings(settings).unwrap();
    play_until(&mut school, 4_275);
    let after = figures(&school);
    assert_eq!((after.attendance, after.lessons_taught), (vec![1.0, 1.0], 6));
}

#[test]
fn a_school_that_was_at_lunch_feeds_everyone_once() {
    let mut school = open::<School>("school-lunch", 10_400, [656, 1_187, 1_586]);
    let before = figures(&school);
    assert_eq!((before.meals, before.failures["full"], before.lessons_taught), (20, 7, 9));
    play_until(&mut school, 12_000);
    assert_eq!(figures(&school).meals, 65);
}

#[test]
fn a_school_whose_drill_had_just_begun_gets_everyone_out() {
    let mut school = open::<School>("school-drill", 12_602, [1_074, 2_141, 2_687]);
    let before = figures(&school);
    assert_eq!((before.meals, before.waits, before.alarms, before.evacuated_min), (65, 7, 1, None));
    assert!(School::is_alarm_ringing(&school));
    play_until(&mut school, 13_510);
    assert_eq!(figures(&school).evacuated_min, Some(1.0));
    assert!(!School::is_alarm_ringing(&school));
}

#[test]
fn wanderers_finish_the_walks_that_they_were_on() {
    let mut crowd = open::<Wander>("wander", 47, [8, 68, 68]);
    assert_eq!(Wander::report(&crowd).radius, 10);
    let mut goals: Vec<_> = crowd.agents().map(|agent| (agent.id, agent.goal.unwrap())).collect();
    for _ in 0..600 {
        Wander::tick(&mut crowd);
        goals.retain(|&(id, goal)| crowd.agent(id).unwrap().cell != Some(goal));
    }
    assert_eq!((goals, Bodies::of(&crowd)), (vec![], Bodies::Ghost));
    let mut file = File::open(format!("{FIXTURES}/wander-v1.save")).unwrap();
    assert_eq!(Bodies::of(&Wander::load(&mut file).unwrap()), Bodies::Ghost);
    play_until(&mut crowd, 700);
}

#[test]
fn an_evacuation_with_closed_cells_and_a_flow_field_comes_to_its_end() {
    let mut crowd = open::<Evacuate>("evacuate", 40, [15, 200, 203]);
    let before = Evacuate::report(&crowd);
    assert_eq!([before.evacuated, before.remaining, before.edits], [15, 185, 13]);
    assert!(crowd.field_bytes() > 0);
    play_until(&mut crowd, 1_500);
    assert_eq!(Evacuate::report(&crowd).evacuated, 200);
    assert!(crowd.agents().all(|agent| agent.cell.is_none()));
}
