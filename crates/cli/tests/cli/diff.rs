//! `throng diff`.

use serde_json::{Value, json};
use throng::prelude::*;

use crate::duel::{Bag, Health, Item, Round, duel};
use crate::harness::Folder;

/// What it prints of a duel and one after `change`, which must differ.
#[track_caller]
fn differences(
    options: &str,
    change: impl FnOnce(&mut World, &mut Schedule, [Entity; 2]),
) -> String {
    let folder = Folder::new().with("a", duel(|_, _, _| {})).with("b", duel(change));
    let output = folder.command(&format!("diff a b {options}")).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(1), &b""[..]));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn saves_of_one_state_do_not_differ_whatever_was_rolled_back() {
    let rolled_back = duel(|world, schedule, [knight, _]| {
        let snapshot = world.snapshot().unwrap();
        schedule.tick(world);
        world.despawn(knight).unwrap();
        world.restore(&snapshot).unwrap();
    });
    let straight = duel(|_, _, _| {});
    assert_ne!(straight, rolled_back);
    assert_eq!(Folder::new().with("a", straight).with("b", rolled_back).stdout("diff a b"), "");
}

#[test]
fn it_names_the_entity_the_component_the_field_and_both_values() {
    let text = differences("", |world, _, [knight, squire]| {
        world.get_mut::<Health>(knight).unwrap().now = 29;
        let bag = world.get_mut::<Bag>(knight).unwrap();
        bag.items.insert("purse\n".into(), Item::Coins(vec![5, 2, 7]));
        bag.seen.remove(&2);
        world.set_enabled::<Health>(squire, true).unwrap();
        world.insert_resource(Round(4));
    });
    let expected = r#"entity 0v1 Bag.items["purse\n"].Coins[1]: 1 | 2
entity 0v1 Bag.items["purse\n"].Coins[2]: absent | 7
entity 0v1 Bag.seen: 2 | absent
entity 0v1 Health.now: 30 | 29
entity 1v1 Health (enabled): false | true
resource Round: 3 | 4
what systems will see as changed: "#;
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn it_finds_what_belongs_to_no_component() {
    let text = differences("", |world, schedule, [_, squire]| {
        world.despawn(squire).unwrap();
        schedule.tick(world);
    });
    for line in [
        "entity 0v1.children[0]: 1v1 | absent",
        "entity 1v1: {Health: {now: 9, rate: inf}, throng::ChildOf: {index: 0, generation: 1}} | absent",
        "events Round.events[1]: absent | -1",
        "/local 1: 1 | 2",
        "the tick: 1 | 2",
        "the ids of future entities: ",
        "the order of rows: ",
    ] {
        assert!(text.contains(line), "{text} lacks {line}");
    }
}

#[test]
fn json_has_an_object_for_each_difference() {
    let text = differences("--json", |world, _, [knight, _]| {
        world.get_mut::<Health>(knight).unwrap().rate = -0.0;
        world.remove_resource::<Round>();
    });
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let rate = json!({ "kind": "component", "entity": "0v1", "name": "Health", "field": "rate", "first": 0.1, "second": -0.0 });
    let round =
        json!({ "kind": "resource", "entity": null, "name": "Round", "field": "", "first": 3 });
    assert_eq!(lines[..2], [rate, round]);
}

#[test]
fn runs_of_a_scenario_differ_by_their_seed_and_not_by_their_threads() {
    let folder = Folder::new();
    for (file, options) in [("a", "--threads 1"), ("b", "--threads 3"), ("c", "--seed 2")] {
        folder.summary(&format!("school --agents 40 --ticks 30 --save {file} {options}"));
    }
    assert_eq!(folder.stdout("diff a b"), "");
    assert_eq!(folder.command("diff a c").output().unwrap().status.code(), Some(1));
}

#[test]
fn trouble_gives_status_2() {
    let old = include_bytes!("../../../throng/tests/saves/fixtures/version-1.save");
    let folder = Folder::new().with("a", duel(|_, _, _| {})).with("old", old);
    folder.check_refused("diff a gone", 2, "gone: cannot load");
    folder.check_refused("diff yard.map a", 2, "yard.map: cannot load: it is not a Throng save");
    folder.check_refused("diff a old", 2, "old: cannot load: the save has format 1");
}
