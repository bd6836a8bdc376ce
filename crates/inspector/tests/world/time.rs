//! Going back, replaying, and finding the last change.

use std::time::Duration;

use throng::prelude::*;
use throng_inspector::Inspector;
use throng_inspector::egui::Key;

use crate::desk::{Desk, WIDE};
use crate::village::{Health, Weather, village, villager};

fn rain(amount: u32) -> impl Fn(&mut App) {
    move |app| app.world_mut().resource_mut::<Weather>().rain += amount
}

fn hash_at(inspector: &mut Inspector, app: &mut App, tick: u64) -> u64 {
    inspector.seek(app, tick);
    while inspector.is_busy() {
        inspector.advance(app, Duration::ZERO);
    }
    assert_eq!(app.world().current_tick(), tick);
    app.world().state_hash().unwrap()
}

#[test]
fn every_tick_comes_back_with_its_inputs_and_edits() {
    let (mut inspector, mut app, mut plain) = (Inspector::new(30), village(), village());
    let mut hashes = Vec::new();
    for tick in 0..=100 {
        // At the start, on a checkpoint, and between two.
        if [0, 30, 45].contains(&tick) {
            inspector.edit(&mut app, rain(1000));
            rain(1000)(&mut plain);
        }
        hashes.push(plain.world().state_hash().unwrap());
        inspector.seek(&app, u64::from(tick) + 1);
        while inspector.is_busy() {
            inspector.advance_with(&mut app, Duration::ZERO, || rain(tick));
        }
        rain(tick)(&mut plain);
        plain.tick();
    }
    for tick in [100, 0, 100, 59, 60, 61, 29, 95, 30, 45, 44, 90, 1, 31] {
        assert_eq!(hash_at(&mut inspector, &mut app, tick), hashes[tick as usize], "tick {tick}");
    }
}

#[test]
fn an_edit_in_the_past_replaces_the_future() {
    let (mut inspector, mut app, mut plain) = (Inspector::new(30), village(), village());
    hash_at(&mut inspector, &mut app, 50);
    inspector.edit(&mut app, rain(5));
    [100, 20].into_iter().for_each(|tick| _ = hash_at(&mut inspector, &mut app, tick));
    inspector.edit(&mut app, rain(7));
    for tick in 0..100 {
        rain(if tick == 20 { 7 } else { 0 })(&mut plain);
        plain.tick();
    }
    assert_eq!(hash_at(&mut inspector, &mut app, 100), plain.world().state_hash().unwrap());
}

#[test]
fn the_present_survives_a_visit_to_the_past_even_with_changes_that_were_not_recorded() {
    let (mut inspector, mut app) = (Inspector::new(30), village());
    hash_at(&mut inspector, &mut app, 40);
    rain(9)(&mut app);
    let present = hash_at(&mut inspector, &mut app, 45);
    hash_at(&mut inspector, &mut app, 3);
    assert_eq!(hash_at(&mut inspector, &mut app, 45), present);
    hash_at(&mut inspector, &mut app, 3);
    hash_at(&mut inspector, &mut app, 200);
    assert_eq!(app.world().resource::<Weather>().rain, 9);
}

#[test]
fn it_plays_at_the_games_rate_and_not_in_a_pause() {
    let (mut inspector, mut app) = (Inspector::new(50), village());
    let mut ticks_after_a_second = |inspector: &mut Inspector| {
        (0..101).for_each(|_| inspector.advance(&mut app, Duration::from_millis(10)));
        inspector.seek(&app, app.world().current_tick());
        app.world().current_tick()
    };
    assert_eq!([(); 2].map(|()| ticks_after_a_second(&mut inspector)), [50, 50]);
}

#[test]
fn the_buttons_and_the_keys_step_and_forget() {
    let mut desk = Desk::new(village(), WIDE, 10);
    let (game, inspector) = desk.0.state_mut();
    inspector.edit(game, rain(1));
    desk.click("Step");
    desk.click("Back");
    desk.press(Key::ArrowLeft);
    desk.expect("tick 9, state hash");
    desk.click("Forget ahead");
    desk.seek(20);
    assert_eq!(desk.game().world().resource::<Weather>().rain, 0);
    desk.click("Rewind");
    desk.expect("tick 0, state hash");
}

#[track_caller]
fn check_trace(desk: &mut Desk<App>, value: &str, finding: &str) {
    let before = (desk.game().world().current_tick(), desk.hash());
    desk.click(&format!("More for {value}"));
    desk.click("Find its last change");
    desk.expect(&format!("{value} {finding}"));
    assert_eq!((desk.game().world().current_tick(), desk.hash()), before);
}

#[test]
fn a_trace_names_the_tick_and_the_cause_of_the_last_change() {
    let mut desk = Desk::new(village(), WIDE, 130);
    desk.click("1v1  Bo");
    check_trace(
        &mut desk,
        "Health.now of 1v1",
        "went from 52 to 51 in tick 40, by the system `poison`.",
    );
    check_trace(&mut desk, "Health.armour of 1v1", "has not changed since tick 0");
    check_trace(
        &mut desk,
        "Cursed of 1v1",
        "went from nothing to 3 in tick 50, by the sync point; Insert Cursed by `curse`",
    );
    desk.click("Go there");
    desk.expect("tick 50, state hash");

    desk.seek(39);
    check_trace(
        &mut desk,
        "Health.now of 1v1",
        "went from 49 to 52 in tick 20, by the system `heal`.",
    );
    for tick in [30, 0] {
        desk.seek(tick);
        desk.enter("armour", "2.5");
        desk.seek(70);
        check_trace(
            &mut desk,
            "Health.armour of 1v1",
            &format!("went from 0.1 to 2.5 in tick {tick}, by an edit"),
        );
    }
}

#[test]
fn a_trace_says_when_a_change_was_not_recorded() {
    let mut desk = Desk::new(village(), WIDE, 35);
    let world = desk.0.state_mut().0.world_mut();
    world.get_mut::<Health>(villager(world, "Bo")).unwrap().armour = 9.0;
    desk.seek(70);
    desk.click("1v1  Bo");
    check_trace(&mut desk, "Health.armour of 1v1", "is different in a replay of ticks 30 to 60.");
}

#[test]
fn a_tick_that_panics_is_undone() {
    let mut desk = Desk::new(village(), WIDE, 44);
    desk.click("2v1  Cy");
    desk.enter("now", "0");
    let hash = desk.hash();
    desk.click("Step");
    desk.expect("Tick 45 panicked, and was undone: the dead cannot be poisoned");
    assert_eq!(desk.hash(), hash);
    desk.enter("now", "5");
    desk.seek(60);
    desk.expect("tick 60, state hash");
}

#[test]
fn a_world_that_cannot_be_copied_still_plays_and_says_why_it_has_no_past() {
    #[derive(Component, Hash)]
    struct Handle;
    #[derive(Component, Hash)]
    struct Socket(u8);

    let mut world = World::new();
    world.spawn((Handle, Socket(1)));
    let mut desk = Desk::new((world, Schedule::new()), WIDE, 5);
    desk.expect("The past is not kept");
    desk.click("Back");
    desk.expect("tick 5, state hash");
}

#[test]
fn entering_the_value_that_is_there_keeps_the_future() {
    let mut desk = Desk::new(village(), WIDE, 30);
    desk.click("1v1  Bo");
    desk.enter("now", "7");
    let hash = desk.hash();
    desk.seek(10);
    desk.enter("now", "49");
    desk.seek(30);
    assert_eq!(desk.hash(), hash);
}
