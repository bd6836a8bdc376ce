//! `throng inspect`. Its errors are tested with those of `--load`.

use serde_json::{Value, json};

use crate::duel::duel;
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
        let mut agents = 0.0;
        for archetype in archetypes.iter().filter(is_of_agents) {
            let [entities, chunks, capacity, occupancy] =
                ["entities", "chunks", "capacity", "occupancy"]
                    .map(|key| archetype[key].as_f64().unwrap());
            assert_eq!((chunks, capacity), ((entities / 256.0).ceil(), chunks * 256.0));
            assert_eq!(occupancy, entities / capacity);
            agents += entities;
        }
        assert_eq!(agents, 300.0, "{scenario}");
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

fn with_duel() -> Folder {
    Folder::new().with("game", duel(|_, _, _| {}))
}

fn object(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.stdout(&format!("inspect --json {arguments}"))).unwrap()
}

#[test]
fn a_save_of_another_game_is_outlined() {
    let outline = object(&with_duel(), "game");
    assert_eq!([&outline["format"], &outline["tick"], &outline["entities"]], [2, 1, 2]);
    assert_eq!([&outline["resources"], &outline["events"]], [&json!(["Round"]); 2]);
    assert_eq!(outline["archetypes"][0]["components"], json!(["Bag", "Health"]));
    assert!(outline["scenario"].is_null());
}

#[test]
fn an_entity_is_shown_with_its_values() {
    let folder = with_duel();
    let expected = r#"entity 0v1
  Bag: {items: {"belt": Rope, "purse\n": Coins([5, 1])}, seen: {1, 2, 3, 4}}
  Health: {now: 30, rate: 0.1}
  children: 1v1
"#;
    assert_eq!(folder.stdout("inspect game --entity 0"), expected);
    assert!(
        folder.stdout("inspect game --entities").starts_with(&format!("{expected}entity 1v1\n"))
    );
    let health = json!({ "name": "Health", "version": 1, "enabled": false, "value": { "now": 9, "rate": "inf" } });
    assert_eq!(object(&folder, "game --entity 1v1")["components"][0], health);
    let bag = json!({ "items": { "belt": "Rope", "purse\n": { "Coins": [5, 1] } }, "seen": [1, 2, 3, 4] });
    assert_eq!(object(&folder, "game --entity 0")["components"][0]["value"], bag);

    folder.check_refused("inspect game --entity 1v2", 1, "it has no living entity 1v2");
    folder.check_refused("inspect game --entity knight", 2, "write an entity as 7v1");
}

#[test]
fn resources_and_events_are_shown_by_name() {
    let folder = with_duel();
    let text = folder.stdout("inspect game --value Round");
    assert!(
        text.starts_with("resource Round: 3\nevents Round: {") && text.ends_with("events: [-1]}\n"),
        "{text}"
    );
    folder.check_refused("inspect game --value round", 1, "named `round`");
}

#[test]
fn format_1_of_another_game_gives_names_and_no_values() {
    let old = include_bytes!("../../../throng/tests/saves/fixtures/version-1.save");
    let folder = Folder::new().with("old", old);
    assert_eq!(object(&folder, "old")["format"], 1);
    let king = folder.stdout("inspect old --entity 0");
    assert_eq!(king, "entity 0v1\n  Height\n  Name\n  game::Friend\n  children: 3v1, 2v1\n");
    folder.check_refused("inspect old --value Motto", 1, "load it there and save it again");
}
