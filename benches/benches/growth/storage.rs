//! Archetypes, shared values, entity ids and the hierarchy.

use std::hint::black_box;

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use crate::case::{Case, milliseconds};

const TABLES: [usize; 2] = [10_000, 100_000];
const CROWDS: [usize; 2] = [100_000, 1_000_000];

pub const CASES: &[Case] = &[
    Case {
        name: "Memory after tables are cleared and shrunk",
        unit: "MB",
        sizes: TABLES,
        measure: |size| {
            let mut world = World::new();
            (0..size).for_each(|pattern| _ = spawn_pattern(&mut world, pattern));
            world.clear();
            world.shrink_to_fit();
            megabytes(&world)
        },
    },
    Case {
        name: "Most memory while tables come and go",
        unit: "MB",
        sizes: [14_000, 140_000],
        measure: |size| {
            let mut most = 0f64;
            churn_tables(size, |world| most = most.max(megabytes(world)));
            most
        },
    },
    Case {
        name: "Tables come and go",
        unit: "ms",
        sizes: [14_000, 140_000],
        measure: |size| milliseconds(|| churn_tables(size, |_| {})),
    },
    Case {
        name: "Clear entities with a unique and a common shared value",
        unit: "ms",
        sizes: TABLES,
        measure: |size| {
            let mut world = World::new();
            world.spawn_batch((0..size).map(|it| (Shared(Own(it)), Shared(Common))));
            milliseconds(|| world.clear())
        },
    },
    Case {
        name: "Hash the 1,000 that remain of a crowd",
        unit: "µs",
        sizes: CROWDS,
        measure: |size| with_survivors(size, |world| _ = black_box(world.state_hash().unwrap())),
    },
    Case {
        name: "Snapshot the 1,000 that remain of a crowd",
        unit: "µs",
        sizes: CROWDS,
        measure: |size| with_survivors(size, |world| _ = black_box(world.snapshot().unwrap())),
    },
    Case {
        name: "Refill a snapshot of the 1,000 that remain of a crowd",
        unit: "µs",
        sizes: CROWDS,
        measure: |size| {
            let mut snapshot = Default::default();
            with_survivors(size, |world| world.snapshot_into(&mut snapshot).unwrap())
        },
    },
    Case {
        name: "Save the 1,000 that remain of a crowd",
        unit: "µs",
        sizes: CROWDS,
        measure: |size| with_survivors(size, |world| world.save(std::io::sink()).unwrap()),
    },
    Case {
        name: "Refill a snapshot of a still crowd",
        unit: "µs",
        sizes: CROWDS,
        measure: |size| refill(&crowd(size).0),
    },
    Case {
        name: "Refill a snapshot of a still crowd with one `ChildOf`",
        unit: "µs",
        sizes: CROWDS,
        measure: |size| {
            let (mut world, entities) = crowd(size);
            world.spawn(ChildOf(entities[0]));
            refill(&world)
        },
    },
    Case {
        name: "Memory of one `ChildOf` in a crowd",
        unit: "kB",
        sizes: CROWDS,
        measure: |size| {
            let (mut world, entities) = crowd(size);
            let before = megabytes(&world);
            world.insert(entities[size - 1], ChildOf(entities[0])).unwrap();
            (megabytes(&world) - before) * 1e3
        },
    },
    Case {
        name: "Chain entities that have children",
        unit: "ms",
        sizes: TABLES,
        measure: |size| {
            let (mut world, links) = crowd(size);
            world.spawn_batch(links.iter().map(|&it| ChildOf(it)));
            milliseconds(|| {
                links.windows(2).for_each(|pair| world.insert(pair[1], ChildOf(pair[0])).unwrap());
            })
        },
    },
];

#[derive(Component, Clone, Copy, Hash, Serialize, Deserialize)]
struct Number(u32);

#[derive(Component)]
struct Bit<const N: usize>(#[expect(dead_code)] u32);

#[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
struct Own(usize);

#[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
struct Common;

fn megabytes(world: &World) -> f64 {
    world.stats().bytes as f64 / 1e6
}

/// An entity in a table of its own for each `pattern` below 2^18.
fn spawn_pattern(world: &mut World, pattern: usize) -> Entity {
    let entity = world.spawn(());
    macro_rules! bits {
        ($($n:literal)*) => {$(
            if pattern >> $n & 1 == 1 {
                world.insert(entity, Bit::<$n>(0)).unwrap();
            }
        )*};
    }
    bits!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17);
    entity
}

fn churn_tables(count: usize, mut sample: impl FnMut(&World)) {
    let mut world = World::new();
    for pattern in 0..count {
        let entity = spawn_pattern(&mut world, pattern);
        world.despawn(entity).unwrap();
        if pattern % 100 == 0 {
            sample(&world);
        }
    }
}

fn crowd(size: usize) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..size as u32).map(Number));
    (world, entities)
}

/// Times a job on a world of which all but 1,000, spread over its ids, have been despawned.
fn with_survivors(size: usize, mut job: impl FnMut(&World)) -> f64 {
    let (mut world, entities) = crowd(size);
    for cohort in entities.chunks(size / 1000) {
        cohort[1..].iter().for_each(|&it| world.despawn(it).unwrap());
    }
    microseconds_each(|| job(&world))
}

fn refill(world: &World) -> f64 {
    let mut snapshot = Default::default();
    microseconds_each(|| world.snapshot_into(&mut snapshot).unwrap())
}

/// Leaves out the first run, which pays for all that has changed before it.
fn microseconds_each(mut job: impl FnMut()) -> f64 {
    job();
    milliseconds(|| (0..100).for_each(|_| job())) * 10.0
}
