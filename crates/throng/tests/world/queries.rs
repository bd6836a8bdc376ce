//! What queries select, and what they refuse.

use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use throng::prelude::*;
use throng::{QueryData, QueryFilter};

use crate::support::*;

/// Entity `n` has `Number(n)`; `Other` if bit 0 of `n` is set, and `Tag` if bit 1 is.
fn four_archetypes() -> (World, Vec<Entity>) {
    let (mut world, entities) = numbered(4);
    [1, 3].into_iter().for_each(|it| world.insert(entities[it], Other(it as u32)).unwrap());
    [2, 3].into_iter().for_each(|it| world.insert(entities[it], Tag).unwrap());
    (world, entities)
}

#[track_caller]
fn check_filter<F: QueryFilter>(expected: &[u32]) {
    let (world, entities) = four_archetypes();
    let query = world.query_filtered::<&Number, F>();
    assert_eq!(
        query.iter().map(|it| it.0).collect::<BTreeSet<_>>(),
        expected.iter().copied().collect()
    );
    assert_eq!(query.is_empty(), expected.is_empty());
    for (number, entity) in (0..).zip(entities) {
        let found = expected.contains(&number).then_some(Number(number));
        assert_eq!(query.get(entity).copied(), found.ok_or(EntityError::NotMatched(entity)));
    }
    let only = if let [only] = *expected { Ok(only) } else { Err(expected.len()) };
    assert_eq!(query.single().map(|it| it.0).map_err(|error| error.count), only);
}

#[test]
fn filters_select_by_archetype() {
    check_filter::<()>(&[0, 1, 2, 3]);
    check_filter::<With<Tag>>(&[2, 3]);
    check_filter::<Without<Other>>(&[0, 2]);
    check_filter::<(With<Other>, Without<Tag>)>(&[1]);
    check_filter::<Or<(With<Other>, With<Tag>)>>(&[1, 2, 3]);
    check_filter::<Or<((With<Other>, With<Tag>), (Without<Other>, Without<Tag>))>>(&[0, 3]);
    check_filter::<With<Switch>>(&[]);
    check_filter::<Without<Switch>>(&[0, 1, 2, 3]);
    check_filter::<Or<()>>(&[]);
}

#[test]
fn an_optional_term_follows_the_archetype_even_within_one_table() {
    let (world, _) = four_archetypes();
    for (number, tag, both) in world.query::<(&Number, Option<&Tag>, Option<(&Other, &Tag)>)>() {
        assert_eq!((tag.is_some(), both.is_some()), (number.0 >= 2, number.0 == 3));
    }
}

#[test]
fn every_way_of_visiting_writes_each_row_once() {
    let (mut world, entities) = numbered(PAGE + 300);
    on_threads(3, || {
        let mut query = world.query_mut::<&mut Number>();
        query.iter_mut().collect::<Vec<_>>().into_iter().for_each(|it| it.0 += 1);
        query.for_each(|it| it.0 += 1);
        query.par_for_each(|it| it.0 += 1);
        query.for_each_chunk(|all| all.iter_mut().for_each(|it| it.0 += 1));
        query.par_for_each_chunk(|all| all.iter_mut().for_each(|it| it.0 += 1));
        entities.iter().for_each(|&entity| query.get_mut(entity).unwrap().0 += 1);
    });
    assert!(world.query::<&Number>().iter().map(|it| it.0).eq(6..PAGE + 306));
}

#[test]
fn a_pass_with_few_chunks_spreads_over_threads() {
    let (world, _) = numbered(2 * CHUNK);
    let (arrived, both) = (Mutex::new(0), Condvar::new());
    on_threads(2, || {
        world.query::<&Number>().par_for_each_chunk(|_| {
            let mut count = arrived.lock().unwrap();
            *count += 1;
            both.notify_all();
            let waited = both.wait_timeout_while(count, Duration::from_secs(60), |it| *it < 2);
            assert!(!waited.unwrap().1.timed_out(), "the two chunks never ran side by side");
        });
    });
}

#[track_caller]
fn check_refused<D: QueryData + 'static>(component: &str) {
    let refusal = [component, "mutably and once more"];
    assert_panics(&refusal, QueryState::<D>::new);
    assert_panics(&refusal, || _ = World::new().query_mut::<D>());
    assert_panics(&refusal, || _ = World::new().query_filtered_mut::<D, With<Tag>>());
}

#[test]
fn a_query_cannot_borrow_a_component_mutably_and_once_more() {
    check_refused::<(&mut Number, &mut Number)>("Number");
    check_refused::<(&mut Number, &Number)>("Number");
    check_refused::<(&Number, (&Other, (&mut Number,)))>("Number");
    check_refused::<(Option<&mut Number>, Option<&Number>)>("Number");
    check_refused::<Option<(Mut<Number>, &Number)>>("Number");
    check_refused::<(Toggle<Switch>, &Switch)>("Switch");
    check_refused::<(AnyState<Switch>, &mut Switch)>("Switch");
}

#[test]
fn a_multi_get_refuses_a_repeated_entity() {
    let (mut world, entities) = numbered(3);
    let [a, b, c] = entities[..] else { unreachable!() };
    let mut query = world.query_mut::<&mut Number>();
    assert_eq!(query.get_many_mut([a, b, a]).err(), Some(EntityError::Repeated(a)));
    let [first, last] = query.get_many_mut([a, c]).unwrap();
    std::mem::swap(first, last);
    assert!(query.iter().map(|it| it.0).eq([2, 1, 0]));
}

#[test]
fn a_cached_query_sees_archetypes_however_they_were_made() {
    let (mut world, entities) = numbered(CHUNK);
    let mut cached = QueryState::<&Other>::new();
    let mut check = |world: &World, count| assert_eq!(cached.query(world).iter().count(), count);
    check(&world, 0);
    let first = world.spawn(Other(0));
    check(&world, 1);
    world.spawn_batch([(Other(1), Switch(1))]);
    check(&world, 2);
    let mut commands = CommandBuffer::new();
    commands.spawn((Other(2), Shared(Team(1))));
    commands.insert(entities[0], Other(3));
    commands.apply(&mut world);
    check(&world, 4);
    world.instantiate(&world.prefab(first).unwrap(), ChildOf(first)).unwrap();
    check(&world, 5);
    world.all::<With<Number>>().insert(Other(4));
    world.all::<()>().insert(Tag);
    check(&world, 4 + CHUNK as usize);
}

#[test]
fn a_cached_query_follows_a_page_that_another_archetype_made_grow() {
    let (mut world, entities) = numbered(1);
    let mut cached = QueryState::<&mut Number, Without<Tag>>::new();
    cached.query_mut(&mut world).for_each(|it| it.0 += 1);
    world.spawn_batch((0..4 * CHUNK).map(|it| (Number(it), Tag)));
    cached.query_mut(&mut world).for_each(|it| it.0 += 1);
    assert_eq!(world.get(entities[0]), Some(&Number(2)));
}

#[test]
fn a_cached_query_refuses_another_world() {
    let mut cached = QueryState::<&Number>::new();
    assert_eq!(cached.query(&numbered(1).0).count(), 1);
    assert_panics(&["another world"], || cached.query(&numbered(1).0).count());
}

#[test]
fn folding_an_iterator_goes_on_where_next_has_stopped() {
    let (mut world, entities) = numbered(700);
    for &entity in entities.iter().filter(|it| it.index() % 5 != 0) {
        world.insert(entity, Switch(0)).unwrap();
        world.set_enabled::<Switch>(entity, entity.index() % 3 != 0).unwrap();
    }
    check_fold(world.query::<&Number>());
    check_fold(world.query_filtered::<&Number, With<Switch>>());

    fn check_fold<F: QueryFilter>(query: Query<&Number, F>) {
        let mut items = query.iter();
        let all = Vec::from_iter(std::iter::from_fn(|| items.next()));
        assert_eq!(all.len(), query.count());
        for taken in 0..=all.len() + 1 {
            let (mut items, mut rest) = (query.iter(), Vec::new());
            (0..taken).for_each(|_| _ = items.next());
            items.for_each(|item| rest.push(item));
            assert_eq!(rest, all[taken.min(all.len())..], "after {taken} items");
        }
    }
}

#[test]
fn a_cached_query_follows_a_restore_that_numbers_the_archetypes_anew() {
    let (mut world, _) = numbered(1);
    let (mut numbers, start) = (QueryState::<&Number>::new(), world.snapshot().unwrap());
    world.spawn(Other(0));
    world.spawn((Number(1), Tag));
    let first_course = world.snapshot().unwrap();

    // The second course makes those archetypes in the other order.
    world.restore(&start).unwrap();
    world.shrink_to_fit();
    world.spawn((Number(2), Tag));
    world.spawn(Other(0));
    let mut seen = |world: &World| Vec::from_iter(numbers.query(world).iter().map(|it| it.0));
    assert_eq!(seen(&world), [0, 2]);

    world.restore(&first_course).unwrap();
    assert_eq!(seen(&world), [0, 1]);

    let mut unrelated = World::new();
    unrelated.spawn(Other(0));
    unrelated.spawn(Number(3));
    world.restore(&unrelated.snapshot().unwrap()).unwrap();
    assert_eq!(seen(&world), [3]);
}
