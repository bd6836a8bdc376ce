//! Batches: how entities are created, changed in shape, and destroyed.
//!
//! A batch has two phases. While it is open, each operation takes effect *logically* and in order:
//! ids are handed out, logs are written, and values that leave are moved to the graveyard. All
//! operations on one entity fold into one edit. Committing then moves each edited entity at most
//! once and runs none of the user's code, so it always finishes, also after a panic.

pub(crate) mod commit;
pub(crate) mod direct;
pub(crate) mod graveyard;
mod holes;
mod operations;
pub(crate) mod relabel;
pub(crate) mod route;
pub(crate) mod series;
pub(crate) mod values;
mod writes;

use std::marker::PhantomData;
use std::panic::Location;
use std::sync::{Mutex, PoisonError};

use bumpalo::Bump;

use self::holes::Holes;
use self::route::{Route, RouteKey};
use crate::layout::ids::{BundleId, GroupId, Slot, ValueId};
use crate::layout::moves::Moves;
use crate::panics::DelayedPanic;
use crate::types::payload::{Address, Payload};
use crate::{Bundle, Entity, World};

/// An open batch. Payloads must outlive `'scope`, which ends after the commit.
pub struct Batch<'scope, 'env: 'scope> {
    pub(crate) world: &'scope mut World,
    arena: &'scope Bump,
    /// Who is making the next change, for the journal.
    pub origin: Origin,
    /// Runs of like operations are common, so the last look-up is kept.
    last_route: Option<(RouteKey, Route)>,
    invariant: PhantomData<(&'scope mut &'scope (), &'env mut &'env ())>,
}

/// Where a structural change was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The system that recorded it, if one did.
    pub system: Option<&'static str>,
    /// The call site.
    pub location: &'static Location<'static>,
}

impl Origin {
    #[doc(hidden)]
    #[inline]
    pub fn new(system: Option<&'static str>, location: &'static Location<'static>) -> Self {
        Self { system, location }
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.system {
            Some(system) => write!(f, "system `{system}` at {}", self.location),
            None => write!(f, "{}", self.location),
        }
    }
}

/// The buffers of a batch, which the world keeps so that the next one allocates nothing.
#[derive(Default)]
pub(crate) struct BatchBuffers {
    /// In the order in which the entities were first touched, which decides their new rows.
    edits: Vec<Edit>,
    writes: Vec<Write>,
    moves: Moves,
    holes: Holes,
    shared_values: Vec<ValueId>,
    /// Where the next value of each of a bundle's parts goes.
    columns: Vec<Address>,
    /// The mutex only makes the arena `Sync`; it is never locked.
    arena: Mutex<Bump>,
}

/// All that the batch does to one entity.
#[derive(Clone, Copy)]
struct Edit {
    entity: Entity,
    /// Its row before the batch, or `NO_ROW` if the batch spawned it. The commit puts the new row here.
    row: Slot,
    /// `NO_GROUP` if the batch despawned it.
    group: GroupId,
    /// The latest of its writes that carries values, or `NO_WRITE`.
    last_write: u32,
}

/// Two `Option`s would make each edit 40% larger.
impl Edit {
    const NO_ROW: Slot = Slot::new(u32::MAX as usize);
    const NO_GROUP: GroupId = GroupId::new(u32::MAX as usize);

    #[inline(always)]
    fn row(&self) -> Option<Slot> {
        (self.row != Self::NO_ROW).then_some(self.row)
    }

    #[inline(always)]
    fn group(&self) -> Option<GroupId> {
        (self.group != Self::NO_GROUP).then_some(self.group)
    }
}

const NO_WRITE: u32 = u32::MAX;

/// A bundle that waits to be copied into an entity's final row.
#[derive(Clone, Copy)]
struct Write {
    edit: u32,
    /// The entity's write before this one, or `NO_WRITE`.
    previous: u32,
    bundle: BundleId,
    /// `None` if only the enable bit is to be set.
    payload: Option<Address>,
}

impl<'scope> Batch<'scope, '_> {
    /// Keeps a bundle in memory that lasts until the commit.
    #[inline]
    #[track_caller]
    pub fn stage<B: Bundle>(&self, bundle: B) -> Payload<'scope> {
        Payload::in_arena(self.arena, bundle)
    }
}

/// Opens a batch for `edit` and commits it, even if `edit` panics. Then drops what was removed.
#[inline]
#[track_caller]
pub fn batch<'env, R>(
    world: &mut World,
    edit: impl for<'scope> FnOnce(&mut Batch<'scope, 'env>) -> R,
) -> R {
    let origin = world.journal.origin(Location::caller());
    let mut arena = std::mem::take(world.buffers.arena_mut());
    let mut panic = DelayedPanic::default();
    let result = panic.catch(|| {
        let (world, arena) = (&mut *world, &arena);
        edit(&mut Batch { world, arena, origin, last_route: None, invariant: PhantomData })
    });
    commit::commit(&mut world.storage, &mut world.buffers);
    arena.reset();
    *world.buffers.arena_mut() = arena;
    world.storage.graveyard.drop_all(&mut panic);
    panic.resume();
    result.expect("a batch panicked while the thread was already unwinding")
}

impl BatchBuffers {
    #[inline]
    fn arena_mut(&mut self) -> &mut Bump {
        self.arena.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}
