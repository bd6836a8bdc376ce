//! Who gets which event, when, and in which order.

use throng::prelude::*;

use crate::support::{Awake, Log, Number, Ping, Tag, listener, run, same_on_any_pool};

#[derive(Component, Default)]
struct Inbox(Vec<u32>);

fn receive(mut pings: EventReader<Ping>, mut inboxes: Query<&mut Inbox>) {
    pings.par_deliver(&mut inboxes, |inbox, ping| inbox.0.push(ping.0));
}

fn inbox(world: &World, entity: Entity) -> &[u32] {
    &world.get::<Inbox>(entity).unwrap().0
}

#[test]
fn later_systems_read_an_event_in_the_same_tick_and_earlier_ones_in_the_next() {
    let send = |offset| {
        move |tick: CurrentTick, mut pings: EventWriter<Ping>| {
            pings.send(Ping(10 * tick.0 as u32 + offset));
        }
    };
    let logs = [(); 3].map(|()| Log::new());
    let mut schedule = Schedule::new()
        .add(listener(&logs[0]))
        .add(send(1))
        .add(listener(&logs[1]))
        .add(send(2))
        .add(listener(&logs[2]));
    let mut world = World::new();
    schedule.tick(&mut world);
    assert_eq!(logs.each_ref().map(Log::take), [vec![], vec![11], vec![11, 12]]);
    schedule.tick(&mut world);
    assert_eq!(logs.each_ref().map(Log::take), [vec![11, 12], vec![12, 21], vec![21, 22]]);
}

#[test]
fn a_system_reads_its_own_events_in_the_next_tick() {
    fn echo(mut heard: EventReader<Ping>, mut said: EventWriter<Ping>) {
        heard.read().for_each(|ping| _ = said.send(Ping(ping.0 + 1)));
    }
    let (mut world, log) = (World::new(), Log::new());
    world.outbox().send(Ping(0));
    run(&mut Schedule::new().add(echo).add(listener(&log)), &mut world, 3);
    assert_eq!(log.take(), [0, 1, 2, 3]);
}

#[test]
fn events_from_parallel_passes_come_in_query_order_between_those_sent_around_them() {
    fn send(mut all: Query<&Number>, mut pings: EventWriter<Ping>) {
        pings.send(Ping(0));
        all.par_for_each_with(&mut pings, |pings, number| _ = pings.send(Ping(number.0)));
        pings.send(Ping(20_000));
        all.par_for_each_chunk_with(&mut pings, |pings, numbers| {
            numbers.iter().for_each(|number| _ = pings.send(Ping(20_000 + number.0)));
        });
        pings.send(Ping(40_000));
    }
    same_on_any_pool(|| {
        let (mut world, log) = (World::new(), Log::new());
        // More than a page, and more chunks than a pass has jobs.
        world.spawn_batch((1..20_000).map(Number));
        let mut schedule = Schedule::new().add(send).add(listener(&log));
        for _ in 0..2 {
            schedule.tick(&mut world);
            assert!(log.take().into_iter().eq(0..=40_000));
        }
        world.state_hash().unwrap()
    });
}

#[test]
fn an_entity_gets_its_own_its_groups_and_everyones_events_in_the_order_of_sending() {
    fn send(
        all: Query<(Entity, &Number)>,
        group: Query<Entity, With<Tag>>,
        mut pings: EventWriter<Ping>,
    ) {
        for round in [0, 10] {
            let chosen = all.iter().filter(|(_, number)| number.0 % 3 == 0);
            chosen.for_each(|(entity, _)| _ = pings.send_to(entity, Ping(round + 1)));
            pings.send(Ping(round + 2));
            pings.send_to_group(&group, Ping(round + 3));
        }
    }
    same_on_any_pool(|| {
        let mut world = World::new();
        let entities = world.spawn_batch((0..1200).map(|it| (Number(it), Inbox::default())));
        entities.iter().step_by(2).for_each(|&entity| world.insert(entity, Tag).unwrap());
        Schedule::new().add(send).add(receive).tick(&mut world);
        for (number, &entity) in entities.iter().enumerate() {
            let expected: &[u32] = match (number % 3 == 0, number % 2 == 0) {
                (true, true) => &[1, 2, 3, 11, 12, 13],
                (true, false) => &[1, 2, 11, 12],
                (false, true) => &[2, 3, 12, 13],
                (false, false) => &[2, 12],
            };
            assert_eq!(inbox(&world, entity), expected, "entity {number}");
        }
    });
}

#[test]
fn a_delivery_visits_only_the_recipients_and_replies_come_in_query_order() {
    #[derive(Event)]
    struct Pong(u32, u32);

    fn reply(mut pings: EventReader<Ping>, mut all: Query<&Number>, mut pongs: EventWriter<Pong>) {
        pings.par_deliver_with(&mut all, &mut pongs, |pongs, number, ping| {
            pongs.send(Pong(number.0, ping.0));
        });
    }
    let replies = same_on_any_pool(|| {
        let mut world = World::new();
        let entities = world.spawn_batch((0..2000).map(Number));
        for (index, order) in [1999, 256, 0, 255, 256].into_iter().zip(0..) {
            world.outbox().send_to(entities[index], Ping(order));
        }
        Schedule::new().add(reply).tick(&mut world);
        let mut pongs = world.event_cursor::<Pong>();
        Vec::from_iter(pongs.reader(&world).read().map(|pong| (pong.0, pong.1)))
    });
    assert_eq!(replies, [(0, 2), (255, 3), (256, 1), (256, 4), (1999, 0)]);
}

#[test]
fn a_delivery_changes_only_its_recipient() {
    let mut world = World::new();
    let entities = world.spawn_batch((0..1024).map(|_| Inbox::default()));
    let mut changed = QueryState::<Entity, Changed<Inbox>>::new();
    assert_eq!(changed.query(&world).count(), 1024);
    world.outbox().send_to(entities[300], Ping(0));
    Schedule::new().add(receive).tick(&mut world);
    assert_eq!(Vec::from_iter(&changed.query(&world)), [entities[300]]);
}

#[test]
fn an_entity_spawned_later_takes_part_with_no_registration() {
    let (mut world, mut schedule) = (World::new(), Schedule::new().add(receive));
    world.outbox().send(Ping(1));
    schedule.tick(&mut world);
    let late = world.spawn((Inbox::default(), Tag));
    world.outbox().send(Ping(2));
    world.outbox().send_to(late, Ping(3));
    schedule.tick(&mut world);
    assert_eq!(inbox(&world, late), [2, 3]);
}

#[test]
fn recipients_that_are_dead_or_do_not_match_are_counted_and_passed_over() {
    let mut world = World::new();
    let [dead, asleep, awake] = [(); 3].map(|()| world.spawn((Inbox::default(), Awake)));
    world.set_enabled::<Awake>(asleep, false).unwrap();
    world.outbox().send_to_group([dead, asleep, awake], Ping(1));
    world.outbox().send(Ping(2));
    world.despawn(dead).unwrap();
    let heir = world.spawn((Inbox::default(), Awake));
    assert_eq!(heir.index(), dead.index());

    let deliver = |mut pings: EventReader<Ping>, mut all: Query<&mut Inbox, With<Awake>>| {
        assert_eq!(pings.par_deliver(&mut all, |inbox, ping| inbox.0.push(ping.0)), 2);
        assert!(pings.is_empty());
    };
    Schedule::new().add(deliver).tick(&mut world);
    assert_eq!([asleep, awake, heir].map(|it| inbox(&world, it)), [&[][..], &[1, 2], &[2]]);
}

#[test]
fn an_event_carries_any_payload_with_its_recipients_subject_and_object() {
    #[derive(Event)]
    struct Rumour(String);

    let mut world = World::new();
    let [hearer, thief, purse] = [(); 3].map(|()| world.spawn(()));
    world.outbox().send_to(hearer, Rumour("theft".into())).with_subject(thief).with_object(purse);
    world.outbox().send(Rumour("rain".into()));

    let mut cursor = world.event_cursor::<Rumour>();
    let mut reader = cursor.reader(&world);
    let read = reader.read().map(|it| (it.0.as_str(), it.recipients(), it.subject(), it.object()));
    let theft = ("theft", Some(&[hearer][..]), Some(thief), Some(purse));
    assert_eq!(Vec::from_iter(read), [theft, ("rain", None, None, None)]);
}

#[test]
fn a_limited_reader_leaves_the_rest_queued_long_after_they_have_expired() {
    // The limit covers both ways of reading together.
    fn slow(mut pings: EventReader<Ping>, mut inboxes: Query<&mut Inbox>) {
        let first = pings.at_most(3).read().next().map(|ping| ping.0);
        inboxes.for_each(|inbox| inbox.0 = Vec::from_iter(first));
        pings.par_deliver(&mut inboxes, |inbox, ping| inbox.0.push(ping.0));
        assert_eq!(pings.read().len(), 0);
    }
    let (mut world, mut schedule) = (World::new(), Schedule::new().add(slow));
    let entity = world.spawn(Inbox::default());
    (0..20).for_each(|number| _ = world.outbox().send(Ping(number)));
    for batch in Vec::from_iter(0..20).chunks(3).chain([&[][..]]) {
        schedule.tick(&mut world);
        assert_eq!(inbox(&world, entity), batch);
    }
}

#[test]
fn unread_events_are_part_of_the_state() {
    let hash_after = |send: fn(&mut World, Entity)| {
        let mut world = World::new();
        let entity = world.spawn(());
        send(&mut world, entity);
        world.state_hash().unwrap()
    };
    let hashes = std::collections::BTreeSet::from([
        hash_after(|_, _| {}),
        hash_after(|world, _| _ = world.outbox().send(Ping(1))),
        hash_after(|world, _| _ = world.outbox().send(Ping(2))),
        hash_after(|world, entity| _ = world.outbox().send_to(entity, Ping(1))),
        hash_after(|world, entity| _ = world.outbox().send(Ping(1)).with_subject(entity)),
    ]);
    assert_eq!(hashes.len(), 5);
}
