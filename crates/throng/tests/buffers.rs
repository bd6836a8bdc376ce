//! `shrink_to_fit` gives back what a busy tick has left in systems' buffers.
//!
//! Using `allocation_counter` replaces the global allocator, hence a test binary of its own.

use throng::prelude::*;

const BURST: usize = 200_000;

#[derive(Event)]
struct Ping;
#[derive(Component)]
struct Listener;

fn burst(tick: CurrentTick, mut commands: Commands, mut pings: EventWriter<Ping>) {
    for _ in (0..BURST).filter(|_| tick.0 == 1) {
        commands.despawn(Entity::DANGLING);
        pings.send(Ping);
    }
}

fn listen(mut pings: EventReader<Ping>, mut all: Query<&Listener>, scratch: &mut Scratch<Vec<u8>>) {
    let size = 8 * pings.len();
    pings.par_deliver_with(&mut all, scratch.or_else(move || vec![0; size]), |_, _, _| {});
}

/// How many bytes stay allocated after the burst, three quiet ticks and `then`.
fn bytes_left(mut schedule: Schedule, then: fn(&mut World)) -> i64 {
    let mut world = World::new();
    world.spawn(Listener);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let play = || {
        (0..4).for_each(|_| _ = schedule.tick(&mut world));
        then(&mut world);
    };
    pool.install(|| allocation_counter::measure(play)).bytes_current
}

fn busy() -> Schedule {
    Schedule::new().add(burst).add(listen)
}

#[test]
fn shrinking_the_world_reaches_its_schedules() {
    assert!(bytes_left(busy(), |_| {}) > 50 * BURST as i64);
    assert!(bytes_left(busy(), World::shrink_to_fit) < 50_000);
}

#[test]
fn so_does_shrinking_it_in_a_queued_closure() {
    let shrink = |mut commands: Commands| commands.queue(World::shrink_to_fit);
    assert!(bytes_left(busy().add(shrink), |_| {}) < 50_000);
}
