//! Random scripts.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::components::BUNDLES;

pub const RING: usize = 2;

#[derive(Clone, Debug)]
pub enum Step {
    Immediate(Operation),
    /// One playback.
    Deferred(Vec<Operation>),
    /// A parallel pass that writes or toggles the rows whose index the number divides.
    Write(u32),
    Toggle(u32),
    SumChunks,
    CapturePrefab(Targets),
    /// Refills or restores one of a ring of snapshots.
    Snapshot(usize),
    Restore(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Spawn {
        bundle: u8,
        value: u32,
        count: u32,
    },
    Instantiate {
        bundle: u8,
        value: u32,
    },
    SpawnChild(Targets),
    Each(Targets, Change),
    /// Links each target to the one before, as its parent or by a plain link.
    Chain {
        targets: Targets,
        as_parent: bool,
    },
    Orphan(Targets),
    DespawnInClosure(Targets),
    All {
        filter: u8,
        team: Option<u32>,
        change: Change,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Insert { bundle: u8, value: u32 },
    Remove { bundle: u8 },
    SetSwitch(bool),
    Despawn,
}

/// Positions among the known handles, counted from the newest, so that operations often collide.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    first: usize,
    count: usize,
    stride: usize,
}

impl Targets {
    pub fn positions(self, known: usize) -> impl Iterator<Item = usize> {
        (0..self.count.min(known))
            .map(move |nth| known - 1 - (self.first + nth * self.stride) % known)
    }
}

fn targets(most: usize) -> impl Strategy<Value = Targets> {
    let first = prop_oneof![3 => 0..4usize, 1 => 0..2000usize];
    let count = prop_oneof![2 => 1..4usize, 1 => 1..most];
    (first, count, prop_oneof![Just(1), 0..9usize]).prop_map(|(first, count, stride)| Targets {
        first,
        count,
        stride,
    })
}

fn change() -> impl Strategy<Value = Change> {
    prop_oneof![
        6 => (0..BUNDLES, 0..1000u32).prop_map(|(bundle, value)| Change::Insert { bundle, value }),
        4 => (0..BUNDLES).prop_map(|bundle| Change::Remove { bundle }),
        1 => any::<bool>().prop_map(Change::SetSwitch),
        1 => Just(Change::Despawn),
    ]
}

fn operation() -> impl Strategy<Value = Operation> {
    let count = prop_oneof![8 => 1..4u32, 1 => 255..258u32, 1 => 500..800u32];
    prop_oneof![
        4 => (0..BUNDLES, 0..1000u32, count).prop_map(|(bundle, value, count)| Operation::Spawn { bundle, value, count }),
        1 => (0..BUNDLES, 0..1000u32).prop_map(|(bundle, value)| Operation::Instantiate { bundle, value }),
        1 => targets(8).prop_map(Operation::SpawnChild),
        12 => (targets(700), change()).prop_map(|(targets, change)| Operation::Each(targets, change)),
        2 => (targets(12), any::<bool>()).prop_map(|(targets, as_parent)| Operation::Chain { targets, as_parent }),
        1 => targets(8).prop_map(Operation::Orphan),
        1 => targets(4).prop_map(Operation::DespawnInClosure),
        3 => (0..4u8, proptest::option::weighted(0.3, 0..3u32), change())
            .prop_map(|(filter, team, change)| Operation::All { filter, team, change }),
    ]
}

pub fn script() -> impl Strategy<Value = Vec<Step>> {
    let step = prop_oneof![
            6 => operation().prop_map(Step::Immediate),
            6 => vec(operation(), 0..10).prop_map(Step::Deferred),
            1 => (1..400u32).prop_map(Step::Write),
            1 => (1..5u32).prop_map(Step::Toggle),
            1 => Just(Step::SumChunks),
    2 => (0..RING).prop_map(Step::Snapshot),
    2 => (0..RING).prop_map(Step::Restore),
            1 => targets(2).prop_map(Step::CapturePrefab),
        ];
    vec(step, 1..32)
}
