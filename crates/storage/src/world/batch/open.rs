//! Opening a batch, and closing it.

use std::marker::PhantomData;
use std::panic::Location;

use bumpalo::Bump;

use crate::base::panics::DelayedPanic;
use crate::layout::transition::{Transition, TransitionKey};
use crate::moves::commit::commit;
use crate::types::payload::Payload;
use crate::{Bundle, Origin, World};

/// An open batch. Payloads must outlive `'scope`, which ends after the commit.
pub struct Batch<'scope, 'env: 'scope> {
    pub(crate) world: &'scope mut World,
    pub(crate) arena: &'scope Bump,
    /// Who is making the next change, for the journal.
    pub origin: Origin,
    /// Runs of like operations are common, so the last look-up is kept.
    pub(super) last_transition: Option<(TransitionKey, Transition)>,
    invariant: PhantomData<(&'scope mut &'scope (), &'env mut &'env ())>,
}

impl<'scope> Batch<'scope, '_> {
    /// Keeps a bundle in memory that lasts until the commit.
    #[inline]
    #[track_caller]
    pub fn stage<B: Bundle>(&self, bundle: B) -> Payload<'scope> {
        Payload::in_arena(self.arena, bundle)
    }
}

impl<'env> Batch<'_, 'env> {
    /// Opens a batch for `edit` and commits it, even if `edit` panics. Then drops what was removed,
    /// and runs the hooks.
    #[inline]
    #[track_caller]
    pub fn run<R>(
        world: &mut World,
        edit: impl for<'scope> FnOnce(&mut Batch<'scope, 'env>) -> R,
    ) -> R {
        let origin = world.journal.origin(Location::caller());
        let mut arena = std::mem::take(world.buffers.arena_mut());
        let mut panic = DelayedPanic::default();
        let result = panic.catch(|| {
            let (world, arena) = (&mut *world, &arena);
            edit(&mut Batch { world, arena, origin, last_transition: None, invariant: PhantomData })
        });
        commit(&mut world.storage, &mut world.buffers);
        arena.reset();
        *world.buffers.arena_mut() = arena;
        world.storage.drops.drop_all(&mut panic);
        if !world.hooks.due.is_empty() {
            world.run_hooks(&mut panic);
        }
        panic.resume();
        result.expect("a batch panicked while the thread was already unwinding")
    }
}
