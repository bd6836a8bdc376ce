//! A panic reaches the caller, even one that is unwinding from another.

use std::panic::{AssertUnwindSafe, catch_unwind};

use throng::prelude::*;

#[derive(Component)]
struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!("bang");
    }
}

/// Whether `work` panics when a `Drop` calls it during another panic.
fn panics_while_unwinding(work: fn()) -> bool {
    struct Shutdown<'a>(fn(), &'a mut bool);
    impl Drop for Shutdown<'_> {
        fn drop(&mut self) {
            *self.1 = catch_unwind(self.0).is_err();
        }
    }
    let mut has_panicked = false;
    let crash = catch_unwind(AssertUnwindSafe(|| {
        let _shutdown = Shutdown(work, &mut has_panicked);
        panic!("the game crashes");
    }));
    assert!(crash.is_err());
    has_panicked
}

fn fail() {
    panic!("the disk is full");
}

#[test]
fn no_call_swallows_a_panic() {
    let calls: [fn(); _] = [
        || _ = Schedule::new().add(fail).tick(&mut World::new()),
        || _ = Schedule::read_only().add(non_send(fail)).tick(&mut World::new()),
        || _ = Schedule::new().add(|mut it: Commands| it.queue(|_| fail())).tick(&mut World::new()),
        || {
            let mut world = World::new();
            world.spawn(());
            world.query::<Entity>().par_for_each(|_| fail());
        },
        || {
            let mut world = World::new();
            let bomb = world.spawn(Bomb);
            _ = world.despawn(bomb);
        },
        || {
            let mut commands = CommandBuffer::new();
            commands.spawn(Bomb);
            commands.clear();
        },
    ];
    assert_eq!(calls.map(panics_while_unwinding), calls.map(|_| true));
}

#[test]
fn a_world_or_a_buffer_that_is_dropped_by_a_panic_does_not_abort() {
    let crash = catch_unwind(|| {
        let (mut world, mut commands) = (World::new(), CommandBuffer::new());
        world.spawn(Bomb);
        commands.spawn(Bomb);
        fail();
    });
    assert_eq!(crash.unwrap_err().downcast_ref(), Some(&"the disk is full"));
}
