//! Query-wide changes.

use throng::prelude::*;

use crate::support::*;

/// How many of the entities' `Number`s does `change` copy to another address?
fn rows_copied(world: &mut World, change: impl FnOnce(&mut World)) -> usize {
    let addresses = |world: &World| {
        let mut rows: Vec<_> =
            world.query::<&Number>().iter().map(|it| (it.0, std::ptr::from_ref(it))).collect();
        rows.sort();
        rows
    };
    let before = addresses(world);
    change(world);
    world.check_invariants();
    addresses(world).iter().zip(&before).filter(|(after, before)| after != before).count()
}

#[test]
fn tags_and_shared_values_copy_at_most_one_partial_chunk_per_group() {
    // Past the first page, so that no page has to grow.
    let (mut world, _) = numbered(PAGE + 7);
    assert_eq!(rows_copied(&mut world, |world| _ = world.all::<()>().insert(Tag)), 7);
    assert_eq!(rows_copied(&mut world, |world| _ = world.all::<()>().insert(Shared(Team(1)))), 7);
    world.spawn_batch((0..CHUNK + 250).map(|it| (Number(2 * PAGE + it), Tag, Shared(Team(2)))));
    let merge = |world: &mut World| _ = world.all::<()>().sharing(&Team(1)).insert(Shared(Team(2)));
    assert_eq!(rows_copied(&mut world, merge), 7);
    assert_eq!(
        rows_copied(&mut world, |world| world.all::<()>().remove::<(Tag, Shared<Team>)>()),
        1
    );
    assert_eq!(world.stats().archetypes[0].components, ["Number"]);
}

#[test]
fn a_query_wide_command_sees_what_earlier_commands_made_and_not_later_ones() {
    let (mut world, entities) = numbered(2);
    let mut commands = CommandBuffer::new();
    commands.spawn(Number(2));
    commands.remove::<Number>(entities[0]);
    commands.all::<With<Number>>().insert(Tag);
    commands.spawn(Number(3));
    commands.apply(&mut world);
    assert!(world.query_filtered::<&Number, With<Tag>>().iter().map(|it| it.0).eq([1, 2]));
}

#[test]
fn ids_are_freed_and_refusals_reported_by_ascending_index() {
    let (mut world, entities) = numbered(4);
    world.insert(entities[0], Other(0)).unwrap();
    world.insert(entities[0], ChildOf(entities[2])).unwrap();
    let mut commands = CommandBuffer::new();
    commands.all::<()>().insert(ChildOf(entities[0]));
    let refused = commands.apply(&mut world).skipped().iter().map(|it| it.reason);
    assert!(refused.eq(
        [0, 2].map(|it| EntityError::Cycle { child: entities[it], parent: entities[0] }.into())
    ));

    world.all::<()>().remove::<ChildOf>();
    assert_eq!(world.all::<()>().despawn(), 4);
    assert!(world.spawn_batch([(); 4]).iter().map(|it| it.index()).eq([3, 2, 1, 0]));
}
