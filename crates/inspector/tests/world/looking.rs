//! Searching, reading and editing.

use egui_kittest::kittest::Queryable;
use throng::prelude::*;
use throng_inspector::Inspector;

use crate::desk::{Desk, WIDE};
use crate::village::{Bag, Health, Name, village, villager};

#[test]
fn looking_at_every_panel_changes_no_hash_in_a_wide_or_a_narrow_window() {
    let mut plain = village();
    let hashes = Vec::from_iter((0..60).map(|_| {
        plain.tick();
        plain.world().state_hash().unwrap()
    }));
    for size in [WIDE, [360.0, 700.0]] {
        let mut desk = Desk::new(village(), size, 0);
        desk.click("Systems");
        assert_eq!(desk.hash(), village().world().state_hash().unwrap());
        desk.click("Entities");
        desk.click("0v1  Ada");
        for (tab, tick) in ["Resources", "Archetypes", "Systems", "Commands", "Saves", "Entities"]
            .into_iter()
            .zip(1..)
        {
            desk.click(tab);
            desk.seek(10 * tick);
            assert_eq!(desk.hash(), hashes[10 * tick as usize - 1], "{tab}");
        }
        desk.expect(&format!("tick 60, state hash {:016x}", hashes[59]));
    }
}

#[test]
fn a_very_large_world_is_hashed_only_on_a_click() {
    let mut game = village();
    game.world_mut().spawn_batch((0..300_000).map(|_| Health { now: 1, armour: 0.0 }));
    let mut desk = Desk::new(game, WIDE, 0);
    assert_eq!(desk.0.state().1.shown_hash(), None);
    desk.click("Show the state hash");
    assert_eq!(desk.0.state().1.shown_hash(), Some((0, desk.hash())));
}

#[test]
fn the_buttons_of_the_timeline_wrap_whole_on_a_phone() {
    let desk = Desk::new(village(), [360.0, 700.0], 0);
    let [first, last] = ["Play", "Forget ahead"].map(|label| desk.0.get_by_label(label).rect());
    assert_eq!(last.height(), first.height());
    assert!(last.right() <= 360.0, "{last}");
}

#[test]
fn a_search_goes_by_components_ids_and_values() {
    let mut desk = Desk::new(village(), WIDE, 0);
    for (search, result) in [
        ("heal", "3 entities"),
        ("Health, !bag, !Ghost", "2 entities"),
        ("2v1", "1 entity\n2v1  Cy"),
        ("health.now<=50", "2 entities"),
        ("Health.now > 20, Name != Ada", "1 entity\n1v1  Bo"),
        ("Health.armour == 0.1", "3 entities"),
        ("Name ~ \"D\"", "1 entity\n0v1  Ada"),
        ("Bag.coins[1] = 2", "1 entity\n0v1  Ada"),
        ("ChildOf = 1v1", "1 entity\n2v1  Cy"),
        ("Mana", "No entity has a component with `Mana` in its name."),
        ("Mana.now < 3", "`Mana.now` begins with no component's name."),
        ("Health.nwo < 3", "there is no field \"nwo\""),
        ("Health.now < few", "`few` is not a number."),
    ] {
        desk.enter("Search", search);
        desk.expect(result);
    }
}

#[test]
fn a_search_by_value_finds_the_last_of_a_large_crowd() {
    let mut app = village();
    app.world_mut()
        .spawn_batch((0..30_000).map(|it| Health { now: 1 + u8::from(it == 29_999), armour: 0.0 }));
    let mut desk = Desk::new(app, WIDE, 0);
    desk.expect("30,003 entities");
    desk.enter("Search", "Health.now = 2");
    desk.expect("1 entity\n30002v1");
}

#[test]
fn a_value_is_edited_and_a_wrong_one_is_refused() {
    let mut desk = Desk::new(village(), WIDE, 3);
    let ada = villager(desk.game().world(), "Ada");
    desk.click("0v1  Ada");
    desk.enter("now", "42");
    desk.enter("Name", "17");
    desk.enter("1", "18446744073709551615");
    let world = desk.game().world();
    assert_eq!(
        (world.get::<Health>(ada).unwrap().now, &*world.get::<Name>(ada).unwrap().0),
        (42, "17")
    );
    assert_eq!(world.get::<Bag>(ada).unwrap().coins, [1, u64::MAX]);

    let hash = desk.hash();
    desk.enter("now", "300");
    desk.expect("300 does not fit in `u8`");
    assert_eq!(desk.hash(), hash);
}

#[test]
fn links_lead_along_relations_and_back() {
    let mut desk = Desk::new(village(), WIDE, 0);
    desk.enter("Search", "Bag");
    desk.click("0v1  Ada");
    desk.expect("Likes: targets (1)");
    desk.click("1v1  Bo");
    desk.expect("Likes: sources (1)");
    desk.click("2v1  Cy");
    desk.expect("Entity 2v1");
    desk.click("‹ 1v1");
    desk.expect("Children (1)");
}

#[test]
fn archetypes_systems_and_commands_are_listed() {
    let mut desk = Desk::new(village(), WIDE, 50);
    desk.click("Commands");
    desk.expect("Tick 50 applied 3 commands");
    desk.expect("3 × Insert Cursed");
    desk.expect("by curse at crates/inspector/tests/world/village.rs");
    desk.click("Systems");
    desk.click("heal");
    desk.expect("It runs in stage 2");
    desk.expect("after\npoison\nfor Health");
    desk.click("Archetypes");
    desk.expect("3 archetypes in 3 chunks");
    desk.click("Bag, Cursed, Health, Name");
    desk.expect("1 entity\n0v1  Ada");
}

#[test]
fn an_inspector_can_be_an_engines_resource() {
    #[derive(Resource)]
    struct Tool(Inspector);
    let mut world = World::new();
    world.insert_resource(Tool(Inspector::new(30)));
    assert!(!world.resource::<Tool>().0.is_paused());
}

#[test]
fn a_game_that_runs_its_own_ticks_can_be_edited_and_is_told_what_a_trace_needs() {
    let mut desk = Desk::showing(village(), WIDE, |app, _| _ = app.tick());
    desk.click("1v1  Bo");
    desk.click("More for Health.armour of 1v1");
    desk.click("Find its last change");
    desk.expect("only if it calls `Inspector::advance`");
    desk.enter("armour", "4");
    let world = desk.game().world();
    assert_eq!(world.get::<Health>(villager(world, "Bo")).unwrap().armour, 4.0);
}

#[test]
fn json_adds_an_item_and_follows_the_value_until_it_is_typed_in() {
    let mut desk = Desk::new(village(), WIDE, 0);
    desk.click("0v1  Ada");
    desk.click("More for Bag.coins of 0v1");
    desk.click("Edit as JSON");
    desk.enter("0", "8");
    desk.expect("[\n  8,\n  2\n]");
    desk.enter("Bag.coins of 0v1 as JSON", "[3, 4, 5]");
    desk.click("Apply");
    let world = desk.game().world();
    assert_eq!(world.get::<Bag>(villager(world, "Ada")).unwrap().coins, [3, 4, 5]);
}
