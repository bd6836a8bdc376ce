//! Query items that mark their rows as changed only when they really write.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};
use std::slice::SliceIndex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::layout::ids::ChunkId;
use crate::layout::mask::EnableBits;
use crate::layout::page::Column;

/// A query term like `&mut T` that leaves the entity unchanged until it is dereferenced mutably.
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
///
/// A chunk pass gets a `Mut<[T]>`. Indexing it marks the rows that the index names, and any other
/// mutable use marks them all.
pub struct Mut<'a, T: ?Sized> {
    pub(super) value: &'a mut T,
    pub(super) marker: Marker<'a>,
    /// The number of its rows, or zero once they have all been marked.
    pub(super) unmarked: usize,
}

/// Marks writes to the rows of a chunk, which it counts from `row`.
#[derive(Clone, Copy)]
pub(super) struct Marker<'a> {
    pub(super) version: &'a AtomicU64,
    /// `None` if it is known to have no row marks. A loop then has nothing to ask.
    pub(super) column: Option<&'a Column>,
    pub(super) chunk: ChunkId,
    pub(super) now: u64,
    pub(super) row: usize,
}

impl Marker<'_> {
    #[inline(always)]
    fn mark(self, first: usize, len: usize) {
        let first = self.row + first;
        match self.column {
            Some(column) => column.mark_range(self.chunk, first..first + len, self.now),
            None => self.version.store(self.now, Relaxed),
        }
    }
}

impl<T: ?Sized> Mut<'_, T> {
    #[inline(always)]
    fn mark_changed(&mut self) {
        self.marker.mark(0, std::mem::take(&mut self.unmarked));
    }
}

impl<'a, T> Mut<'a, [T]> {
    #[inline(always)]
    pub(super) fn split_off_first(&mut self) -> Option<Mut<'a, T>> {
        let value = self.value.split_off_first_mut()?;
        let first = Mut { value, marker: self.marker, unmarked: 1 };
        self.marker.row += 1;
        Some(first)
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for Mut<'_, [T]> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        &self.value[index]
    }
}

impl<T, I: SliceIndex<[T]>> IndexMut<I> for Mut<'_, [T]> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        // Values of no size have no address that would tell which of them are meant.
        if size_of::<T>() == 0 {
            return &mut (**self)[index];
        }
        let start = self.value.as_ptr().addr();
        let part = &mut self.value[index];
        let offset = std::ptr::from_ref(part).cast::<u8>().addr() - start;
        self.marker.mark(offset / size_of::<T>(), size_of_val(part) / size_of::<T>());
        part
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
    bits: Bits<'a>,
}

/// The [`Toggle`]s of a run of rows, as a chunk pass gets them.
pub struct Toggles<'a, T> {
    pub(super) values: Mut<'a, [T]>,
    pub(super) bits: Bits<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    pub(super) of_chunk: &'a EnableBits,
    /// Rows share words, which are written without a lock, so they stay on one thread.
    pub(super) not_send: PhantomData<*const ()>,
}

impl<T> Toggle<'_, T> {
    /// Whether the component is switched on.
    #[inline]
    pub fn is_enabled(&self) -> bool {
        self.bits.of_chunk.get(self.value.marker.row)
    }

    /// Switches the component on or off.
    #[inline]
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled != self.is_enabled() {
            self.bits.of_chunk.flip(self.value.marker.row);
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
        Some(Toggle { value: self.values.split_off_first()?, bits: self.bits })
    }

    #[inline(always)]
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        let skipped = skipped.min(self.values.len());
        _ = self.values.value.split_off_mut(..skipped);
        self.values.marker.row += skipped;
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.values.len(), Some(self.values.len()))
    }
}

impl<T> ExactSizeIterator for Toggles<'_, T> {}

/// The read-only form of [`Toggle`]: a query term that yields the value and whether it is enabled.
pub struct AnyState<T>(PhantomData<fn() -> T>);
