//! Reductions, a user's own jobs, and working memory.

use throng::par_jobs;
use throng::prelude::*;

use crate::support::{
    Log, Number, Ping, check_panic, listener, numbers, on_threads, run, same_on_any_pool,
};

#[test]
fn a_sum_of_floats_has_the_same_bits_on_any_pool_and_in_every_tick() {
    let term = |number: u32| (number as f32).sqrt() * if number % 3 == 1 { -2.0 } else { 1.0 };
    let forwards: f32 = (0..20_000).map(term).sum();
    assert_ne!(forwards, (0..20_000).rev().map(term).sum::<f32>(), "the order has to matter");

    let sums = same_on_any_pool(|| {
        let (mut world, log) = (World::new(), Log::new());
        world.spawn_batch((0..20_000).map(Number));
        let sums = log.clone();
        let mut schedule = Schedule::new().add(move |mut all: Query<&Number>| {
            let mut sum = Reduction::new(0.0);
            all.par_for_each_with(&mut sum, |sum, number| *sum += term(number.0));
            sums.push(sum.finish(|left, right| left + right).to_bits());
        });
        run(&mut schedule, &mut world, 3);
        log.take()
    });
    assert_eq!(sums, [sums[0]; 3]);
    assert!((f32::from_bits(sums[0]) - forwards).abs() < 1.0);
}

#[test]
fn a_reduction_combines_in_query_order() {
    for count in [0, 1, 257, 17_000] {
        let list = same_on_any_pool(|| {
            let mut world = World::new();
            world.spawn_batch((0..count).map(Number));
            let mut list = Reduction::new(Vec::new());
            world
                .query::<&Number>()
                .par_for_each_with(&mut list, |list, number| list.push(number.0));
            list.finish(|left, right| [left, right].concat())
        });
        assert_eq!(list, Vec::from_iter(0..count));
    }
}

#[test]
fn a_users_own_jobs_record_commands_and_events_in_the_order_of_the_jobs() {
    for count in [0, 1, 63, 64, 65, 1000] {
        let work = move |mut commands: Commands, mut pings: EventWriter<Ping>| {
            let mut jobs = Vec::from_iter(0..count);
            par_jobs(&mut jobs, (&mut commands, &mut pings), |(commands, pings), job| {
                commands.spawn(Number(*job));
                pings.send(Ping(*job));
                *job += 1;
            });
            assert!(jobs.into_iter().eq(1..=count));
        };
        same_on_any_pool(|| {
            let (mut world, log) = (World::new(), Log::new());
            Schedule::new().add(work).add(listener(&log)).tick(&mut world);
            assert_eq!([numbers(&world), log.take()], [(); 2].map(|()| Vec::from_iter(0..count)));
            world.state_hash().unwrap()
        });
    }
}

#[test]
fn scratch_values_are_kept_between_ticks() {
    for threads in [1, 3] {
        let (mut world, made) = (World::new(), Log::new());
        world.spawn_batch((0..2000).map(Number));
        let log = made.clone();
        let mut schedule =
            Schedule::new().add(move |mut all: Query<&mut Number>, scratch: &mut Scratch<u32>| {
                let make = || {
                    log.push(());
                    0
                };
                all.par_for_each_with(scratch.or_else(make), |memory, number| {
                    *memory = number.0;
                    number.0 = *memory + 1;
                });
            });
        on_threads(threads, || {
            schedule.tick(&mut world);
            assert!(made.take().len() >= threads);
            run(&mut schedule, &mut world, 4);
        });
        assert_eq!(numbers(&world), Vec::from_iter(5..2005));
        // With more threads, a job may find each value busy just as it looks, and make a spare.
        assert!(threads > 1 || made.take().is_empty());
    }
}

#[test]
fn nested_jobs_never_share_a_scratch_value() {
    let mut scratch = Scratch::default();
    let mut jobs = Vec::from_iter(0..200);
    on_threads(2, || {
        par_jobs(&mut jobs, scratch.or_else(|| 0), |memory, job| {
            *memory = *job;
            // This runs other jobs on the same thread, as waiting for nested work would.
            rayon::yield_now();
            *job = *memory + 1;
        });
    });
    assert_eq!(jobs, Vec::from_iter(1..=200));
}

#[test]
fn a_scratch_value_that_a_panic_left_behind_is_not_used_again() {
    let mut scratch = Scratch::default();
    let mut jobs = [true];
    on_threads(1, || {
        check_panic(&["out of cheese"], || {
            par_jobs(&mut jobs, scratch.or_else(|| false), |is_dirty, _| {
                *is_dirty = true;
                panic!("out of cheese");
            });
        });
        par_jobs(&mut jobs, scratch.or_else(|| false), |is_dirty, job| *job = *is_dirty);
    });
    assert_eq!(jobs, [false]);
}
