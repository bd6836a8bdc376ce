//! Query items that mark their chunk as changed only when they really write.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::layout::mask::EnableBits;

/// A query term like `&mut T` that leaves the chunk unchanged until it is dereferenced mutably.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Health(u8);
///
/// let mut world = World::new();
/// world.spawn(Health(100));
/// let mut changed = QueryState::<Entity, Changed<Health>>::new();
/// assert_eq!(changed.query(&world).count(), 1);
///
/// world.query_mut::<Mut<Health>>().for_each(|mut health| {
///     if health.0 < 100 {
///         health.0 += 1;
///     }
/// });
/// assert_eq!(changed.query(&world).count(), 0);
/// ```
pub struct Mut<'a, T: ?Sized> {
    pub(super) value: &'a mut T,
    pub(super) version: &'a AtomicU64,
    pub(super) now: u64,
}

impl<T: ?Sized> Mut<'_, T> {
    #[inline(always)]
    fn mark_changed(&self) {
        self.version.store(self.now, Relaxed);
    }
}

impl<'a, T> Mut<'a, [T]> {
    #[inline(always)]
    pub(super) fn split_off_first(&mut self) -> Option<Mut<'a, T>> {
        let value = self.value.split_off_first_mut()?;
        Some(Mut { value, version: self.version, now: self.now })
    }
}

impl<T: ?Sized> Deref for Mut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T: ?Sized> DerefMut for Mut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.mark_changed();
        self.value
    }
}

/// A query term that reaches an [`Enableable`](crate::Enableable) component in either state, and
/// switches it. It dereferences to the value as [`Mut`] does, and counts as a write of `T`.
///
/// Add the filter `With<T>` or `Without<T>` to visit only enabled or only disabled rows. A pass
/// picks a chunk's rows before it visits them, so switching never changes what it visits.
pub struct Toggle<'a, T> {
    value: Mut<'a, T>,
    bit: Bit<'a>,
}

/// The [`Toggle`]s of a run of rows, as a chunk pass gets them.
pub struct Toggles<'a, T> {
    pub(super) values: Mut<'a, [T]>,
    pub(super) next: Bit<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Bit<'a> {
    pub(super) bits: &'a EnableBits,
    pub(super) row: usize,
    /// Rows share words, which are written without a lock, so they stay on one thread.
    pub(super) not_send: PhantomData<*const ()>,
}

impl<T> Toggle<'_, T> {
    /// Whether the component is switched on.
    #[inline]
    pub fn is_enabled(&self) -> bool {
        self.bit.bits.get(self.bit.row)
    }

    /// Switches the component on or off.
    #[inline]
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled != self.is_enabled() {
            self.bit.bits.flip(self.bit.row);
            self.value.mark_changed();
        }
    }
}

impl<T> Deref for Toggle<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Toggle<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<'a, T> Iterator for Toggles<'a, T> {
    type Item = Toggle<'a, T>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let toggle = Toggle { value: self.values.split_off_first()?, bit: self.next };
        self.next.row += 1;
        Some(toggle)
    }

    #[inline(always)]
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        let skipped = skipped.min(self.values.len());
        _ = self.values.value.split_off_mut(..skipped);
        self.next.row += skipped;
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.values.len(), Some(self.values.len()))
    }
}

impl<T> ExactSizeIterator for Toggles<'_, T> {}

/// The read-only form of [`Toggle`]: a query term that yields the value and whether it is enabled.
pub struct AnyState<T>(PhantomData<fn() -> T>);
