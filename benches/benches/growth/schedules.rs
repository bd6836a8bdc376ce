//! Systems and their buffers.

use throng::SystemConfig;
use throng::prelude::*;

use crate::case::{Case, milliseconds};

const SYSTEMS: [usize; 2] = [1_000, 10_000];
const BURSTS: [usize; 2] = [100_000, 1_000_000];

pub const CASES: &[Case] = &[
    Case {
        name: "Add and prepare systems of one name",
        unit: "ms",
        sizes: SYSTEMS,
        measure: |size| add_and_prepare(size, || (|| {}).named("idle")),
    },
    Case {
        name: "Add and prepare systems of one name, with state, a set and a condition",
        unit: "ms",
        sizes: SYSTEMS,
        measure: |size| add_and_prepare(size, || listen.in_set("all").run_if(every(2))),
    },
    Case {
        name: "Memory left by commands after `shrink_to_fit`",
        unit: "kB",
        sizes: BURSTS,
        measure: |size| {
            kilobytes_left(Schedule::new().add(move |tick: CurrentTick, mut commands: Commands| {
                for _ in (0..size).filter(|_| tick.0 == 1) {
                    commands.insert(Entity::DANGLING, Number(0));
                }
            }))
        },
    },
    Case {
        name: "Memory left by events after `shrink_to_fit`",
        unit: "kB",
        sizes: BURSTS,
        measure: |size| {
            let send = move |tick: CurrentTick, mut pings: EventWriter<Ping>| {
                (0..size).filter(|_| tick.0 == 1).for_each(|_| _ = pings.send(Ping));
            };
            kilobytes_left(Schedule::new().add(send).add(listen))
        },
    },
];

#[derive(Component)]
struct Number(u32);
#[derive(Event)]
struct Ping;

fn listen(mut runs: Local<u32>, mut pings: EventReader<Ping>, mut numbers: Query<&mut Number>) {
    *runs += 1;
    pings.par_deliver(&mut numbers, |number, _| number.0 += 1);
}

fn add_and_prepare(count: usize, system: fn() -> SystemConfig) -> f64 {
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    milliseconds(|| {
        schedule = (0..count).map(|_| system()).fold(Schedule::new(), Schedule::add);
        schedule.prepare(&mut world);
    })
}

/// What stays allocated after a busy first tick, three quiet ones and `shrink_to_fit`.
fn kilobytes_left(mut schedule: Schedule) -> f64 {
    let mut world = World::new();
    world.spawn(Number(0));
    // Allocations are counted for each thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let play = || {
        (0..4).for_each(|_| _ = schedule.tick(&mut world));
        world.shrink_to_fit();
    };
    pool.install(|| allocation_counter::measure(play)).bytes_current as f64 / 1e3
}
