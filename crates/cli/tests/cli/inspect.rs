//! `throng inspect`. Its errors are tested with those of `--load`.

use serde_json::Value;

use crate::harness::Folder;

#[test]
fn every_entity_of_a_save_is_listed_under_its_archetype() {
    let folder = Folder::new();
    for scenario in folder.scenarios() {
        let summary = folder.summary(&format!("{scenario} --agents 300 --ticks 3 --save game"));
        let contents: Value = serde_json::from_str(&folder.stdout("inspect game --json")).unwrap();
        for key in ["scenario", "agents", "tick", "seed", "state_hash", "entities", "entity_slots"]
        {
            assert!(!contents[key].is_null() && contents[key] == summary[key], "{key}");
        }
        let archetypes = contents["archetypes"].as_array().unwrap();
        for key in ["entities", "chunks"] {
            let total: u64 = archetypes.iter().map(|it| it[key].as_u64().unwrap()).sum();
            assert_eq!(contents[key], total, "{key} of {scenario}");
        }
        let is_of_agents = |it: &&Value| it["components"].to_string().contains("\"npc.AgentId\"");
        let agents = archetypes.iter().find(is_of_agents).unwrap();
        let figures =
            ["entities", "chunks", "capacity", "occupancy"].map(|key| agents[key].as_f64());
        assert_eq!(figures, [300.0, 2.0, 512.0, 300.0 / 512.0].map(Some));
    }
}

#[test]
fn the_table_shows_the_figures_beside_the_components() {
    let folder = Folder::new();
    folder.json("--agents 64 --ticks 0 --map yard.map --save game");
    let text = folder.stdout("inspect game");
    assert!(text.starts_with("wander      agents 64, ticks 0, seed 1\nmap         5 by 3\n"));
    assert!(
        text.contains("\n      64      1     25.0% ") && text.contains("npc.Position"),
        "{text}"
    );
    assert!(text.lines().all(|line| line.len() <= 100), "{text}");
}
