//! Systems and their readers across a save, a patch to the game, and a load.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{LoadError, SaveError, Schema};

use crate::keys::{Shown, counting_module, economy, new_game, shown_after, weather};
use crate::support::{check_panic, run};

counting_module!(climate, 0, 1);
counting_module!(trade, 1, 100);

#[derive(Event, Clone, Serialize, Deserialize)]
struct Coin;
#[derive(Event, Clone, Serialize, Deserialize)]
struct Bell;

fn schema() -> Schema {
    Schema::new().resource::<Shown>().event::<Coin>()
}

fn saved(world: &World) -> Vec<u8> {
    let mut save = Vec::new();
    world.save(&mut save).unwrap();
    save
}

fn loaded(save: &[u8], schema: Schema) -> World {
    let mut world = World::new();
    world.load(save, &schema).unwrap();
    world
}

fn save_after(mut schedule: Schedule) -> Vec<u8> {
    let mut world = new_game();
    run(&mut schedule, &mut world, 3);
    saved(&world)
}

#[track_caller]
fn check(old: Schedule, schema: Schema, new: Schedule, expected: [u32; 2]) {
    assert_eq!(shown_after(new, &mut loaded(&save_after(old), schema)), expected);
}

fn one() -> Schedule {
    Schedule::new().add(weather::update)
}

fn both() -> Schedule {
    one().add(economy::update)
}

#[test]
fn a_system_keeps_its_state_when_it_moves_or_its_namesakes_come_and_go() {
    let new = Schedule::new;
    check(one(), schema(), new().add(climate::update), [4, 0]);
    check(one(), schema(), new().add(economy::update).add(weather::update), [4, 100]);
    check(both(), schema(), new().add(economy::update).add(weather::update), [4, 400]);
    check(both(), schema(), new().add(economy::update), [3, 400]);
    check(both(), schema(), new().add(trade::update), [3, 100]);
}

#[test]
fn namesakes_keep_their_state_when_an_enclosing_module_is_renamed() {
    mod next {
        super::counting_module!(weather, 0, 1);
        super::counting_module!(economy, 1, 100);
    }
    let new = Schedule::new().add(next::economy::update).add(next::weather::update);
    check(both(), schema(), new, [4, 400]);
}

#[test]
fn state_that_could_be_either_of_two_systems_is_refused_until_the_schema_says_whose() {
    let new = || Schedule::new().add(trade::update).add(climate::update);
    let mut world = loaded(&save_after(both()), schema());
    check_panic(&["`update@keys::economy`", "`rename`"], || new().prepare(&mut world));
    let schema = schema()
        .rename("update@keys::weather", "update@patches::climate")
        .rename("update@keys::economy", "update@patches::trade");
    check(both(), schema, new(), [4, 400]);
}

#[test]
fn a_namesake_that_took_over_anothers_state_is_found_out_unless_the_schema_lists_both() {
    let (save, other) = (save_after(one()), || Schedule::new().add(economy::update));
    let mut world = loaded(&save, schema());
    other().prepare(&mut world);
    check_panic(&["weather::update`", "economy::update`"], || one().prepare(&mut world));

    let mut world = loaded(&save, schema().schedule(&one()));
    assert_eq!(shown_after(other(), &mut world), [3, 100]);
    assert_eq!(shown_after(one(), &mut world), [4, 100]);
}

#[test]
fn a_dropped_system_keeps_its_state_when_its_world_loads_an_earlier_save() {
    let mut world = new_game();
    one().tick(&mut world);
    world.load(&saved(&world)[..], &schema()).unwrap();
    assert_eq!(shown_after(Schedule::new().add(economy::update), &mut world), [1, 100]);
}

#[test]
fn a_whole_schedule_is_renamed_or_discarded() {
    let named = |name| both().named(name);
    check(named("old"), schema().rename("old.", "new."), named("new"), [4, 400]);
    check(named("old"), schema().rename("old.", ""), both(), [4, 400]);
    check(named("old"), schema().discard("old."), named("old"), [1, 100]);
    check(named("old"), schema().discard("old"), named("old"), [4, 400]);
}

#[test]
fn a_rename_onto_state_that_is_saved_too_is_refused() {
    let save = save_after(one().add(weather::update.named("a")).add(weather::update.named("b")));
    let error = World::new().load(&save[..], &schema().rename("a", "b")).unwrap_err();
    assert!(matches!(error, LoadError::SystemState { system, .. } if system == "b"));
}

#[test]
fn state_that_only_the_order_of_adding_tells_apart_is_not_saved() {
    let is_refused = |mut schedule: Schedule| {
        let mut world = new_game();
        schedule.tick(&mut world);
        matches!(world.fork().unwrap().save(Vec::new()), Err(SaveError::AmbiguousSystem(_)))
    };
    let counter = |step: u32| move |mut count: Local<u32>| *count += step;
    let new = Schedule::new;
    assert!(is_refused(new().add(|_: Local<u32>| {}).add(|_: Local<u32>| {})));
    assert!(is_refused(new().add(counter(1)).add(counter(2))));
    assert!(is_refused(one().add(weather::update.run_if(every(2)))));

    assert!(!is_refused(new().add(counter(1).named("ones")).add(counter(2).named("twos"))));
    assert!(!is_refused(new().add(|_: Local<u32>| {}).add(|_: Local<u8>| {})));
    assert!(!is_refused(new().add(|_: Commands| {}).add(|_: Commands| {})));
    assert!(!is_refused(one().add(weather::update)));
}

#[test]
fn a_local_of_another_type_is_a_load_error_where_the_system_is_known() {
    let save = save_after(one());
    let patched = || Schedule::new().add((|_: Local<bool>| {}).named("update"));
    let (mut prepared, mut schedule) = (World::new(), patched());
    schedule.prepare(&mut prepared);
    for (mut world, schema) in [(prepared, schema()), (World::new(), schema().schedule(&patched()))]
    {
        let hash = world.state_hash();
        let error = world.load(&save[..], &schema).unwrap_err();
        assert!(matches!(&error, LoadError::SystemState { system, .. } if system == "update"));
        assert!(error.to_string().contains("`Local<bool>`"), "{error}");
        assert_eq!(world.state_hash(), hash);
        world.load(&save[..], &schema.discard("update/local 1")).unwrap();
    }
}

#[test]
fn elsewhere_a_number_that_fits_is_taken_over_and_the_rest_is_refused_before_any_system_runs() {
    fn update(count: Local<u8>, mut shown: ResMut<Shown>) {
        shown.0[0] = u32::from(*count) + 1;
    }
    check(one(), schema(), Schedule::new().add(update), [4, 0]);

    let mut world = loaded(&save_after(Schedule::new().add(economy::update)), schema());
    let (hash, mut schedule) = (world.state_hash(), Schedule::new().add(update));
    check_panic(&["update`", "`Local<u8>`", "discard"], || _ = schedule.tick(&mut world));
    assert_eq!(world.state_hash(), hash);
}

fn mint(mut coins: EventWriter<Coin>) {
    coins.send(Coin);
}

/// Shows how many it has got, and how many it has missed.
fn collect(mut coins: EventReader<Coin>, mut shown: ResMut<Shown>) {
    shown.0 = [shown.0[0] + coins.read().count() as u32, coins.missed() as u32];
}

#[test]
fn a_renamed_reader_gets_no_event_again() {
    fn idle(_: Local<u8>) {}
    let reading = |name| Schedule::new().add(mint).add(collect.named(name));
    check(reading("old").add(idle), schema(), reading("new").add(idle), [4, 0]);
    // With nothing else in common it may be a new schedule, so it is told what it passed over.
    check(reading("old"), schema(), reading("new"), [4, 3]);

    let early = |name| Schedule::new().add(idle).add(collect.named(name)).add(mint);
    check(early("old"), schema(), early("new"), [3, 0]);
}

#[test]
fn a_new_reader_beside_the_old_one_gets_what_has_not_expired() {
    let old =
        || Schedule::new().add(mint).add((|mut it: EventReader<Coin>| it.clear()).named("old"));
    check(old(), schema(), old().add(collect), [3, 1]);
}

#[test]
fn a_reader_keeps_its_place_when_its_system_comes_to_read_another_type_first() {
    let patched = |_: EventReader<Bell>, coins: EventReader<Coin>, shown: ResMut<Shown>| {
        collect(coins, shown);
    };
    let new = Schedule::new().add(mint).add(patched.named("collect"));
    check(Schedule::new().add(mint).add(collect), schema(), new, [4, 0]);
}

#[test]
fn the_reader_of_a_system_that_is_gone_is_named_until_it_is_discarded() {
    let mut world = loaded(&save_after(Schedule::new().add(mint).add(collect)), schema());
    let mut schedule = Schedule::new().add(mint);
    run(&mut schedule, &mut world, 20);
    let stalled = schedule.tick(&mut world).stalled.clone();
    assert_eq!(
        Vec::from_iter(stalled.iter().map(|it| (&*it.reader, it.waiting))),
        [("collect", 19)]
    );
    assert!(world.discard_system_state("collect/Coin"));
    assert_eq!(schedule.tick(&mut world).stalled, []);
}

#[test]
fn an_empty_queue_needs_no_entry_in_the_schema_and_keeps_its_readers() {
    let (mut world, mut schedule) = (new_game(), Schedule::new().add(collect));
    world.outbox().send(Coin);
    let lacking = || Schema::new().resource::<Shown>();
    let error = World::new().load(&saved(&world)[..], &lacking()).unwrap_err();
    assert!(matches!(error, LoadError::UnknownType { kind: "event", .. }));

    run(&mut schedule, &mut world, 3);
    let twin = loaded(&saved(&world), lacking());
    let mut twin = loaded(&saved(&twin.fork().unwrap()), lacking());
    assert_eq!(twin.diff(&world), Ok(None));
    let snapshot = twin.snapshot().unwrap();
    for _ in 0..2 {
        twin.outbox().send(Coin);
        assert_eq!(shown_after(Schedule::new().add(collect), &mut twin), [2, 0]);
        twin.restore(&snapshot).unwrap();
        assert_eq!(twin.diff(&world), Ok(None));
    }
}

#[test]
fn a_listed_system_that_has_moved_to_another_schedule_is_refused_until_it_is_renamed() {
    let named = |name| one().named(name);
    let other = Schedule::new().named("old").add((|_: Local<u8>| {}).named("other"));
    for (old, saved_as) in [(one(), "update"), (named("old"), "old.update")] {
        let listed = || schema().schedule(&named("new")).schedule(&other);
        let save = save_after(old);
        let error = World::new().load(&save[..], &listed()).unwrap_err().to_string();
        assert!(error.contains(&format!(r#"rename("{saved_as}", "new.update")"#)), "{error}");
        let mut world = loaded(&save, listed().rename(saved_as, "new.update"));
        assert_eq!(shown_after(named("new"), &mut world), [4, 0]);
    }
    // Its own schedule is not listed, and may still want it.
    check(named("old"), schema().schedule(&named("new")), named("new"), [1, 0]);
}

#[test]
fn a_schedule_can_gain_a_name_or_lose_it() {
    check(both(), schema().rename(".", "game."), both().named("game"), [4, 400]);
    check(both().named("game"), schema().rename("game.", "."), both(), [4, 400]);
}

#[test]
fn a_number_is_not_taken_over_by_a_local_that_was_put_before_it() {
    let save = save_after(Schedule::new().add((|mut runs: Local<u32>| *runs += 1).named("count")));
    let mut new = Schedule::new().add((|_: Local<u8>, _: Local<u32>| {}).named("count"));
    check_panic(&["`count`", "Local<u8>"], || _ = new.tick(&mut loaded(&save, schema())));
}

#[test]
fn a_rollback_to_just_after_a_load_is_refused_if_its_number_cannot_be_taken_over() {
    let save = save_after(Schedule::new().add((|mut runs: Local<u32>| *runs += 1).named("count")));
    let mut new = Schedule::new().add((|_: Local<u8>, _: Local<u32>| {}).named("count"));
    let mut world = loaded(&save, schema());
    let snapshot = world.snapshot().unwrap();
    world.discard_system_state("count");
    new.tick(&mut world);
    let hash = world.state_hash();
    assert_eq!(world.restore(&snapshot), Err(throng::SnapshotError::SystemState("count")));
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn a_rollback_to_just_after_a_load_takes_a_widened_number_over_again() {
    let save = save_after(Schedule::new().add((|mut runs: Local<u8>| *runs += 1).named("count")));
    let count = |mut runs: Local<u32>, mut shown: ResMut<Shown>| {
        *runs += 1;
        shown.0[0] = *runs;
    };
    let (mut world, mut new) = (loaded(&save, schema()), Schedule::new().add(count.named("count")));
    let snapshot = world.snapshot().unwrap();
    run(&mut new, &mut world, 2);
    world.restore(&snapshot).unwrap();
    assert_eq!(shown_after(new, &mut world), [4, 0]);
}
