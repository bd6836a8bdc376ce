//! The promises of the `school` scenario.

mod day;
mod maps;
mod repeatability;
mod support;

use std::fs;
use std::path::Path;

use npc_sim::{Animation, Simulation};
use throng_scenarios::{Scenario, School};

use self::support::*;

const FIRST_ROLL_CALL: u64 = 1_575;
const SECOND_ROLL_CALL: u64 = 4_275;

/// How many agents show the animation with this name.
fn showing(school: &Simulation<School>, name: &str) -> usize {
    let is_it = |&animation: &Animation| school.rules().animation_name(animation) == Some(name);
    school.agents().map(|agent| agent.animation).filter(is_it).count()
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
