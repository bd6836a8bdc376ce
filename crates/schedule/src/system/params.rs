//! The types that only exist as parameters of systems.

use std::ops::{Deref, DerefMut};

use throng_command_buffer::{CommandBuffer, Recorder};
use throng_storage::__private::{LaneList, Padded, Seal};
use throng_storage::{Entity, Event, Outbox, Resource, Sink, World};

/// State that one system keeps from tick to tick. It starts as `T::default()`, and counts as state
/// of the world, so `T` is an integer, a `bool` or derives `Resource`. The world keeps it under the
/// system's name, through snapshots, saves and rebuilt schedules, until it is
/// [discarded](World::discard_system_state). A transient one is the schedule's, and ends with that.
///
/// ```
/// # use throng::prelude::*;
/// fn spawn_three(mut spawned: Local<u32>, mut commands: Commands) {
///     if *spawned < 3 {
///         *spawned += 1;
///         commands.spawn(());
///     }
/// }
///
/// let mut world = World::new();
/// let mut schedule = Schedule::new().add(spawn_three);
/// (0..10).for_each(|_| _ = schedule.tick(&mut world));
/// assert_eq!(world.len(), 3);
/// ```
pub struct Local<'a, T: Resource + Default>(pub(crate) &'a mut T);

/// Borrows what the caller lent to [`Schedule::tick_with`](crate::Schedule::tick_with), which need
/// not be `Send`. The system runs on the caller's thread.
pub struct NonSend<'a, T>(pub(crate) &'a mut T);

/// Records structural changes for the tick's sync point. It dereferences to a [`Recorder`], and
/// `&mut Commands` is a [`Sink`].
pub struct Commands<'a>(pub(crate) &'a mut CommandBuffer);

/// Sends [`Event`]s, which readers see once the system has returned. It dereferences to an
/// [`Outbox`], and `&mut EventWriter` is a [`Sink`].
pub struct EventWriter<'a, E: Event>(pub(crate) &'a mut LaneList<Outbox<E>>);

/// The number of the running tick; the first is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CurrentTick(pub u64);

/// Reads parents and children. They change only at the sync point, so it conflicts with nothing.
#[derive(Clone, Copy)]
pub struct Hierarchy<'a>(pub(crate) &'a World);

impl<'a> Hierarchy<'a> {
    /// The entity's parent; `None` if it has none or is dead.
    #[inline]
    pub fn parent(self, entity: Entity) -> Option<Entity> {
        self.0.parent(entity)
    }

    /// The entity's children, in the order in which they were attached; none if it is dead.
    #[inline]
    pub fn children(self, entity: Entity) -> impl Iterator<Item = Entity> + 'a {
        self.0.children(entity)
    }
}

macro_rules! deref_mut {
    ($([$($parameters:tt)*] $type:ty => $target:ty $(, by $get:ident and $get_mut:ident)?;)*) => {$(
        impl<$($parameters)*> Deref for $type {
            type Target = $target;

            #[inline(always)]
            fn deref(&self) -> &$target {
                self.0$(.$get())?
            }
        }

        impl<$($parameters)*> DerefMut for $type {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut $target {
                self.0$(.$get_mut())?
            }
        }
    )*};
}

deref_mut! {
    [T: Resource + Default] Local<'_, T> => T;
    [T] NonSend<'_, T> => T;
    [] Commands<'_> => Recorder;
    [E: Event] EventWriter<'_, E> => Outbox<E>, by last and last_mut;
}

throng_storage::debug_by_value! {
    [Resource + Default] Local<'_, T>;
    [] NonSend<'_, T>;
}

throng_storage::debug_by_name! {
    [] Commands<'_>;
    [E: Event] EventWriter<'_, E>;
    [] Hierarchy<'_>;
}

impl<'a> Sink for &'a mut Commands<'_> {
    const SEAL: Seal = Seal;
    type Lanes = &'a mut [Padded<Recorder>];

    fn open(self, count: usize) -> Self::Lanes {
        Sink::open(&mut *self.0, count)
    }
}

impl<'a, E: Event> Sink for &'a mut EventWriter<'_, E> {
    const SEAL: Seal = Seal;
    type Lanes = &'a mut [Padded<Outbox<E>>];

    fn open(self, count: usize) -> Self::Lanes {
        self.0.open(count)
    }
}
