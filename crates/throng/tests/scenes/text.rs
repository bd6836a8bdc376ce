//! Scenes as text: what a designer may write, and what each mistake is told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{Scene, SceneError, Schema};

use crate::game::*;

const CASTLE: &str = include_str!("fixtures/castle.toml");

#[derive(Component, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Chest {
    note: String,
    items: Vec<Option<Item>>,
    counts: BTreeMap<i8, u128>,
    cells: BTreeMap<(u8, u8), char>,
    spare: Option<BTreeMap<String, bool>>,
    weights: Vec<f32>,
    twice: Option<Option<u8>>,
    handle: Handle,
}

/// It looks like an `Entity`.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Handle {
    index: u32,
    generation: u32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Item {
    Rope,
    Coins(i64),
    Map { scale: f64, of: Entity },
}

fn read(text: impl AsRef<[u8]>) -> Result<Scene, SceneError> {
    Scene::from_toml(text, &schema().component::<Chest>())
}

#[test]
fn a_file_gives_what_it_says_and_keeps_its_labels_in_every_form() {
    for scene in in_every_form(read(CASTLE).unwrap(), &schema().component::<Chest>()) {
        let mut world = crowded();
        let merged = world.merge(&scene);
        assert_is_a_castle(&world, merged.labelled("castle").unwrap());
        let [first, squire, second] = merged.entities()[4..] else { panic!("seven") };
        assert_eq!(merged.labelled("squire"), Some(squire));
        assert_eq!(world.get(first), Some(&Position { x: 1.0, y: 0.0 }));
        assert_eq!(world.get(second), Some(&Opens(Entity::DANGLING)));
        assert_eq!(world.get(squire), Some(&Health(100)));
        assert_eq!(world.get::<Chest>(squire).unwrap().note, "Für dich,\nmein Held");
    }
}

#[test]
fn a_file_reads_alike_however_it_is_saved() {
    let windows = format!("\u{feff}{}", CASTLE.replace('\n', "\r\n"));
    let utf_16 = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect();
    let clean = bytes_of(&read(CASTLE).unwrap());
    for file in [utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes), windows.clone().into_bytes()] {
        assert_eq!(bytes_of(&read(file).unwrap()), clean);
    }
    let latin_1 = read(b"[a]\n# F\xfcr dich\n").unwrap_err().to_string();
    assert_eq!(latin_1, "line 2: a character is in an unknown encoding; save the file as UTF-8");
    assert!(read("# Nothing yet.").unwrap().is_empty());
}

#[test]
fn each_mistake_is_given_with_its_line_and_its_cause() {
    let deep = format!("[a]\nHealth = {}", "[".repeat(100_000));
    for (text, expected_line, expected) in [
        ("[a]\nHealth = 1\nKnight {}", 3, "it is not valid TOML"),
        ("[a]\n\nPosition = { x = 1\n", 3, "it is not valid TOML"),
        (&deep, 2, "it is not valid TOML"),
        (" \n", 1, "the file is empty"),
        ("[a]\nparent\u{a0}= 'a'", 2, "replace U+00A0"),
        ("[a]\nparent = “a”", 2, "replace U+201C"),
        ("Health = 1", 1, "`Health` is in no entity"),
        ("[a]\n\nPostion = {}", 3, "unknown component `Postion`; the nearest is `Position`"),
        ("[a]\nhealth = 1", 2, "the nearest is `Health`"),
        ("[a]\nParent = 'a'", 2, "the nearest is `parent`"),
        ("[a.Position]\nx = 1\nz = 2", 3, "`Position`: the field `z` is not in the type"),
        ("[a.Position]\nx = 1\ny = 'far'", 3, "`Position`: in `y`, invalid type: text"),
        ("[a]\nPosition = { y = 1 }", 2, "missing field `x`"),
        ("[a]\nHealth = -1", 2, "-1 does not fit in `u32`"),
        ("[a]\nHealth = 1.5", 2, "1.5 does not fit in `u32`"),
        ("[a]\nPosition = { x = 1e999 }", 2, "the number is too large"),
        ("[a.Chest]\nitems = [\n'Rope',\n'Rop',\n]", 4, "in `items[1]`, unknown variant `Rop`"),
        ("[door]\n[b]\nOpens = 'dor'", 3, "unknown label `dor`; the nearest is `door`"),
        ("[a]\nOpens = { index = 0, generation = 1 }", 2, "expected the label of an entity"),
        ("[a]\nparent = 'b'", 2, "unknown label `b`"),
        ("[a]\nparent = 3", 2, "expected the label of an entity in quotes"),
        ("[a]\nOwes = { b = 1 }", 2, "unknown label `b`"),
        ("[a]\n[b]\n[a]", 3, "the label `a` is repeated"),
        ("[a]\nHealth = 1\nHealth = 2", 3, "`Health` is repeated"),
        ("['']", 1, "a label cannot be empty"),
        ("[c]\nparent = 'a'\n[a]\nparent = 'b'\n[b]\nparent = 'a'", 6, "the parents form a cycle"),
        ("[a]\nparent = 'a'", 2, "`a` would be its own ancestor"),
        ("[a]\n'throng::ChildOf' = 'a'", 2, "is written as `parent"),
        ("[a]\nFollows = 'b'\n[b]\nFollows = 'a'", 4, "`Follows` forms a cycle"),
        ("[a]\n[b]\n[c]\nFollows = ['a',\n'b']", 5, "`Follows` has a second target"),
        ("[a]\nLikes = ['a', 'a']", 2, "has one target twice"),
        ("[a]\nOwes = ['a']", 2, "give a pair its data as `Owes = { label = data }`"),
        ("[a]\nsources = { Likes = ['a'] }", 2, "`a` has no `Likes` to this entity"),
        ("[a]\nKnight = true", 2, "write `{}`"),
        ("[a]\nBody = 3", 2, "takes no value"),
        ("[a]\ndisabled = ['Health']", 2, "the entity does not list it"),
        ("[a]\nKnight = {}\ndisabled = 'Knight'", 3, "not `enableable`"),
        ("[versions]\nHealth = 2\n[a]\nHealth = 1", 4, "version 2 of `Health`, which is newer"),
        ("[versions]\nHealth = 'new'", 2, "version numbers"),
        ("[versions]\nHelth = 1\n[a]\nHealth = 1", 2, "the nearest is `Health`"),
    ] {
        let Err(SceneError::Text { line, cause, .. }) = read(text) else {
            panic!("{text} is read")
        };
        assert!(
            line == expected_line && cause.contains(expected),
            "line {line}: {cause}; wanted {expected}"
        );
    }
}

#[test]
fn values_of_every_form_survive_being_written() {
    let chest = |of| Chest {
        note: "\"quoted\"\r\n'''\t\0".into(),
        items: vec![
            None,
            Some(Item::Rope),
            Some(Item::Coins(i64::MIN)),
            Some(Item::Map { scale: 1e300, of }),
        ],
        counts: [(-1, u128::MAX)].into(),
        cells: [((1, 2), 'é')].into(),
        spare: Some(BTreeMap::new()),
        weights: vec![0.1, -0.0, f32::INFINITY, f32::MAX, 7.038531e-26],
        twice: Some(Some(1)),
        handle: Handle { index: 0, generation: 1 },
    };
    let (mut world, mut other) = (World::new(), crowded());
    let owner = world.spawn(());
    world.insert(owner, chest(owner)).unwrap();
    let text = world.scene([owner]).unwrap().to_toml().unwrap();
    let copy = other.merge(&read(&text).unwrap()).entities()[0];
    assert_eq!(other.get(copy), Some(&chest(copy)));
    assert_eq!(read(&text).unwrap().to_toml().unwrap(), text);

    world.get_mut::<Chest>(owner).unwrap().twice = Some(None);
    let refusal = world.scene([owner]).unwrap().to_toml().unwrap_err().to_string();
    assert!(refusal.contains("Chest") && refusal.contains("TOML has no form"), "{refusal}");
}

#[test]
fn an_older_file_is_renamed_and_migrated() {
    #[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
    #[component(version = 2)]
    struct Place([f32; 2]);
    let schema = Schema::new().component::<Place>().rename("Position", "Place").discard("Health");
    let schema = schema.migrate(1, |old: Position| Place([old.x, old.y]));
    let mut world = World::new();
    let old = world.spawn((Position { x: 0.1, y: 2.0 }, Disabled(Health(1))));
    let text = world.scene([old]).unwrap().to_toml().unwrap();
    let new = world.merge(&Scene::from_toml(text, &schema).unwrap()).entities()[0];
    assert_eq!((world.get(new), world.get::<Health>(new)), (Some(&Place([0.1, 2.0])), None));
}
