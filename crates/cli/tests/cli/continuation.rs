//! A run gives the same state in every build, and whether or not a save interrupts it.

use serde_json::Value;

use crate::harness::{Folder, quiet_success};

/// More than one chunk of agents.
const CROWD: &str = "--agents 300 --seed 9";

/// Each scenario's state hash after 300 ticks. Only a commit that changes the layout or the behaviour
/// on purpose may renew them, by running the tests with `THRONG_RENEW_HASHES=1`, and it says so.
const HASHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/hashes.txt");

/// They tell of one process, and not of the crowd.
const KEYS_OF_THE_RUN: [&str; 6] =
    ["threads", "simd", "tick_ms", "walking_tick_ms", "moving_share", "sync_points"];

fn of_the_crowd(mut summary: Value) -> Value {
    KEYS_OF_THE_RUN.into_iter().for_each(|key| summary[key] = Value::Null);
    summary
}

/// Returns the hash after 300 ticks, which three ways of getting there must agree on.
fn agreed_hash(scenario: &str) -> String {
    let folder = Folder::new();
    let straight = folder.summary(&format!("{scenario} {CROWD} --ticks 300 --threads 2"));
    assert!(straight["tick"] == 300 && straight["paths"].as_u64() > Some(100), "{straight}");
    #[cfg(target_arch = "x86_64")]
    assert_eq!(straight["simd"], is_x86_feature_detected!("avx2"));
    let straight = of_the_crowd(straight);

    folder.summary(&format!("{scenario} {CROWD} --ticks 120 --threads 1 --save game"));
    let continued = folder.summary("--load game --ticks 180 --threads 3");
    assert_eq!([&continued["threads"], &continued["sync_points"]], [3, 180]);
    assert_eq!(of_the_crowd(continued), straight, "after a load");

    let mut plain =
        folder.command(&format!("run --json {scenario} {CROWD} --ticks 300 --threads 1"));
    let plain = quiet_success(plain.env("THRONG_SIMD", "off").output().unwrap());
    let plain: Value = serde_json::from_str(&plain).unwrap();
    assert_eq!(plain["simd"], false);
    assert_eq!(of_the_crowd(plain), straight, "without SIMD");
    straight["state_hash"].as_str().unwrap().to_owned()
}

#[test]
fn every_scenario_has_its_committed_hash_straight_or_across_a_save_or_without_simd() {
    let line = |scenario: &String| format!("{scenario} {}", agreed_hash(scenario));
    let table: Vec<_> = Folder::new().scenarios().iter().map(line).collect();
    if std::env::var_os("THRONG_RENEW_HASHES").is_some() {
        std::fs::write(HASHES, table.join("\n") + "\n").unwrap();
    }
    assert_eq!(table, std::fs::read_to_string(HASHES).unwrap().lines().collect::<Vec<_>>());
}

#[test]
fn a_save_carries_its_map_and_the_dump_goes_on_counting() {
    let folder = Folder::new();
    folder.json("--agents 4 --map yard.map --ticks 50 --dump whole.csv");
    folder.json("--agents 4 --map yard.map --ticks 20 --dump first.csv --save game");
    std::fs::remove_file(folder.path("yard.map")).unwrap();
    folder.summary("--load game --ticks 30 --dump second.csv");

    let second = folder.read("second.csv");
    let rows = second.split_once('\n').unwrap().1;
    assert!(rows.starts_with("21,0,"), "{rows}");
    assert_eq!(folder.read("first.csv") + rows, folder.read("whole.csv"));
}

#[test]
fn a_game_can_be_loaded_from_and_saved_to_one_file() {
    let folder = Folder::new();
    folder.json("--agents 30 --ticks 0 --save game");
    for ticks in [1, 0, 24, 15] {
        folder.json(&format!("--load game --save game --ticks {ticks}"));
    }
    let (loaded, straight) =
        (folder.summary("--load game --ticks 0"), folder.json("--agents 30 --ticks 40"));
    assert_eq!(loaded["state_hash"], straight["state_hash"]);
    assert_eq!(folder.files(), ["game", "yard.map"]);
}
