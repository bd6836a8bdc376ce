//! `throng run`: its summary and its options.

use serde_json::json;

use crate::harness::Folder;

#[test]
#[ignore = "a whole day takes too long in a debug build; `just days` runs it"]
fn no_arguments_run_a_school_day() {
    let summary = Folder::new().stdout("");
    assert!(summary.starts_with("school      agents 1000, ticks 18000, seed 1,"), "{summary}");
}

#[test]
fn the_json_summary_accounts_for_the_run() {
    let summary = Folder::new().json("--agents 40 --ticks 100 --threads 3 --map yard.map");
    let count = |key: &str| summary[key].as_u64().unwrap();
    assert_eq!(["agents", "tick", "threads", "sync_points"].map(count), [40, 100, 3, 100]);

    // Each agent that is not walled in has one intent, and replaces it at each arrival.
    let (walkers, arrivals) = (count("entities") - 40, count("arrivals"));
    assert!((1..40).contains(&walkers) && arrivals > walkers, "{summary}");
    assert_eq!(count("entity_slots"), count("entities"));
    assert_eq!(count("commands"), walkers + 2 * arrivals);
    // One that is walled in plans again after 1, 2, 4, ... 32 ticks.
    assert_eq!(count("plans"), walkers + arrivals + 7 * (40 - walkers));
    assert!((arrivals..=arrivals + walkers).contains(&count("paths")));
    let moving_share = summary["moving_share"].as_f64().unwrap();
    assert!((moving_share - walkers as f64 / 40.0 * 0.99).abs() < 1e-9);

    let [mean, p50, p99, max] =
        ["mean", "p50", "p99", "max"].map(|key| summary["tick_ms"][key].as_f64().unwrap());
    assert!(p50 <= p99 && p99 <= max && mean <= max && max > 0.0, "{summary}");
    let hash = summary["state_hash"].as_str().unwrap();
    assert!(hash.len() == 16 && u64::from_str_radix(hash, 16).is_ok());
}

#[test]
fn the_hash_follows_the_seed_and_the_radius_but_not_the_threads() {
    let folder = Folder::new();
    let hash = |options: &str| {
        folder.json(&format!("--agents 1100 --ticks 25 {options}"))["state_hash"].clone()
    };
    let expected = hash("--threads 1");
    for threads in [2, 3, 16] {
        assert_eq!(hash(&format!("--threads {threads}")), expected, "{threads} threads diverged");
    }
    assert_ne!(hash("--seed 2"), expected);
    assert_ne!(hash("--radius 3"), expected);
}

#[test]
fn the_warmup_is_left_out_of_the_measurements_and_nothing_else() {
    let folder = Folder::new();
    let [whole, last] =
        [0, 19].map(|n| folder.json(&format!("--agents 9 --ticks 20 --warmup {n}")));
    assert_eq!([&whole["moving_share"], &last["moving_share"]], [0.95, 1.0]);
    assert_eq!(last["tick_ms"]["p50"], last["tick_ms"]["max"]);
    for key in ["tick", "state_hash", "arrivals", "plans"] {
        assert_eq!(whole[key], last[key], "{key}");
    }
}

#[test]
fn no_agents_or_no_ticks_give_zeros() {
    let folder = Folder::new();
    for scenario in folder.scenarios() {
        let [empty, unstarted] = ["--agents 0 --ticks 5", "--agents 5 --ticks 0"]
            .map(|options| folder.summary(&format!("{scenario} {options}")));
        assert_eq!([&empty["moving_share"], &empty["entities"], &empty["tick"]], [0.0, 0.0, 5.0]);
        assert_eq!([&unstarted["moving_share"], &unstarted["entities"]], [0.0, 5.0]);
        let zeros = json!({ "mean": 0.0, "p50": 0.0, "p99": 0.0, "max": 0.0 });
        assert_eq!([&unstarted["tick_ms"], &empty["walking_tick_ms"]], [&zeros; 2]);
        for summary in [empty, unstarted] {
            // A NaN would be written as null. These two are null until there is a share to tell.
            let text = summary.to_string().replace("_min\":null", "");
            assert!(!text.contains("null"), "{summary}");
        }
    }
}

#[test]
fn options_out_of_range_are_usage_errors() {
    let folder = Folder::new();
    for (options, message) in [
        ("--threads 0", "1..=256"),
        ("--threads 1000000", "1..=256"),
        ("--agents 10000001", "0..=10000000"),
        ("--agents -1", "0..=10000000"),
        ("--ticks many", "--ticks"),
        ("--radius 0", "--radius"),
        ("--ticks 5 --warmup 5", "--warmup 5 leaves none of the 5 ticks"),
        ("--ticks 0 --warmup 1", "--warmup 1 leaves none of the 0 ticks"),
    ] {
        folder.check_refused(&format!("run wander {options}"), 2, message);
    }
    folder.check_refused("run stampede", 2, "possible values: school, wander, evacuate");
}

#[test]
fn a_map_that_cannot_be_used_is_an_error() {
    let folder = Folder::new()
        .with("solid.map", "height 1\nwidth 2\nmap\n@T\n")
        .with("torn.map", "height 2\nwidth 2\nmap\n..\n.\n");
    for scenario in folder.scenarios() {
        let cause = if scenario == "hospital" { "builds its own map" } else { "no open cell" };
        folder.check_refused(&format!("run {scenario} --map solid.map"), 1, cause);
    }
    folder.check_refused("run wander --map torn.map", 1, "torn.map:5: the row has 1 cells");
    folder.check_refused("run wander --map absent.map", 1, "absent.map: cannot read");
    folder.check_refused("run wander --map .", 1, ".: cannot read");
}
