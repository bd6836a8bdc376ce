//! Change versions: never missed, and not spread without need.

use throng::prelude::*;

use crate::support::*;

/// Of three chunks of `(Number, Switch)`, which rows does `Changed<T>` report after `act`?
#[track_caller]
fn check<T: Component>(expected: &[usize], act: impl FnOnce(&mut World, &[Entity])) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..3 * CHUNK).map(|it| (Number(it), Switch(it))));
    let mut changed = QueryState::<Entity, Changed<T>>::new();
    assert_eq!(changed.query(&world).count(), entities.len());

    act(&mut world, &entities);
    let query = changed.query(&world);
    let reported: Vec<_> = (0..entities.len()).filter(|&it| query.contains(entities[it])).collect();
    assert_eq!(reported, expected);
    assert!(query.iter().eq(expected.iter().map(|&it| entities[it])));
    assert!(changed.query(&world).is_empty());
}

const MIDDLE: usize = CHUNK as usize + 5;

fn deferred(
    record: impl FnOnce(&mut CommandBuffer, &[Entity]),
) -> impl FnOnce(&mut World, &[Entity]) {
    |world, entities| {
        let mut commands = CommandBuffer::new();
        record(&mut commands, entities);
        commands.apply(world);
    }
}

#[test]
fn every_pass_that_writes_is_seen() {
    let all = Vec::from_iter(0..3 * CHUNK as usize);
    check::<Number>(&all, |world, _| world.query_mut::<&mut Number>().for_each(|it| it.0 += 1));
    check::<Number>(&all, |world, _| world.query_mut::<&mut Number>().par_for_each(|it| it.0 += 1));
    check::<Number>(&all, |world, _| {
        world.query_mut::<&mut Number>().for_each_chunk(|it| it[0].0 += 1)
    });
    check::<Number>(&all, |world, _| {
        world.query_mut::<Option<&mut Number>>().into_iter().for_each(|it| it.unwrap().0 += 1)
    });
    check::<Number>(&all, |world, _| _ = world.all::<()>().insert(Number(0)));
    check::<Switch>(&all, |world, _| world.all::<()>().set_enabled::<Switch>(false));
    check::<Switch>(
        &all,
        deferred(|commands, _| commands.all::<()>().set_enabled::<Switch>(false)),
    );
}

#[test]
fn a_write_to_one_entity_marks_only_that_entity() {
    check::<Number>(&[MIDDLE], |world, all| world.get_mut::<Number>(all[MIDDLE]).unwrap().0 += 1);
    check::<Number>(&[MIDDLE], |world, all| {
        world.query_mut::<&mut Number>().get_mut(all[MIDDLE]).unwrap().0 += 1
    });
    check::<Number>(&[MIDDLE], |world, all| world.insert(all[MIDDLE], Number(0)).unwrap());
    check::<Number>(&[MIDDLE], deferred(|commands, all| commands.insert(all[MIDDLE], Number(0))));
    check::<Switch>(&[MIDDLE], |world, all| {
        world.set_enabled::<Switch>(all[MIDDLE], false).unwrap()
    });
    check::<Switch>(
        &[MIDDLE],
        deferred(|commands, all| commands.set_enabled::<Switch>(all[MIDDLE], false)),
    );
}

#[test]
fn the_lazy_terms_mark_only_what_they_really_write() {
    let is_middle = |number: u32| number as usize == MIDDLE;
    check::<Number>(&[MIDDLE], |world, _| {
        world
            .query_mut::<Mut<Number>>()
            .into_iter()
            .filter(|it| is_middle(it.0))
            .for_each(|mut it| it.0 = 0);
    });
    check::<Number>(&[2 * CHUNK as usize], |world, _| {
        world.query_mut::<Mut<Number>>().par_for_each_chunk(|mut all| {
            if all[0].0 == 2 * CHUNK {
                all[0].0 = 0;
            }
        });
    });
    check::<Switch>(&[MIDDLE], |world, _| {
        world.query_mut::<Toggle<Switch>>().par_for_each(|mut it| it.set_enabled(!is_middle(it.0)));
    });
}

#[test]
fn reading_and_writing_other_components_mark_nothing() {
    check::<Number>(&[], |world, all| {
        world
            .query_mut::<(&Number, &mut Switch)>()
            .for_each(|(number, switch)| switch.0 = number.0);
        assert!(world.query_mut::<&mut Number>().get(all[0]).is_ok());
    });
}

#[test]
fn a_changed_row_is_seen_after_it_moves_into_a_clean_chunk() {
    let moves: [fn(&mut World, &[Entity]); 2] = [
        |world, all| world.despawn(all[0]).unwrap(),
        |world, all| world.insert(all[all.len() - 1], Tag).unwrap(),
    ];
    for act in moves {
        let (mut world, entities) = numbered(CHUNK + 1);
        world.spawn((Number(0), Tag));
        let mut changed = QueryState::<Entity, Changed<Number>>::new();
        _ = changed.query(&world);
        let last = entities[CHUNK as usize];
        world.get_mut::<Number>(last).unwrap().0 = 0;
        act(&mut world, &entities);
        assert!(changed.query(&world).contains(last));
    }
}

#[test]
fn a_query_does_not_report_its_own_writes_to_itself_but_does_to_others() {
    let (mut world, _) = numbered(1);
    let mut writer = QueryState::<&mut Number, Changed<Number>>::new();
    let mut reader = QueryState::<&Number, Changed<Number>>::new();
    _ = reader.query(&world);
    writer.query_mut(&mut world).for_each(|it| it.0 += 1);
    assert_eq!((writer.query_mut(&mut world).count(), reader.query(&world).count()), (0, 1));
}
