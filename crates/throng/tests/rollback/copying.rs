//! What cannot be copied, and copies that fail.

use std::any::type_name;

use throng::SnapshotError;
use throng::prelude::*;

use crate::support::*;

#[derive(Component, ChunkComponent, Resource, Event, Default)]
struct Socket(#[expect(dead_code)] u16);

#[test]
fn a_type_that_cannot_be_copied_is_named_wherever_it_is() {
    let holders: [fn(&mut World) -> Schedule; 5] = [
        |world| (Schedule::new(), world.spawn(Socket(1))).0,
        |world| (Schedule::new(), world.insert_resource(Socket(1))).0,
        |world| (Schedule::new(), world.outbox().send(Socket(1))).0,
        |_| Schedule::new().add(|_: Local<Socket>| {}),
        |world| {
            world.spawn(PerChunk::<Socket>::new());
            Schedule::new().add(|mut all: Query<&mut PerChunk<Socket>>| {
                all.for_each_chunk(|it| *it = Some(Socket(1)))
            })
        },
    ];
    for hold in holders {
        let (mut world, _) = numbered(1);
        let (mut snapshot, hash) = (world.snapshot().unwrap(), world.state_hash());
        let mut schedule = hold(&mut world);
        schedule.tick(&mut world);

        let refusal = Some(SnapshotError::NotClone(type_name::<Socket>()));
        assert_eq!(
            (world.snapshot_into(&mut snapshot).err(), world.fork().err()),
            (refusal, refusal)
        );
        world.restore(&snapshot).unwrap();
        assert_eq!(world.state_hash(), hash);
    }
}

#[test]
fn a_clone_that_panics_leaves_the_world_as_it_was() {
    let (ledger, mut world) = (Ledger::default(), World::new());
    let entities =
        world.spawn_batch((0..4).map(|it| (Number(it), ledger.faulty(Fault::InClone(10)))));
    let snapshot = world.snapshot().unwrap();
    world.despawn(entities[0]).unwrap();

    assert_panics(&["faulty clone"], || world.restore(&snapshot));
    world.check_invariants();
    assert!(world.query::<&Number>().iter().map(|it| it.0).eq([3, 1, 2]));
    drop((world, snapshot));
    ledger.assert_each_dropped_once();
}

#[test]
fn a_drop_that_panics_does_not_keep_a_restore_from_finishing() {
    let (ledger, (mut world, _)) = (Ledger::default(), numbered(2));
    let (own, foreign, hash) =
        (world.snapshot().unwrap(), numbered(2).0.snapshot().unwrap(), world.state_hash());
    for snapshot in [own, foreign] {
        world.spawn_batch([Fault::InDrop, Fault::None, Fault::InDrop].map(|it| ledger.faulty(it)));
        assert_panics(&["faulty drop"], || world.restore(&snapshot));
        world.check_invariants();
        assert_eq!(world.state_hash(), hash);
        ledger.assert_each_dropped_once();
    }
}

#[test]
fn a_value_that_changes_behind_a_shared_reference_is_never_skipped() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    #[derive(Component)]
    struct Hits(AtomicU32);
    impl Clone for Hits {
        fn clone(&self) -> Self {
            Self(self.0.load(Relaxed).into())
        }
    }
    let mut world = World::new();
    let entity = world.spawn(Hits(1.into()));
    let snapshot = world.snapshot().unwrap();
    world.get::<Hits>(entity).unwrap().0.store(2, Relaxed);
    world.restore(&snapshot).unwrap();
    assert_eq!(world.get::<Hits>(entity).unwrap().0.load(Relaxed), 1);
}
