//! Chunk components, and what becomes of them when rows move.

use throng::prelude::*;

use crate::support::*;

#[derive(ChunkComponent)]
struct Summary(#[expect(dead_code, reason = "it is held for its drop")] Counted);

/// Which of three full chunks still have their value after `act`?
#[track_caller]
fn check(expected: &[bool], act: impl FnOnce(&mut World, &[Entity])) {
    let (ledger, mut world) = (Ledger::default(), World::new());
    let entities =
        world.spawn_batch((0..3 * CHUNK).map(|it| (Number(it), PerChunk::<Summary>::new())));
    world
        .query_mut::<&mut PerChunk<Summary>>()
        .for_each_chunk(|it| *it = Some(Summary(ledger.value())));

    act(&mut world, &entities);
    let mut are_set = Vec::new();
    world.query::<&PerChunk<Summary>>().for_each_chunk(|it| are_set.push(it.is_some()));
    assert_eq!(are_set, expected);
    let kept = ledger.drops().iter().filter(|&&drops| drops == 0).count();
    assert_eq!(kept, expected.iter().filter(|&&is_set| is_set).count());
    drop(world);
    ledger.assert_each_dropped_once();
}

#[test]
fn a_value_is_dropped_when_a_row_enters_or_leaves_its_chunk() {
    check(&[false, true, false], |world, all| world.despawn(all[0]).unwrap());
    check(&[true, true, false, false], |world, all| world.insert(all[all.len() - 1], Tag).unwrap());
    check(&[true, true, true, false], |world, _| {
        _ = world.spawn((Number(0), PerChunk::<Summary>::new()))
    });
    check(&[], |world, _| world.all::<()>().remove::<PerChunk<Summary>>());
}

#[test]
fn a_value_stays_while_its_rows_do() {
    check(&[true; 3], |world, all| world.insert(all[0], Number(9)).unwrap());
    check(&[true; 3], |world, _| _ = world.all::<()>().insert((Tag, Shared(Team(1)))));
}
