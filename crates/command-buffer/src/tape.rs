//! A list of commands together with the arena that holds their payloads.
//!
//! Invariant: the records borrow from the arena, which is reset or dropped only after them. Their
//! `'static` is a stand-in for that borrow and never leaves this module.
#![allow(unsafe_code)]

use std::vec::Drain;

use bumpalo::Bump;
use bumpalo::boxed::Box;
use throng_storage::__private::DelayedPanic;

use crate::command::{Barrier, Builder, Record};

#[derive(Default)]
pub(crate) struct Tape {
    records: Vec<Record<'static>>,
    arena: Bump,
}

// SAFETY: The only method that takes `&self` reads the length of `records`.
unsafe impl Sync for Tape {}

impl Tape {
    #[inline(always)]
    pub(crate) fn push(&mut self, make: impl for<'a> FnOnce(&'a Bump) -> Record<'a>) {
        // With room made first, the record is built in place, which is much faster than copying it.
        self.records.reserve(1);
        let len = self.records.len();
        // SAFETY: There is room for one more. `make` works for any lifetime, so the record borrows
        // nothing but the arena's memory, which does not move with the `Bump` and outlives the
        // record (module invariant).
        unsafe {
            self.records.as_mut_ptr().add(len).cast::<Record<'_>>().write(make(&self.arena));
            self.records.set_len(len + 1);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.records.len()
    }

    /// The records in order. They borrow the tape, so it cannot be cleared while one lives.
    pub(crate) fn drain(&mut self) -> Drain<'_, Record<'_>> {
        self.records.drain(..)
    }

    /// Drops the records and keeps the memory.
    pub(crate) fn clear(&mut self, panic: &mut DelayedPanic) {
        for record in self.records.drain(..) {
            panic.catch(|| drop(record));
        }
        self.arena.reset();
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        let mut panic = DelayedPanic::default();
        self.clear(&mut panic);
        panic.resume();
    }
}

#[inline]
pub(crate) fn builder_in(arena: &Bump, builder: impl Builder + 'static) -> Box<'_, dyn Builder> {
    // SAFETY: The value was just put in the arena, and nothing else points to it.
    unsafe { Box::from_raw(arena.alloc(builder) as *mut dyn Builder) }
}

pub(crate) fn barrier_in(arena: &Bump, barrier: impl Barrier + 'static) -> Box<'_, dyn Barrier> {
    // SAFETY: As in `builder_in`.
    unsafe { Box::from_raw(arena.alloc(barrier) as *mut dyn Barrier) }
}
