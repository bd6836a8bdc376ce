//! A save loads whole when its types have changed size, so that its chunks no longer fit.

use serde::{Deserialize, Serialize};
use throng::Schema;
use throng::prelude::*;

use crate::game::{Greatest, Number, Switch, Team, Wide, schema};
use crate::support::{check_refused, hash, loaded, saved};

#[derive(Component, Clone, Hash, Serialize, Deserialize)]
struct Load(u8);

#[derive(Component)]
#[component(version = 2)]
struct Burdened;

/// Loads a world in which most entities carry something, and checks all that did not change.
#[track_caller]
fn check_survives<Old: Component>(
    carried: fn(u8) -> Old,
    schema: Schema,
    is_right: fn(&World, Entity, u8) -> bool,
) {
    let mut world = World::new();
    let root = world.spawn(());
    let mut entities = Vec::new();
    for number in 0..420 {
        let team = Shared(Team((number / 400).to_string()));
        let entity = world.spawn((Number(number), Switch(0), team, ChildOf(root)));
        if number % 4 > 0 {
            world.insert(entity, carried(number as u8)).unwrap();
        }
        world.set_enabled::<Switch>(entity, number % 3 > 0).unwrap();
        entities.push((entity, number));
    }
    entities.drain(10..20).for_each(|(entity, _)| world.despawn(entity).unwrap());

    let mut other = loaded(&saved(&world), &schema);
    assert_eq!(other.len(), world.len());
    assert!(other.children(root).eq(world.children(root)));
    for (entity, number) in entities {
        assert_eq!(other.get(entity), Some(&Number(number)));
        assert_eq!(other.is_enabled::<Switch>(entity), number % 3 > 0);
        assert_eq!(other.get_shared::<Team>(entity), world.get_shared(entity));
        assert!(number % 4 == 0 || is_right(&other, entity, number as u8), "{entity}");
    }
    assert_eq!(other.spawn(()), world.spawn(()));
    other.despawn(root).unwrap();
    other.check_invariants();
    assert_eq!(hash(&loaded(&saved(&other), &schema)), hash(&other));
}

#[test]
fn a_component_can_become_much_wider() {
    check_survives(Load, schema().rename("Load", "Wide"), |world, entity, byte| {
        world.get::<Wide>(entity).unwrap().0 == [byte; _]
    });
}

#[test]
fn a_component_can_become_much_narrower() {
    let schema = schema().component::<Load>().rename("Wide", "Load");
    check_survives(Wide::from, schema, |world, entity, byte| {
        world.get::<Load>(entity).unwrap().0 == byte
    });
}

#[test]
fn a_component_can_lose_its_fields_so_that_tables_merge() {
    let schema = schema().component::<Burdened>().rename("Load", "Burdened");
    check_survives(Load, schema.migrate(1, |_: u8| Burdened), |world, entity, _| {
        world.has::<Burdened>(entity)
    });
}

#[test]
fn a_tag_can_gain_fields_so_that_a_table_splits() {
    let schema = schema().component::<Load>().rename("Burdened", "Load");
    check_survives(
        |_| Burdened,
        schema.migrate(2, |()| Load(5)),
        |world, entity, _| world.get::<Load>(entity).unwrap().0 == 5,
    );
}

#[test]
fn a_component_can_be_dropped_so_that_groups_merge() {
    check_survives(Load, schema().discard("Load"), |world, entity, _| !world.has::<Load>(entity));
}

#[test]
fn chunks_that_merge_lose_their_summaries_and_hide_no_change() {
    fn count(changed: Query<&Number, Changed<Number>>, mut total: ResMut<usize>) {
        *total = changed.iter().map(|it| it.0 as usize).sum();
    }
    for changed in 0..2 {
        let mut world = World::new();
        world.insert_resource(0usize);
        let summary = PerChunk::<Greatest>::new();
        let pair = [world.spawn((Number(1), summary)), world.spawn((Number(2), summary, Load(0)))];
        world.query_mut::<&mut PerChunk<Greatest>>().for_each_chunk(|it| *it = Some(Greatest(1)));
        let mut schedule = Schedule::new().add(count);
        schedule.tick(&mut world);
        world.get_mut::<Number>(pair[changed]).unwrap().0 = 7;

        let mut world = loaded(&saved(&world), &schema().discard("Load"));
        assert_eq!(world.query::<&PerChunk<Greatest>>().get(pair[0]), Ok(None));
        Schedule::new().add(count).tick(&mut world);
        assert_eq!(*world.resource::<usize>(), 7);
    }
}

#[test]
fn rows_that_have_grown_count_against_the_memory_limit() {
    let mut world = World::new();
    world.spawn_batch((0..200).map(Load));
    let schema = schema().rename("Load", "Wide").memory_limit(1 << 20);
    check_refused(&saved(&world)[..], &schema, "limit of 1048576 bytes");
}
