//! The promises of the `school` scenario.

mod day;
mod full_size;
mod maps;
mod repeatability;

use std::fs;
use std::path::Path;

use npc_sim::nav::Level;
use npc_sim::{Animation, Simulation};
use throng_scenarios::{Scenario, School, SchoolFigures, Setup};

const DAY: u64 = 18_000;
const FIRST_ROLL_CALL: u64 = 1_575;
const SECOND_ROLL_CALL: u64 = 4_275;

fn setup(agents: u32, seed: u64, level: Option<Level>) -> Setup {
    level.into_iter().fold(Setup::new(agents).seed(seed), Setup::level)
}

fn school(agents: u32, seed: u64) -> Simulation<School> {
    School::set_up(setup(agents, seed, None)).unwrap()
}

fn run_on(threads: usize, school: &mut Simulation<School>, until: u64) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| (school.ticks()..until).for_each(|_| School::tick(school)));
}

fn run(school: &mut Simulation<School>, until: u64) -> SchoolFigures {
    run_on(1, school, until);
    School::report(school).school
}

/// How many agents show the animation with this name.
fn showing(school: &Simulation<School>, name: &str) -> usize {
    let is_it = |&animation: &Animation| school.rules().animation_name(animation) == Some(name);
    school.agents().map(|agent| agent.animation).filter(is_it).count()
}

#[track_caller]
fn assert_orderly(figures: &SchoolFigures) {
    assert!(figures.attendance_min.is_some_and(|share| share >= 0.95), "{figures:?}");
    let faults = (figures.stuck, figures.seats_overbooked, figures.claims_leaked);
    assert_eq!(faults, (0, 0, 0), "{figures:?}");
}

#[test]
fn the_school_is_written_against_the_facade_alone() {
    fn check(path: &Path) -> usize {
        if path.is_dir() {
            return fs::read_dir(path).unwrap().map(|entry| check(&entry.unwrap().path())).sum();
        }
        let source = fs::read_to_string(path).unwrap();
        for way_in in ["throng::", "embed", ".world()", "entity_of", "Simulation::within"] {
            assert!(!source.contains(way_in), "{} reaches the ECS by `{way_in}`", path.display());
        }
        1
    }
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    assert!(check(&package.join("src/school")) > 0);

    // Without the dependency, the compiler refuses any import.
    let manifest = fs::read_to_string(package.join("Cargo.toml")).unwrap();
    let dependencies = manifest.split_once("[dependencies]").unwrap().1;
    assert!(!dependencies.split("\n[").next().unwrap().contains("throng"), "{dependencies}");
}
