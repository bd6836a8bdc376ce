//! Which entities `Changed` yields, and what it costs.

use throng::Difference;
use throng::prelude::*;

use crate::support::*;

/// A reader that has seen all there is.
fn reader<T: Component>(world: &World) -> impl FnMut(&World) -> Vec<Entity> + use<T> {
    let mut state = QueryState::<Entity, Changed<T>>::new();
    _ = state.query(world);
    move |world| sorted(state.query(world))
}

#[test]
fn a_row_that_fills_a_hole_keeps_its_mark_and_spreads_none() {
    let (mut world, all) = numbered(600);
    let mut changed = reader::<Number>(&world);
    world.despawn(all[0]).unwrap();
    assert_eq!(changed(&world), []);

    bump(&mut world, all[598]);
    world.despawn(all[1]).unwrap();
    assert_eq!(changed(&world), [all[598]]);
}

#[test]
fn an_unchanged_row_stays_so_in_a_chunk_that_was_written_whole() {
    let (mut world, all) = numbered(600);
    let mut changed = reader::<Number>(&world);
    world.query_mut::<Mut<Number>>().for_each_chunk(|mut numbers| {
        if numbers[0].0 == 0 {
            numbers.reverse();
        }
    });
    world.despawn(all[0]).unwrap();
    assert_eq!(changed(&world), all[1..256]);
}

#[test]
fn a_row_that_enters_a_chunk_marks_only_itself() {
    let (mut world, all) = numbered(600);
    world.insert(all[9], Tag).unwrap();
    let mut changed = reader::<Number>(&world);
    world.insert(all[5], Tag).unwrap();
    let newcomer = world.spawn((Number(0), Switch(0)));
    assert_eq!(changed(&world), [all[5], newcomer]);
}

#[test]
fn indexing_the_slice_of_a_chunk_pass_marks_what_the_index_names() {
    let (mut world, all) = numbered(20);
    world.set_enabled::<Switch>(all[1], false).unwrap();
    let mut changed = reader::<Number>(&world);
    world.query_filtered_mut::<Mut<Number>, With<Switch>>().for_each_chunk(|mut numbers| {
        if numbers.len() > 1 {
            numbers[1].0 = 0;
            numbers[5..7].fill(Number(0));
        }
    });
    assert_eq!(changed(&world), [all[3], all[7], all[8]]);
}

#[test]
fn a_toggle_that_is_skipped_to_marks_its_own_row() {
    let (mut world, all) = numbered(20);
    let mut changed = reader::<Switch>(&world);
    let mut switches = world.query_mut::<Toggle<Switch>>();
    switches.for_each_chunk(|mut all| all.nth(4).unwrap().set_enabled(false));
    assert_eq!(changed(&world), [all[4]]);
    assert!(!world.is_enabled::<Switch>(all[4]));
}

#[test]
fn a_pass_that_follows_changes_passes_on_just_those() {
    let (mut world, all) = numbered(600);
    let mut follower = QueryState::<&mut Switch, Changed<Number>>::new();
    _ = follower.query_mut(&mut world);
    let mut changed = reader::<Switch>(&world);
    bump(&mut world, all[300]);
    follower.query_mut(&mut world).for_each(|it| it.0 = 0);
    bump(&mut world, all[7]);
    follower.query_mut(&mut world).iter_mut().for_each(|it| it.0 = 0);
    assert_eq!(changed(&world), [all[7], all[300]]);
}

#[test]
fn a_pass_is_seen_before_or_after_a_look_up_of_the_same_moment() {
    for is_pass_first in [false, true] {
        let (mut world, all) = numbered(9);
        let mut changed = reader::<Number>(&world);
        for is_pass in [is_pass_first, !is_pass_first] {
            match is_pass {
                true => world.query_mut::<&mut Number>().for_each(|it| it.0 += 1),
                false => bump(&mut world, all[3]),
            }
        }
        assert_eq!(changed(&world), all);
    }
}

#[test]
fn alternatives_select_their_own_rows() {
    let (mut world, all) = numbered(9);
    let mut either = QueryState::<Entity, Or<(Changed<Number>, Changed<Switch>)>>::new();
    _ = either.query(&world);
    bump(&mut world, all[2]);
    world.set_enabled::<Switch>(all[5], false).unwrap();
    let either = either.query(&world);
    assert_eq!(sorted(&either), [all[2], all[5]]);
    assert_eq!(sorted(all.iter().copied().filter(|&it| either.contains(it))), [all[2], all[5]]);
}

#[test]
fn a_query_that_writes_chunk_values_gets_whole_chunks() {
    #[derive(ChunkComponent)]
    struct Rows(usize);

    let mut world = World::new();
    let all = world.spawn_batch((0..600).map(|it| (Number(it), PerChunk::<Rows>::new())));
    let mut state = QueryState::<(&Number, &mut PerChunk<Rows>), Changed<Number>>::new();
    let mut recount = |world: &mut World| {
        let mut counts = Vec::new();
        let mut query = state.query_mut(world);
        query.for_each_chunk(|(all, rows)| counts.push(rows.insert(Rows(all.len())).0));
        counts
    };
    assert_eq!(recount(&mut world), [256, 256, 88]);
    bump(&mut world, all[300]);
    assert_eq!(recount(&mut world), [256]);
    world.despawn(all[599]).unwrap();
    assert_eq!(recount(&mut world), [87]);
}

#[test]
fn a_command_for_all_that_changed_takes_single_entities() {
    let (mut world, all) = numbered(600);
    let mut schedule = Schedule::new().add(|mut commands: Commands| {
        commands.all::<Changed<Number>>().set_enabled::<Switch>(false)
    });
    schedule.tick(&mut world);
    world.all::<()>().set_enabled::<Switch>(true);
    bump(&mut world, all[300]);
    schedule.tick(&mut world);
    assert_eq!(sorted(world.query_filtered::<Entity, Without<Switch>>()), [all[300]]);
}

#[test]
fn the_hash_covers_which_entities_a_system_has_yet_to_see() {
    let touch = |row: usize| {
        let (mut world, all) = numbered(9);
        seen_by(&mut Schedule::new().add(watch::<Number>), &mut world);
        _ = world.get_mut::<Number>(all[row]);
        world
    };
    assert_ne!(touch(1).state_hash(), touch(2).state_hash());
    let part = Difference::Other("what systems will see as changed".into());
    assert_eq!(touch(1).diff(&touch(2)), Ok(Some(part)));
}

#[test]
fn a_system_that_gains_a_filter_sees_the_same_whoever_watched_before() {
    let play = |is_watched: bool| {
        let (mut world, all) = numbered(600);
        let _reader = is_watched.then(|| reader::<Number>(&world));
        seen_by(&mut Schedule::new().add(watch::<Switch>.named("watch")), &mut world);
        bump(&mut world, all[300]);
        let before = world.state_hash();
        let seen = seen_by(&mut Schedule::new().add(watch::<Number>.named("watch")), &mut world);
        assert!(seen.contains(&all[300]) && !seen.contains(&all[0]));
        (before, seen, world.state_hash())
    };
    assert_eq!(play(true), play(false));
}

#[test]
fn only_a_watched_component_takes_memory() {
    let (mut world, all) = numbered(1 << 15);
    let write_each = |world: &mut World| {
        world
            .query_mut::<(Mut<Number>, Mut<Switch>)>()
            .for_each(|(mut a, mut b)| (a.0, b.0) = (0, 0));
        world.stats().bytes
    };
    let plain = world.stats().bytes;
    assert_eq!(world.query_filtered::<(), Changed<Number>>().count(), all.len());
    assert_eq!(write_each(&mut world), plain);

    let _reader = reader::<Number>(&world);
    assert!((8 * all.len()..=9 * all.len()).contains(&(write_each(&mut world) - plain)));
    assert!(world.fork().unwrap().stats().bytes <= plain);
}
