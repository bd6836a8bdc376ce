//! Playbacks of long series of commands, whose rows are copied on several threads.

use throng::prelude::*;

use crate::support::{CHUNK, Number, Other, PAGE, Switch, numbered, on_threads};

const COUNT: u32 = 2 * PAGE + CHUNK + 1;

/// Moves the chosen entities to another table, and checks that all keep their values and bits.
fn move_and_hash(is_chosen: fn(u32) -> bool) -> u64 {
    let is_on = |number: u32| number.is_multiple_of(3);
    let mut world = World::new();
    let entities = world.spawn_batch((0..COUNT).map(|it| (Number(it), Disabled(Switch(!it)))));
    let mut commands = CommandBuffer::new();
    for (&entity, number) in entities.iter().zip(0..) {
        world.set_enabled::<Switch>(entity, is_on(number)).unwrap();
        if is_chosen(number) {
            commands.insert(entity, Other(number + 1));
        }
    }
    commands.apply(&mut world);

    world.check_invariants();
    for (&entity, number) in entities.iter().zip(0..) {
        assert_eq!(world.get(entity), Some(&Number(number)));
        assert_eq!(world.get(entity), Some(&Switch(!number)));
        assert_eq!(world.get(entity), is_chosen(number).then_some(&Other(number + 1)));
        assert_eq!(world.is_enabled::<Switch>(entity), is_on(number));
    }
    world.state_hash().unwrap()
}

#[test]
fn rows_arrive_whole_and_in_the_same_places_on_any_number_of_threads() {
    let choices: [fn(u32) -> bool; 3] = [|_| true, |it| it % 7 == 0, |it| it % 1000 > 300];
    for is_chosen in choices {
        let [one, three] = [1, 3].map(|threads| on_threads(threads, || move_and_hash(is_chosen)));
        assert_eq!(one, three);
    }
}

#[test]
fn spawns_take_the_rows_that_despawns_leave() {
    let (mut world, entities) = numbered(PAGE);
    let mut commands = CommandBuffer::new();
    for number in (0..PAGE).step_by(5) {
        commands.spawn(Number(number));
        commands.despawn(entities[number as usize]);
    }
    commands.apply(&mut world);

    world.check_invariants();
    assert!(world.query::<&Number>().iter().map(|number| number.0).eq(0..PAGE));
}

#[test]
fn a_series_skips_its_dead_and_folds_its_repeated_targets() {
    let (mut world, entities) = numbered(6);
    world.despawn(entities[2]).unwrap();
    world.insert(entities[4], Other(0)).unwrap();
    let mut commands = CommandBuffer::new();
    for (target, value) in [0, 1, 2, 3, 1, 4, 5].into_iter().zip(10..) {
        commands.insert(entities[target], Other(value));
    }
    let report = commands.apply(&mut world);

    assert_eq!((report.applied(), report.skipped().len()), (6, 1));
    let values = entities.iter().map(|&entity| world.get::<Other>(entity).map(|it| it.0));
    assert_eq!(Vec::from_iter(values), [Some(10), Some(14), None, Some(13), Some(15), Some(16)]);
}
