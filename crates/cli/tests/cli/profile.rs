//! `--profile`.

use crate::harness::Folder;

#[test]
fn a_profile_lists_every_system_slowest_first_and_changes_no_result() {
    let (folder, run) = (Folder::new(), "school --agents 40 --ticks 30");
    let [plain, profiled] = ["", "--profile"].map(|flag| folder.summary(&format!("{run} {flag}")));
    assert_eq!((plain.get("profile"), &plain["state_hash"]), (None, &profiled["state_hash"]));

    let rows = profiled["profile"].as_array().unwrap();
    let column = |key| rows.iter().map(move |row| row[key].as_f64().unwrap());
    assert!(column("mean_ms").rev().is_sorted());
    assert!(column("mean_ms").zip(column("max_ms")).all(|(mean, max)| mean <= max + 1e-9));
    assert!((column("share").sum::<f64>() - 1.0).abs() < 1e-9);

    let text = folder.stdout(&format!("run {run} --profile"));
    for name in ["npc.walk", "npc.action.sit", "npc.action.teach", "sync point"] {
        assert!(rows.iter().any(|row| row["name"] == name), "{name}");
        assert!(text.lines().any(|line| line.ends_with(&format!("%  {name}"))), "{text}");
    }
}

#[test]
fn a_run_of_no_ticks_has_an_empty_profile() {
    let summary = Folder::new().json("--agents 1 --ticks 0 --profile");
    assert_eq!(summary["profile"], serde_json::json!([]));
}
