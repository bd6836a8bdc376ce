//! The commands that form no series: the rarer kinds, and those for an entity not yet spawned.

use bumpalo::boxed::Box;
use throng_storage::__private::{Batch, BundleType, Payload};
use throng_storage::{Entity, EntityError, Origin, Prefab, World};

use crate::{CommandKind, Ids, Pending, Target};

/// Dropping a command drops its payload or closure, unused.
// The tag and every field are whole words. After a single byte the rest would be copied from an odd
// address, and such a load stalls.
#[repr(usize)]
pub(crate) enum Command<'a> {
    SpawnWith(Box<'a, dyn Builder>),
    Instantiate(Prefab, Payload<'a>),
    #[cfg(feature = "serde")]
    Merge(throng_storage::Scene),
    Insert(Pending, Payload<'a>),
    InsertWith(Target, Box<'a, dyn Builder>),
    Remove(Pending, &'static BundleType),
    SetEnabled(Target, &'static BundleType),
    Despawn(Pending),
    EditPair(Box<'a, dyn PairEdit>),
    Barrier(Box<'a, dyn Barrier>),
}

impl Command<'_> {
    #[inline]
    pub(crate) fn kind(&self) -> CommandKind {
        match self {
            Self::SpawnWith(_) | Self::Instantiate(..) => CommandKind::Spawn,
            #[cfg(feature = "serde")]
            Self::Merge(_) => CommandKind::Spawn,
            Self::Insert(..) | Self::InsertWith(..) => CommandKind::Insert,
            Self::Remove(..) => CommandKind::Remove,
            Self::SetEnabled(..) => CommandKind::SetEnabled,
            Self::Despawn(_) => CommandKind::Despawn,
            Self::EditPair(edit) => edit.kind(),
            Self::Barrier(barrier) => barrier.kind(),
        }
    }
}

/// Makes a bundle at playback, when earlier spawns have their ids. Called once.
pub(crate) trait Builder: Send {
    fn build<'s>(&mut self, ids: &Ids<'_>, batch: &Batch<'s, '_>) -> Payload<'s>;
}

impl<B: throng_storage::Bundle, F: FnOnce(&Ids<'_>) -> B + Send> Builder for Option<F> {
    fn build<'s>(&mut self, ids: &Ids<'_>, batch: &Batch<'s, '_>) -> Payload<'s> {
        batch.stage(self.take().expect("a command is played once")(ids))
    }
}

/// Changes a pair at playback.
pub(crate) trait PairEdit: Send {
    fn kind(&self) -> CommandKind;
    /// The source and the target.
    fn ends(&self) -> [Target; 2];
    /// Called once.
    fn play(&mut self, batch: &mut Batch<'_, '_>, ends: [Entity; 2]) -> Result<(), EntityError>;
}

impl<F> PairEdit for (CommandKind, [Target; 2], Option<F>)
where
    F: FnOnce(&mut Batch<'_, '_>, Entity, Entity) -> Result<(), EntityError> + Send,
{
    fn kind(&self) -> CommandKind {
        self.0
    }

    fn ends(&self) -> [Target; 2] {
        self.1
    }

    fn play(&mut self, batch: &mut Batch<'_, '_>, ends: [Entity; 2]) -> Result<(), EntityError> {
        self.2.take().expect("a command is played once")(batch, ends[0], ends[1])
    }
}

/// Needs the whole world as the earlier commands left it, and so ends a batch. Called once.
pub(crate) trait Barrier: Send {
    fn kind(&self) -> CommandKind;
    fn run(&mut self, world: &mut World, context: BarrierContext) -> Vec<EntityError>;
}

#[derive(Clone, Copy)]
pub(crate) struct BarrierContext {
    pub(crate) origin: Origin,
    /// The change version at which the recording system ran the time before, if that is known.
    pub(crate) last_run: Option<u64>,
}

impl<F> Barrier for (CommandKind, Option<F>)
where
    F: FnOnce(&mut World, BarrierContext) -> Vec<EntityError> + Send,
{
    fn kind(&self) -> CommandKind {
        self.0
    }

    fn run(&mut self, world: &mut World, context: BarrierContext) -> Vec<EntityError> {
        self.1.take().expect("a command is played once")(world, context)
    }
}
