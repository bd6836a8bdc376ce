//! How long events are kept, and what happens to readers that lag.

use throng::prelude::*;

use crate::support::{Log, Token, run};

#[derive(Event)]
struct Parcel(Token);

fn send(world: &mut World, numbers: std::ops::Range<u32>, drops: &Log<u32>) {
    numbers.for_each(|number| _ = world.outbox().send(Parcel(Token(number, drops.clone()))));
}

#[test]
fn an_event_is_dropped_once_when_the_tick_after_its_own_has_ended() {
    let (mut world, drops) = (World::new(), Log::new());
    let log = drops.clone();
    let mut schedule =
        Schedule::new().add(move |tick: CurrentTick, mut to: EventWriter<Parcel>| {
            to.send(Parcel(Token(tick.0 as u32, log.clone())));
        });
    for dropped in [&[][..], &[], &[1], &[2]] {
        schedule.tick(&mut world);
        assert_eq!(drops.take(), dropped);
    }
    drop((world, schedule));
    assert_eq!(drops.take(), [3, 4]);
}

#[test]
fn a_reader_that_never_runs_holds_a_bounded_backlog_and_the_overflow_is_reported() {
    fn sleeper(_: EventReader<Parcel>) {}
    let (mut world, drops) = (World::new(), Log::new());
    world.set_event_backlog::<Parcel>(25);
    let mut schedule = Schedule::new().add(sleeper.run_if(|| false));

    let mut missed = Vec::new();
    for tick in 0..8 {
        send(&mut world, 10 * tick..10 * tick + 10, &drops);
        let report = schedule.tick(&mut world);
        missed.push(report.overflows.iter().map(|overflow| overflow.missed).sum::<u64>());
        for overflow in &report.overflows {
            assert!(overflow.event.ends_with("Parcel") && overflow.reader.ends_with("sleeper"));
            assert!(
                report.to_string().contains(&format!("sleeper` missed {} of", overflow.missed))
            );
        }
    }
    assert_eq!(missed, [0, 0, 0, 5, 10, 10, 10, 10]);
    assert_eq!(drops.take(), Vec::from_iter(0..45), "10 fresh events and 25 old ones are kept");
}

#[test]
fn a_reader_that_overflows_loses_the_oldest_and_knows_how_many() {
    let (mut world, drops) = (World::new(), Log::new());
    world.set_event_backlog::<Parcel>(2);
    let mut cursor = world.event_cursor::<Parcel>();
    send(&mut world, 0..5, &drops);
    run(&mut Schedule::new(), &mut world, 2);
    let mut reader = cursor.reader(&world);
    assert_eq!(reader.missed(), 3);
    assert_eq!(Vec::from_iter(reader.read().map(|parcel| parcel.0.0)), [3, 4]);
}

#[test]
fn a_dropped_cursor_and_a_discarded_reader_hold_nothing_back() {
    let (mut world, drops) = (World::new(), Log::new());
    let cursor = world.event_cursor::<Parcel>();
    let mut idle = Schedule::new().add(|_: EventReader<Parcel>| {});
    send(&mut world, 0..2, &drops);
    run(&mut idle, &mut world, 5);
    drop(cursor);
    world.begin_tick();
    assert_eq!(drops.take(), []);
    idle.discard_state(&mut world);
    world.begin_tick();
    assert_eq!(drops.take(), [0, 1]);
}

#[test]
fn a_new_reader_does_not_get_what_is_only_kept_for_another() {
    let (mut world, drops) = (World::new(), Log::new());
    let mut old = world.event_cursor::<Parcel>();
    send(&mut world, 0..3, &drops);
    run(&mut Schedule::new(), &mut world, 2);
    let mut new = world.event_cursor::<Parcel>();
    assert_eq!((old.reader(&world).len(), new.reader(&world).len()), (3, 0));
    assert_eq!((old.reader(&world).missed(), new.reader(&world).missed()), (0, 3));
}

#[test]
fn a_reader_that_first_comes_too_late_is_told_once() {
    for (schedule, drops) in [Schedule::new(), Schedule::read_only()].map(|it| (it, Log::new())) {
        let mut world = World::new();
        send(&mut world, 0..4, &drops);
        run(&mut Schedule::new(), &mut world, 2);
        send(&mut world, 4..5, &drops);
        let late = |it: EventReader<Parcel>| assert_eq!((it.missed(), it.len()), (4, 1));
        let mut schedule = schedule.add(late.named("late"));
        let report = schedule.tick(&mut world);
        assert_eq!(
            Vec::from_iter(report.overflows.iter().map(|it| (it.reader, it.missed))),
            [("late", 4)]
        );
        assert_eq!(schedule.tick(&mut world).overflows, []);
    }
}

/// In which tick a report first names `sleeper`, if `per_tick` events are sent in each.
fn first_named(world: &mut World, schedule: &mut Schedule, per_tick: u32) -> Option<usize> {
    let drops = Log::new();
    (1..600).find(|_| {
        send(world, 0..per_tick, &drops);
        schedule.tick(world).to_string().contains("`Parcel` wait for system `sleeper`")
    })
}

#[test]
fn a_reader_that_has_stopped_is_named_long_before_its_backlog_is_full() {
    let sleeper = || (|mut parcels: EventReader<Parcel>| parcels.clear()).named("sleeper");
    let with = |system, per_tick| {
        first_named(&mut World::new(), &mut Schedule::new().add(system), per_tick)
    };
    assert_eq!(with(sleeper().run_if(|| false), 1), Some(257));
    assert_eq!(with(sleeper().run_if(|| false), 10_000), Some(8));
    assert_eq!(with(sleeper().run_if(|| false), 0), None);
    assert_eq!(with(sleeper().run_if(every(200)), 1), None);

    let mut world = World::new();
    Schedule::new().add(sleeper()).prepare(&mut world);
    assert_eq!(first_named(&mut world, &mut Schedule::new(), 1), Some(17));

    let (mut world, mut hidden) = (World::new(), Schedule::read_only().add(sleeper()));
    hidden.prepare(&mut world);
    assert_eq!(first_named(&mut world, &mut Schedule::new(), 1), Some(257));
}
