//! What is left after a system panics.

use throng::prelude::*;

use crate::support::{
    Log, Number, Ping, Token, check_panic, listener, numbers, on_threads, same_on_any_pool,
};

#[derive(Component)]
struct Cargo(#[expect(dead_code, reason = "it is only dropped")] Token);

fn fail_in_first_tick(tick: CurrentTick) {
    assert!(tick.0 > 1, "out of cheese");
}

#[track_caller]
fn check_failing_tick(schedule: &mut Schedule, world: &mut World) {
    check_panic(&["out of cheese"], || _ = schedule.tick(world));
}

#[test]
fn a_panic_discards_the_commands_of_the_whole_tick_and_nothing_spills_into_the_next() {
    let drops = Log::new();
    let spawner = |number| {
        let drops = drops.clone();
        move |mut commands: Commands| _ = commands.spawn(Cargo(Token(number, drops.clone())))
    };
    let mut schedule = Schedule::new()
        .add(spawner(1).before(fail_in_first_tick))
        .add(fail_in_first_tick)
        .add(spawner(2).after(fail_in_first_tick));
    let mut world = World::new();

    check_failing_tick(&mut schedule, &mut world);
    assert_eq!((world.len(), drops.take()), (0, vec![1]));
    assert_eq!(schedule.tick(&mut world).commands.applied(), 2);
    assert_eq!((world.len(), drops.take()), (2, vec![]));
}

#[test]
fn a_panic_in_a_parallel_pass_drops_what_every_job_recorded() {
    #[derive(Event)]
    struct Parcel(#[expect(dead_code, reason = "it is only dropped")] Token);

    for threads in [1, 2, 16] {
        let (made, drops) = (Log::new(), Log::new());
        let logs = (made.clone(), drops.clone());
        let token = move |number| {
            logs.0.push(number);
            Token(number, logs.1.clone())
        };
        let mut schedule = Schedule::new().add(
            move |mut all: Query<(Entity, &Number)>,
                  tick: CurrentTick,
                  mut commands: Commands,
                  mut parcels: EventWriter<Parcel>| {
                all.par_for_each_with((&mut commands, &mut parcels), |(commands, parcels), row| {
                    commands.insert(row.0, Cargo(token(row.1.0)));
                    parcels.send(Parcel(token(row.1.0)));
                    if row.1.0 == 600 {
                        fail_in_first_tick(tick);
                    }
                });
            },
        );
        let mut world = World::new();
        let mut parcels = world.event_cursor::<Parcel>();
        world.spawn_batch((0..1000).map(Number));

        on_threads(threads, || check_failing_tick(&mut schedule, &mut world));
        let [mut made, mut dropped] = [made.take(), drops.take()];
        made.sort_unstable();
        dropped.sort_unstable();
        assert!(made.contains(&600));
        assert_eq!(dropped, made);

        on_threads(threads, || assert_eq!(schedule.tick(&mut world).commands.applied(), 1000));
        assert_eq!(parcels.reader(&world).len(), 1000);
    }
}

#[test]
fn writes_and_events_from_before_the_panic_stay_and_the_failed_systems_events_go() {
    fn healthy(mut all: Query<&mut Number>, tick: CurrentTick, mut pings: EventWriter<Ping>) {
        all.for_each(|number| number.0 += 1);
        pings.send(Ping(tick.0 as u32));
    }
    fn failing(tick: CurrentTick, mut runs: Local<u32>, mut pings: EventWriter<Ping>) {
        *runs += 1;
        pings.send(Ping(100 + *runs));
        fail_in_first_tick(tick);
    }
    let outcome = same_on_any_pool(|| {
        let (mut world, log) = (World::new(), Log::new());
        world.spawn(Number(0));
        let mut schedule = Schedule::new().add(healthy).add(failing).add(listener(&log));
        check_failing_tick(&mut schedule, &mut world);
        schedule.tick(&mut world);
        (numbers(&world), log.take(), world.state_hash().unwrap())
    });
    assert_eq!((outcome.0, outcome.1), (vec![2], vec![1, 2, 102]));
}

#[test]
fn a_system_that_panicked_sees_the_same_changes_again() {
    let (mut world, log) = (World::new(), Log::new());
    world.spawn(Number(0));
    let seen = log.clone();
    let mut schedule =
        Schedule::new().add(move |changed: Query<(), Changed<Number>>, tick: CurrentTick| {
            seen.push(changed.count());
            fail_in_first_tick(tick);
        });
    check_failing_tick(&mut schedule, &mut world);
    schedule.tick(&mut world);
    schedule.tick(&mut world);
    assert_eq!(log.take(), [1, 1, 0]);
}

#[test]
fn a_panic_at_the_sync_point_drops_the_later_commands() {
    fn early(tick: CurrentTick, mut commands: Commands) {
        commands.spawn(Number(1));
        commands.queue(move |_| fail_in_first_tick(tick));
    }
    fn late(mut commands: Commands) {
        commands.spawn(Number(2));
    }
    let (mut world, mut schedule) = (World::new(), Schedule::new().add(early).add(late));
    check_failing_tick(&mut schedule, &mut world);
    assert_eq!(numbers(&world), [1]);
    schedule.tick(&mut world);
    assert_eq!(numbers(&world), [1, 1, 2]);
}
