//! Recording commands.

use std::panic::Location;

use bumpalo::Bump;
use throng_storage::__private::{Blank, BundleType, DelayedPanic, Payload};
use throng_storage::{Bundle, Enableable, EntityError, Prefab, World};

use crate::command::{BarrierContext, Command};
use crate::list::{CommandList, barrier_in, builder_in};
use crate::pending::{Recording, TargetKind};
use crate::{CommandKind, Ids, Pending, Target};

/// The methods that record commands. A [`CommandBuffer`](crate::CommandBuffer) and a system's
/// `Commands` dereference to one, and each job of a parallel pass gets its own.
///
/// A command whose target is dead by the time it is played is skipped: its payload is dropped, and
/// the report lists it.
///
/// A function that records for its caller takes `&mut Recorder`.
pub struct Recorder {
    pub(crate) list: CommandList,
    pub(crate) recording: Recording,
    pub(crate) spawns: u32,
}

impl Blank for Recorder {
    fn blank() -> Self {
        Self { list: CommandList::default(), recording: Recording::default(), spawns: 0 }
    }
}

throng_storage::debug_by_name!([] Recorder;);

impl Recorder {
    /// Creates an entity.
    #[inline(always)]
    #[track_caller]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Pending {
        refuse_repeats::<B>();
        let (pending, location) = (self.count_spawn(), Location::caller());
        self.list.record(
            #[inline(always)]
            |records, arena| records.spawn(Payload::in_arena(arena, bundle), location),
        );
        pending
    }

    /// Creates an entity from a bundle that links to earlier spawns. It is no barrier.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component)]
    /// struct Partner(Entity);
    ///
    /// let mut commands = CommandBuffer::new();
    /// let first = commands.spawn(());
    /// let second = commands.spawn_with(move |ids| Partner(ids.get(first)));
    /// commands.insert_with(first, move |ids| Partner(ids.get(second)));
    ///
    /// let mut world = World::new();
    /// let report = commands.apply(&mut world);
    /// let [first, second] = [first, second].map(|pending| report.entity(pending).unwrap());
    /// assert_eq!(world.get::<Partner>(first).unwrap().0, second);
    /// assert_eq!(world.get::<Partner>(second).unwrap().0, first);
    /// assert_eq!(report.batches(), 1);
    /// ```
    #[inline]
    #[track_caller]
    pub fn spawn_with<B: Bundle>(
        &mut self,
        build: impl FnOnce(&Ids<'_>) -> B + Send + 'static,
    ) -> Pending {
        refuse_repeats::<B>();
        self.push_spawn(|arena| Command::SpawnWith(builder_in(arena, Some(build))))
    }

    /// Spawns one instance of a prefab with `overrides` inserted into its root, for which the
    /// handle stands.
    #[track_caller]
    pub fn instantiate<B: Bundle>(&mut self, prefab: &Prefab, overrides: B) -> Pending {
        refuse_repeats::<B>();
        self.push_spawn(|arena| {
            Command::Instantiate(prefab.clone(), Payload::in_arena(arena, overrides))
        })
    }

    /// Gives the target the bundle's components, dropping any values that it had for them.
    #[inline(always)]
    #[track_caller]
    pub fn insert<B: Bundle>(&mut self, target: impl Into<Target>, bundle: B) {
        refuse_repeats::<B>();
        let location = Location::caller();
        match target.into().0 {
            TargetKind::Entity(entity) => self.list.record(
                #[inline(always)]
                |records, arena| records.insert(entity, Payload::in_arena(arena, bundle), location),
            ),
            TargetKind::Pending(pending) => {
                self.push(|arena| Command::Insert(pending, Payload::in_arena(arena, bundle)))
            }
        }
    }

    /// [`insert`](Self::insert) for a bundle that links to earlier spawns. It is no barrier.
    #[inline]
    #[track_caller]
    pub fn insert_with<B: Bundle>(
        &mut self,
        target: impl Into<Target>,
        build: impl FnOnce(&Ids<'_>) -> B + Send + 'static,
    ) {
        refuse_repeats::<B>();
        let target = target.into();
        self.push(|arena| Command::InsertWith(target, builder_in(arena, Some(build))));
    }

    /// Removes those of the bundle's components that the target has.
    #[inline]
    #[track_caller]
    pub fn remove<B: Bundle>(&mut self, target: impl Into<Target>) {
        self.remove_bundle(target.into(), BundleType::of::<B>());
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn remove_bundle(&mut self, target: Target, bundle: &'static BundleType) {
        let location = Location::caller();
        match target.0 {
            TargetKind::Entity(entity) => {
                self.list.record(|records, _| records.remove(entity, bundle, location))
            }
            TargetKind::Pending(pending) => self.push(|_| Command::Remove(pending, bundle)),
        }
    }

    /// Switches a component on or off at playback. `Toggle` in a query does it at once.
    #[inline]
    #[track_caller]
    pub fn set_enabled<T: Enableable>(&mut self, target: impl Into<Target>, enabled: bool) {
        let target = target.into();
        self.push(|_| Command::SetEnabled(target, BundleType::switching::<T>(enabled)));
    }

    /// Records [`World::despawn`]. The target and its descendants stay alive until the playback.
    #[inline]
    #[track_caller]
    pub fn despawn(&mut self, target: impl Into<Target>) {
        let location = Location::caller();
        match target.into().0 {
            TargetKind::Entity(entity) => {
                self.list.record(|records, _| records.despawn(entity, location))
            }
            TargetKind::Pending(pending) => self.push(|_| Command::Despawn(pending)),
        }
    }

    /// Runs a closure on the world as the earlier commands left it. It is a barrier: commands are
    /// not batched across it, so many closures make playback slow.
    #[track_caller]
    pub fn queue(&mut self, command: impl FnOnce(&mut World) + Send + 'static) {
        self.push_barrier(CommandKind::Closure, |world, _| {
            command(world);
            Vec::new()
        });
    }

    /// [`queue`](Self::queue) for an operation whose error is reported as a skipped command.
    #[doc(hidden)]
    #[track_caller]
    pub fn try_queue(
        &mut self,
        command: impl FnOnce(&mut World) -> Result<(), EntityError> + Send + 'static,
    ) {
        self.push_barrier(CommandKind::Closure, |world, _| Vec::from_iter(command(world).err()));
    }

    #[track_caller]
    pub(crate) fn push_barrier(
        &mut self,
        kind: CommandKind,
        run: impl FnOnce(&mut World, BarrierContext) -> Vec<EntityError> + Send + 'static,
    ) {
        self.push(|arena| Command::Barrier(barrier_in(arena, (kind, Some(run)))));
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn push_spawn(
        &mut self,
        make: impl for<'a> FnOnce(&'a Bump) -> Command<'a>,
    ) -> Pending {
        let pending = self.count_spawn();
        self.push(make);
        pending
    }

    #[inline(always)]
    pub(crate) fn count_spawn(&mut self) -> Pending {
        let number = self.spawns;
        self.spawns = number.checked_add(1).expect("too many spawns in one recording");
        Pending { recording: self.recording, number }
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn push(&mut self, make: impl for<'a> FnOnce(&'a Bump) -> Command<'a>) {
        let location = Location::caller();
        self.list.record(|records, arena| records.other(|| make(arena), location));
    }

    /// Drops what is recorded, and voids the pending handles for all later playbacks.
    pub(crate) fn restart(&mut self, panic: &mut DelayedPanic) {
        self.recording = self.recording.next();
        self.spawns = 0;
        self.list.clear(panic);
    }
}

/// Panics at the caller's line, and not at playback, if the bundle holds a component type twice.
#[inline(always)]
#[track_caller]
pub(crate) fn refuse_repeats<B: Bundle>() {
    BundleType::of::<B>();
}
