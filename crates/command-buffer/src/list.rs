//! Recorded commands together with the arena that holds their payloads.
//!
//! Invariant: the records borrow from the arena, which is reset or dropped only after them. Their
//! `'static` is a stand-in for that borrow and never leaves this module.
#![allow(unsafe_code)]

use bumpalo::Bump;
use bumpalo::boxed::Box;
use throng_storage::__private::DelayedPanic;

use crate::command::{Barrier, Builder, PairEdit};
use crate::records::{Records, Unplayed};

#[derive(Default)]
pub(crate) struct CommandList {
    records: Records<'static>,
    arena: Bump,
}

// SAFETY: The only method that takes `&self` counts the records, and reads no command.
unsafe impl Sync for CommandList {}

impl CommandList {
    #[inline(always)]
    pub(crate) fn record(&mut self, add: impl for<'a> FnOnce(&mut Records<'a>, &'a Bump)) {
        // SAFETY: `add` works for any lifetime, so it keeps no record, and the new ones borrow
        // nothing but the arena's memory, which does not move with the `Bump` and outlives them
        // (module invariant).
        add(unsafe { &mut *(&raw mut self.records).cast::<Records<'_>>() }, &self.arena);
    }

    pub(crate) fn len(&self) -> usize {
        self.records.len()
    }

    /// The records in order. They borrow the list, so it cannot be cleared while one lives.
    pub(crate) fn drain(&mut self) -> Unplayed<'_> {
        self.records.drain()
    }

    /// Drops the records and keeps the memory.
    pub(crate) fn clear(&mut self, panic: &mut DelayedPanic) {
        self.records.clear(panic);
        self.arena.reset();
    }
}

impl Drop for CommandList {
    fn drop(&mut self) {
        let mut panic = DelayedPanic::default();
        self.clear(&mut panic);
        panic.resume_from_drop();
    }
}

#[inline]
pub(crate) fn builder_in(arena: &Bump, builder: impl Builder + 'static) -> Box<'_, dyn Builder> {
    // SAFETY: The value was just put in the arena, and nothing else points to it.
    unsafe { Box::from_raw(arena.alloc(builder) as *mut dyn Builder) }
}

#[inline]
pub(crate) fn pair_edit_in(arena: &Bump, edit: impl PairEdit + 'static) -> Box<'_, dyn PairEdit> {
    // SAFETY: As in `builder_in`.
    unsafe { Box::from_raw(arena.alloc(edit) as *mut dyn PairEdit) }
}

pub(crate) fn barrier_in(arena: &Bump, barrier: impl Barrier + 'static) -> Box<'_, dyn Barrier> {
    // SAFETY: As in `builder_in`.
    unsafe { Box::from_raw(arena.alloc(barrier) as *mut dyn Barrier) }
}
