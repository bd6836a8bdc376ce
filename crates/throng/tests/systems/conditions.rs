//! Run conditions, and systems that do not run in every tick.

use throng::prelude::*;

use crate::support::{Log, Number, Ping, Score, listener, run};

fn note_tick(log: &Log<u64>) -> impl FnMut(CurrentTick) + Send + 'static {
    let log = log.clone();
    move |tick| log.push(tick.0)
}

/// Checks in which of ten ticks the systems that got the log ran.
#[track_caller]
fn check(expected: &[u64], schedule: impl FnOnce(&Log<u64>) -> Schedule) {
    let (mut world, log) = (World::new(), Log::new());
    world.insert_resource(Score(0));
    run(&mut schedule(&log), &mut world, 10);
    assert_eq!(log.take(), expected);
}

fn score(mut score: ResMut<Score>) {
    score.0 += 1;
}

#[test]
fn every_holds_in_the_first_tick_and_then_once_a_period() {
    check(&[1, 5, 9], |log| Schedule::new().add(note_tick(log).run_if(every(4))));
    check(&Vec::from_iter(1..=10), |log| Schedule::new().add(note_tick(log).run_if(every(1))));
}

#[test]
fn all_conditions_must_hold_and_each_keeps_its_own_count() {
    check(&[1, 7], |log| Schedule::new().add(note_tick(log).run_if(every(2)).run_if(every(3))));
    check(&[1, 7], |log| {
        Schedule::new()
            .add_set(Set::new("slow").run_if(every(2)))
            .add(note_tick(log).in_set("slow").run_if(every(3)))
    });
}

#[test]
fn a_condition_sees_what_earlier_systems_wrote_and_not_what_later_ones_will() {
    let is_three = |score: Res<Score>| score.0 == 3;
    check(&[3], |log| Schedule::new().add(score).add(note_tick(log).run_if(is_three)));
    check(&[4], |log| Schedule::new().add(note_tick(log).run_if(is_three)).add(score));
    check(&[3], |log| Schedule::new().add(note_tick(log).run_if(is_three).after(score)).add(score));
}

#[test]
fn the_condition_of_a_set_is_evaluated_once_for_all_members() {
    // The first member makes the condition false, and the others still run.
    check(&[1, 1], |log| {
        Schedule::new()
            .add_set(Set::new("once").run_if(|score: Res<Score>| score.0 == 0))
            .add(score.in_set("once"))
            .add(note_tick(log).in_set("once"))
            .add(note_tick(log).in_set("once"))
    });
}

#[test]
fn a_condition_can_read_events_without_taking_them_from_the_system() {
    let (mut world, log) = (World::new(), Log::new());
    let has_news = |mut pings: EventReader<Ping>| pings.read().count() > 0;
    let mut schedule = Schedule::new().timed().add(listener(&log).run_if(has_news));
    world.outbox().send(Ping(7));
    let ran = [(); 2].map(|()| schedule.tick(&mut world).systems[0].time.is_some());
    assert_eq!((ran, log.take()), ([true, false], vec![7]));
}

#[test]
fn a_condition_keeps_its_events_and_changes_while_another_is_false() {
    fn send_once(tick: CurrentTick, mut pings: EventWriter<Ping>, mut commands: Commands) {
        if tick.0 == 2 {
            pings.send(Ping(0));
            commands.spawn(Number(0));
        }
    }
    let has_ping = |pings: EventReader<Ping>| !pings.is_empty();
    let has_change = |changed: Query<(), Changed<Number>>| changed.count() > 0;
    let new = || Schedule::new().add(send_once);
    check(&[5], |log| new().add(note_tick(log).run_if(has_ping).run_if(every(4))));
    check(&[5], |log| new().add(note_tick(log).run_if(every(4)).run_if(has_change)));
    check(&[5], |log| {
        let slow = Set::new("slow").run_if(every(4));
        new().add_set(slow).add(note_tick(log).in_set("slow").run_if(has_ping))
    });
    check(&[5], |log| {
        let slow = Set::new("slow").run_if(has_ping).run_if(every(4));
        new().add_set(slow).add(note_tick(log).in_set("slow"))
    });
}

#[test]
fn a_skipped_system_does_not_need_its_resources() {
    let has_score = |score: Option<Res<Score>>| score.is_some();
    let (mut world, mut schedule) = (World::new(), Schedule::new().add(score.run_if(has_score)));
    schedule.tick(&mut world);
    world.insert_resource(Score(0));
    schedule.tick(&mut world);
    assert_eq!(world.resource::<Score>().0, 1);
}

#[test]
fn a_system_that_runs_every_tenth_tick_misses_no_change_removal_or_event() {
    #[derive(Component)]
    #[component(track_removed)]
    struct Lease(u32);

    #[derive(Resource, Default)]
    struct Seen {
        changed: Vec<u32>,
        removed: Vec<u32>,
        pings: Vec<u32>,
    }

    // A shared value of its own gives each entity a chunk, which makes `Changed` exact.
    #[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
    struct Due(u32);

    fn act(
        mut entities: Query<(&Shared<Due>, Mut<Number>)>,
        leases: Query<(Entity, &Lease)>,
        tick: CurrentTick,
        mut pings: EventWriter<Ping>,
        mut commands: Commands,
    ) {
        let now = tick.0 as u32;
        entities.for_each(|(due, mut number)| {
            if due.0 == now {
                number.0 = now;
            }
        });
        commands.despawn(leases.iter().find(|(_, lease)| lease.0 == now).unwrap().0);
        pings.send(Ping(now));
    }

    fn watch(
        changed: Query<&Number, Changed<Number>>,
        mut removed: EventReader<Removed<Lease>>,
        mut pings: EventReader<Ping>,
        mut seen: ResMut<Seen>,
    ) {
        *seen = Seen {
            changed: changed.iter().map(|number| number.0).collect(),
            removed: removed.read().map(|removal| removal.value.0).collect(),
            pings: pings.read().map(|ping| ping.0).collect(),
        };
    }

    let mut world = World::new();
    world.insert_resource(Seen::default());
    world.spawn_batch((1..=31).map(|tick| (Shared(Due(tick)), Number(0))));
    world.spawn_batch((1..=31).map(Lease));
    let mut schedule = Schedule::new().add(watch.run_if(every(10))).add(act);
    schedule.tick(&mut world);
    for first in [1, 11, 21] {
        run(&mut schedule, &mut world, 10);
        let (seen, expected) = (world.resource::<Seen>(), Vec::from_iter(first..first + 10));
        assert_eq!([&seen.changed, &seen.removed, &seen.pings], [&expected; 3]);
    }
}

#[test]
fn a_system_sees_the_changes_of_others_once_and_never_its_own() {
    let (mut world, log) = (World::new(), Log::new());
    let entity = world.spawn(Number(0));
    let seen = log.clone();
    let mut schedule =
        Schedule::new().add(move |mut changed: Query<&mut Number, Changed<Number>>| {
            seen.push(changed.count());
            changed.for_each(|number| number.0 += 1);
        });
    run(&mut schedule, &mut world, 2);
    world.get_mut::<Number>(entity).unwrap().0 = 9;
    run(&mut schedule, &mut world, 2);
    assert_eq!(log.take(), [1, 0, 1, 0]);
}
