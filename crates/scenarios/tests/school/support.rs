//! Setting a school up and running it.

use std::collections::HashSet;

use npc_sim::Simulation;
use npc_sim::nav::Level;
use throng_scenarios::{Scenario, School, SchoolFigures, Setup};

pub const DAY: u64 = 18_000;

pub fn setup(agents: u32, seed: u64, level: Option<Level>) -> Setup {
    level.into_iter().fold(Setup::new(agents).seed(seed), Setup::level)
}

pub fn school(agents: u32, seed: u64) -> Simulation<School> {
    School::set_up(setup(agents, seed, None)).unwrap()
}

pub fn run_on(threads: usize, school: &mut Simulation<School>, until: u64) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        (school.ticks()..until).for_each(|_| {
            School::tick(school);
            school.drain_events().for_each(drop);
        })
    });
}

pub fn run(school: &mut Simulation<School>, until: u64) -> SchoolFigures {
    run_on(1, school, until);
    School::report(school).school
}

#[track_caller]
pub fn assert_orderly(figures: &SchoolFigures) {
    assert!(figures.attendance_min.is_some_and(|share| share >= 0.95), "{figures:?}");
    let faults = [
        figures.stuck,
        figures.starved,
        figures.looping,
        figures.seats_overbooked,
        figures.claims_leaked,
    ];
    assert_eq!(faults, [0; 5], "{figures:?}");
}

/// Runs a day in which no two may share a cell, and everyone is to be out of doors after the drill.
pub fn run_day_of_bodies(school: &mut Simulation<School>) -> SchoolFigures {
    const END_OF_DRILL: u64 = 13_500;
    for until in (0..=DAY).step_by(250) {
        run_on(2, school, until);
        let cells: HashSet<_> = school.agents().filter_map(|agent| agent.cell).collect();
        assert_eq!(cells.len(), school.agent_count(), "some share a cell in tick {until}");
        if until == END_OF_DRILL {
            // In each plot of the generated campus.
            let is_indoors = |(x, y)| matches!((x, y), (2..=55, 1..=23) | (39..=55, 24..=30));
            let inside: Vec<_> =
                cells.iter().filter(|it| is_indoors((it.x % 58, it.y % 46))).collect();
            assert!(inside.is_empty(), "the drill has left some on {inside:?}");
        }
    }
    School::report(school).school
}
