//! Enable bits.

use throng::prelude::*;

use crate::support::*;

fn switches(count: u32, is_on: impl Fn(u32) -> bool + Sync) -> World {
    let mut world = World::new();
    world.spawn_batch((0..count).map(|it| (Number(it), Switch(it))));
    world.query_mut::<Toggle<Switch>>().par_for_each(|mut it| it.set_enabled(is_on(it.0)));
    world
}

#[test]
fn a_chunk_pass_gets_full_chunks_whole_skips_empty_ones_and_splits_the_rest() {
    let world = switches(3 * CHUNK, |it| {
        it < CHUNK || (2 * CHUNK + 63..2 * CHUNK + 65).contains(&it) || it == 3 * CHUNK - 1
    });
    let mut runs = Vec::new();
    world.query::<&Switch>().for_each_chunk(|run| runs.push((run[0].0, run.len())));
    assert_eq!(runs, [(0, 256), (2 * CHUNK + 63, 2), (3 * CHUNK - 1, 1)]);
}

#[test]
fn a_disabled_component_counts_as_absent_but_keeps_its_value() {
    let mut world = switches(2, |it| it == 0);
    world.spawn(Number(2));
    let numbers =
        |query: &mut dyn Iterator<Item = &Number>| query.map(|it| it.0).collect::<Vec<_>>();
    assert_eq!(numbers(&mut world.query_filtered::<&Number, With<Switch>>().iter()), [0]);
    assert_eq!(numbers(&mut world.query_filtered::<&Number, Without<Switch>>().iter()), [1, 2]);
    assert!(world.query::<Option<&Switch>>().iter().eq([Some(&Switch(0)), None, None]));
    assert!(world.query::<AnyState<Switch>>().iter().eq([(&Switch(0), true), (&Switch(1), false)]));
}

#[test]
fn toggling_moves_nothing_and_does_not_change_what_the_pass_visits() {
    let mut world = switches(1000, |it| it % 2 == 0);
    let order: Vec<_> = world.query::<Entity>().iter().collect();
    let mut visited = Reduction::new(0);
    on_threads(3, || {
        let mut disabled = world.query_filtered_mut::<Toggle<Switch>, Without<Switch>>();
        disabled.par_for_each_chunk_with(&mut visited, |visited, toggles| {
            *visited += toggles.len();
            toggles.for_each(|mut it| it.set_enabled(true));
        });
    });
    assert_eq!((visited.finish(|a, b| a + b), world.query::<&Switch>().count()), (500, 1000));
    assert!(world.query::<Entity>().iter().eq(order));
}

#[test]
fn inserting_sets_the_bit_and_switching_needs_the_component() {
    let mut world = World::new();
    let entity = world.spawn(Tag);
    assert!(matches!(
        world.set_enabled::<Switch>(entity, true),
        Err(EntityError::MissingComponent(..))
    ));
    world.insert(entity, Disabled(Switch(1))).unwrap();
    assert!(world.has::<Switch>(entity) && !world.is_enabled::<Switch>(entity));
    world.insert(entity, Switch(2)).unwrap();
    assert!(world.is_enabled::<Switch>(entity));
}
