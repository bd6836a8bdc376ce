//! A snapshot, a fork or a save holds a whole tick, or is refused.

use std::panic::{AssertUnwindSafe, catch_unwind};

use throng::prelude::*;
use throng::{Snapshot, SnapshotError};

#[track_caller]
fn check_copies(world: &World, refusal: Option<SnapshotError>) {
    assert_eq!(world.snapshot().err(), refusal);
    assert_eq!(world.fork().err(), refusal);
    #[cfg(feature = "serde")]
    assert_eq!(
        world.save(Vec::new()).err().map(|it| it.to_string()),
        refusal.map(|it| it.to_string())
    );
}

fn queueing(closure: fn(&mut World)) -> Schedule {
    Schedule::new().add(move |mut commands: Commands| commands.queue(closure))
}

#[test]
fn a_queued_closure_can_neither_copy_nor_replace_the_world() {
    let mut world = World::new();
    let mut schedule = queueing(|world| {
        check_copies(world, Some(SnapshotError::MidTick));
        let empty = World::new();
        assert_eq!(world.restore(&empty.snapshot().unwrap()), Err(SnapshotError::MidTick));
        #[cfg(feature = "serde")]
        {
            let mut save = Vec::new();
            empty.save(&mut save).unwrap();
            let outcome = world.load(&save[..], &throng::Schema::new());
            assert!(matches!(outcome, Err(throng::LoadError::MidTick)));
        }
        // A tick within the tick does not end it.
        Schedule::new().tick(world);
        check_copies(world, Some(SnapshotError::MidTick));
    });
    assert_eq!(schedule.tick(&mut world).commands.applied(), 1);
    check_copies(&world, None);
}

#[test]
fn a_buffer_that_is_applied_between_ticks_may_copy_the_world() {
    let mut commands = CommandBuffer::new();
    commands.queue(|world| check_copies(world, None));
    assert_eq!(commands.apply(&mut World::new()).applied(), 1);
}

#[test]
fn a_tick_that_panicked_is_not_copied_until_the_world_is_whole_again() {
    fn fail() {
        panic!("out of cheese");
    }
    let fails = |mut schedule: Schedule, world: &mut World| {
        assert!(catch_unwind(AssertUnwindSafe(|| _ = schedule.tick(world))).is_err());
    };
    let mut world = World::new();
    let mut snapshot = world.snapshot().unwrap();
    fails(Schedule::read_only().add(fail), &mut world);
    check_copies(&world, None);

    fails(Schedule::new().add(fail), &mut world);
    Schedule::read_only().tick(&mut world);
    check_copies(&world, Some(SnapshotError::AfterPanic));
    assert_eq!(world.snapshot_into(&mut snapshot), Err(SnapshotError::AfterPanic));
    world.restore(&snapshot).unwrap();
    check_copies(&world, None);
    assert_eq!(world.current_tick(), 0);

    fails(queueing(|_| fail()), &mut world);
    check_copies(&world, Some(SnapshotError::AfterPanic));
    Schedule::new().tick(&mut world);
    check_copies(&world, None);
}

#[test]
fn a_snapshot_that_was_never_filled_is_not_restored() {
    #[derive(Resource)]
    struct Socket(#[expect(dead_code, reason = "it only keeps the type from being copied")] u8);

    let (mut world, mut snapshot) = (World::new(), Snapshot::default());
    world.insert_resource(Socket(0));
    let entity = world.spawn(());
    assert!(world.snapshot_into(&mut snapshot).is_err());
    assert_eq!(world.restore(&snapshot), Err(SnapshotError::Empty));
    assert!(world.contains(entity));

    World::new().snapshot_into(&mut snapshot).unwrap();
    world.restore(&snapshot).unwrap();
    assert!(world.is_empty());
}
