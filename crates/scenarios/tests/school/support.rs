//! Setting a school up and running it.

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
