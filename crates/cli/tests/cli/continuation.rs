//! A run gives the same state in every build, and whether or not a save interrupts it.

use crate::harness::Folder;

/// The state hash after `--agents 600 --ticks 300`. Only a commit that changes the layout or the
/// behaviour on purpose may renew one, and it says so.
const COMMITTED_HASHES: [(&str, &str); 1] = [("wander", "bd9d187ab5dd885f")];

/// Every scenario that the binary offers.
fn scenarios() -> Vec<String> {
    let stderr = Folder::new().command("run unheard-of").output().unwrap().stderr;
    let stderr = String::from_utf8(stderr).unwrap();
    let list = stderr.split_once("possible values: ").unwrap().1.split_once(']').unwrap().0;
    list.split(", ").map(str::to_owned).collect()
}

#[test]
fn every_scenario_has_its_committed_hash() {
    assert_eq!(scenarios(), COMMITTED_HASHES.map(|(scenario, _)| scenario));
    for (scenario, hash) in COMMITTED_HASHES {
        let summary = Folder::new().summary(&format!("{scenario} --agents 600 --ticks 300"));
        assert_eq!(summary["state_hash"], hash, "{scenario}");
    }
}

#[test]
fn every_scenario_continues_exactly_in_a_new_process_on_other_threads() {
    for scenario in scenarios() {
        let folder = Folder::new();
        let crowd = format!("{scenario} --agents 1500 --seed 9 --radius 25");
        let straight = folder.summary(&format!("{crowd} --ticks 300 --threads 2"));
        folder.summary(&format!("{crowd} --ticks 120 --threads 1 --save game"));
        let continued = folder.summary("--load game --ticks 180 --threads 3");

        let settings = ["scenario", "agents", "seed", "radius"];
        let totals = ["tick", "arrivals", "plans", "paths", "commands", "entities", "entity_slots"];
        for key in settings.into_iter().chain(totals).chain(["state_hash"]) {
            assert!(!straight[key].is_null(), "{scenario} reports no {key}");
            assert_eq!(continued[key], straight[key], "{key} of {scenario}");
        }
        assert_eq!([&continued["threads"], &continued["sync_points"]], [3, 180]);
    }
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
