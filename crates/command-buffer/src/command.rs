//! Commands as they are stored.

use std::panic::Location;

use bumpalo::boxed::Box;
use throng_storage::__private::{Batch, BundleType, Payload};
use throng_storage::{EntityError, Origin, Prefab, World};

use crate::{CommandKind, Ids, Target};

pub(crate) struct Record<'a> {
    pub(crate) command: Command<'a>,
    pub(crate) location: &'static Location<'static>,
}

/// Dropping a command drops its payload or closure, unused.
pub(crate) enum Command<'a> {
    Spawn(Payload<'a>),
    SpawnWith(Box<'a, dyn Builder>),
    Instantiate(Prefab, Payload<'a>),
    Insert(Target, Payload<'a>),
    InsertWith(Target, Box<'a, dyn Builder>),
    Remove(Target, &'static BundleType),
    SetEnabled(Target, &'static BundleType),
    Despawn(Target),
    Barrier(CommandKind, Box<'a, dyn Barrier>),
}

impl Command<'_> {
    #[inline]
    pub(crate) fn kind(&self) -> CommandKind {
        match self {
            Self::Spawn(_) | Self::SpawnWith(_) | Self::Instantiate(..) => CommandKind::Spawn,
            Self::Insert(..) | Self::InsertWith(..) => CommandKind::Insert,
            Self::Remove(..) => CommandKind::Remove,
            Self::SetEnabled(..) => CommandKind::SetEnabled,
            Self::Despawn(_) => CommandKind::Despawn,
            Self::Barrier(kind, _) => *kind,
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

/// Needs the whole world as the earlier commands left it, and so ends a batch. Called once.
pub(crate) trait Barrier: Send {
    fn run(&mut self, world: &mut World, context: BarrierContext) -> Vec<EntityError>;
}

#[derive(Clone, Copy)]
pub(crate) struct BarrierContext {
    pub(crate) origin: Origin,
    /// The change version at which the recording system ran the time before.
    pub(crate) last_run: u64,
}

impl<F: FnOnce(&mut World, BarrierContext) -> Vec<EntityError> + Send> Barrier for Option<F> {
    fn run(&mut self, world: &mut World, context: BarrierContext) -> Vec<EntityError> {
        self.take().expect("a command is played once")(world, context)
    }
}
