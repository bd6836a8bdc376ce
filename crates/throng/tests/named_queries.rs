//! Derived query data and entity links, `Has`, and several entities at a time.
#![forbid(unsafe_code)]

use throng::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
struct Position(i32);
#[derive(Component, Clone, Copy)]
#[component(enableable)]
struct Speed(i32);
#[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
struct Team(u8);

#[derive(QueryData)]
struct Identity {
    entity: Entity,
    team: Option<&'static Shared<Team>>,
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Mover<T: Component> {
    identity: Identity,
    value: &'static mut T,
    speed: Option<&'static Speed>,
    is_moving: Has<Speed>,
}

fn world() -> (World, Vec<Entity>) {
    let mut world = World::new();
    let mut entities = world.spawn_batch((0..600).map(|nth| (Position(0), Speed(nth))));
    entities.iter().step_by(3).for_each(|&it| world.set_enabled::<Speed>(it, false).unwrap());
    entities.push(world.spawn((Position(0), Shared(Team(4)))));
    (world, entities)
}

#[test]
fn derived_data_yields_what_its_tuple_would_in_every_kind_of_pass() {
    let (mut world, entities) = world();
    let step = |it: MoverItem<'_, Position>| {
        assert_eq!(it.is_moving, it.speed.is_some());
        it.value.0 += it.speed.map_or(-1, |speed| speed.0);
    };
    let mut movers = world.query_mut::<Mover<Position>>();
    movers.par_for_each(step);
    movers.iter_mut().for_each(step);
    movers
        .for_each_chunk(|run| run.value.iter_mut().for_each(|it| it.0 += i32::from(run.is_moving)));
    let expected = (0..=600).map(|nth| if nth % 3 == 0 { -2 } else { 2 * nth + 1 });
    assert!(entities.iter().map(|&it| movers.get(it).unwrap().value.0).eq(expected));

    let mut identities = world.query::<Identity>().into_iter();
    assert_eq!(identities.find_map(|it| Some((it.entity, it.team?.0))), Some((entities[600], 4)));
}

#[test]
#[should_panic(expected = "Position` in one query and uses it in another")]
fn derived_data_declares_its_borrows() {
    _ = Schedule::new().add(|_: Query<Mover<Position>>, _: Query<&Position>| {});
}

#[test]
fn a_struct_can_have_more_fields_than_a_tuple() {
    macro_rules! wide {
        ($($field:ident)*) => {
            #[derive(QueryData)]
            struct Wide { $($field: Entity,)* last: &'static Position }
        };
    }
    wide!(a b c d e f g h i j k l m);
    let (world, entities) = world();
    let query = world.query::<Wide>();
    let item = query.get(entities[7]).unwrap();
    assert_eq!((item.m, item.last), (entities[7], &Position(0)));
}

#[test]
fn combinations_come_once_each_in_query_order() {
    let mut world = World::new();
    world.spawn_batch((1..=4).map(Position));
    let query = world.query::<&Position>();
    let pairs: Vec<_> = query.iter_combinations().map(|[a, b]| 10 * a.0 + b.0).collect();
    assert_eq!(pairs, [12, 13, 14, 23, 24, 34]);
    assert_eq!(query.iter_combinations::<3>().count(), 4);
    assert_eq!(query.iter_combinations::<4>().count(), 1);
    assert_eq!(query.iter_combinations::<5>().count(), 0);
}

#[test]
fn a_combination_is_passed_over_once_a_member_is_switched_off() {
    let mut world = World::new();
    world.spawn_batch((1..=4).map(Speed));
    let mut duels = Vec::new();
    world.query_filtered_mut::<Toggle<Speed>, With<Speed>>().for_each_combination(
        |[winner, mut loser]| {
            duels.push((winner.0, loser.0));
            loser.set_enabled(false);
        },
    );
    assert_eq!(duels, [(1, 2), (1, 3), (1, 4)]);
}

#[test]
fn several_borrows_at_once_refuse_a_repeat_and_a_mismatch() {
    let (mut world, entities) = world();
    let mut error = |pair| world.get_many_mut::<(&mut Position, &mut Speed), 2>(pair).err();
    assert_eq!(error([entities[1], entities[2]]), None);
    assert_eq!(error([entities[1], entities[1]]), Some(EntityError::Repeated(entities[1])));
    assert_eq!(error([entities[1], entities[600]]), Some(EntityError::NotMatched(entities[600])));
}

#[test]
fn a_prefab_maps_the_links_of_a_derived_field() {
    #[derive(MapEntities, Clone, Debug, PartialEq)]
    enum Order {
        Follow(Entity),
        Both(#[entities] Vec<Order>, u8),
    }
    #[derive(Component, Clone)]
    struct Orders(#[entities] Order);

    let orders = |leader| Order::Both(vec![Order::Follow(leader)], 2);
    let mut world = World::new();
    let leader = world.spawn(());
    world.insert(leader, Orders(orders(leader))).unwrap();
    let copy = world.instantiate(&world.prefab(leader).unwrap(), ()).unwrap();
    assert_eq!(world.get::<Orders>(copy).unwrap().0, orders(copy));
}
