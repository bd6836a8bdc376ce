//! Raw memory: addresses, unchecked cells, copies of bytes, and the columns of a page.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::cell::UnsafeCell;
use std::mem::needs_drop;
use std::ptr::{self, NonNull};

/// The address of a component value, or of an array or a bundle of them.
#[derive(Clone, Copy)]
pub struct Address(pub(crate) NonNull<u8>);

// SAFETY: Components are `Send + Sync`, and whoever reads through an address answers for that.
unsafe impl Send for Address {}
// SAFETY: As for `Send`.
unsafe impl Sync for Address {}

impl Address {
    /// An address that is valid for zero-sized values of this alignment, and for nothing else.
    pub(crate) fn dangling(layout: Layout) -> Self {
        Self(layout.dangling_ptr())
    }

    /// # Safety
    /// The result must lie in the same allocation, or at its end.
    #[inline(always)]
    pub(crate) unsafe fn add(self, bytes: usize) -> Self {
        // SAFETY: The caller's duty.
        Self(unsafe { self.0.add(bytes) })
    }

    #[inline(always)]
    pub(crate) fn cast<T>(self) -> *mut T {
        self.0.as_ptr().cast()
    }
}

/// Drops the value at an address. The caller must own that value, of the type the function is for.
pub(crate) type DropFn = unsafe fn(Address);

pub(crate) const fn drop_fn<T>() -> Option<DropFn> {
    unsafe fn drop_value<T>(value: Address) {
        // SAFETY: The caller owns a `T` at this address, as `DropFn` demands.
        unsafe { value.cast::<T>().drop_in_place() }
    }
    if needs_drop::<T>() { Some(drop_value::<T>) } else { None }
}

/// Holds a value that a system may write while other systems share the world. Its borrows are
/// checked by declared access instead of at run time.
#[repr(transparent)]
pub(crate) struct AccessCell<T>(UnsafeCell<T>);

// SAFETY: Shared access is a plain `&T`, except through `get_unchecked_mut`, whose caller rules out
// every other borrow.
unsafe impl<T: Send + Sync> Sync for AccessCell<T> {}

impl<T> AccessCell<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline]
    pub(crate) fn get(&self) -> &T {
        // SAFETY: Callers of `get_unchecked_mut` promise that nobody calls this meanwhile.
        unsafe { &*self.0.get() }
    }

    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }

    /// # Safety
    /// No other borrow of the value may exist or be made while the result lives.
    #[inline]
    #[expect(clippy::mut_from_ref, reason = "the caller proves that the borrow is unique")]
    pub(crate) unsafe fn get_unchecked_mut(&self) -> &mut T {
        // SAFETY: The caller's duty.
        unsafe { &mut *self.0.get() }
    }
}

/// Columns start on a cache line, so that vector loads do not straddle two.
const COLUMN_ALIGN: usize = 64;

/// One allocation with an array for each column. It never reads or drops what it holds.
pub(crate) struct Block {
    start: Address,
    layout: Layout,
}

impl Block {
    /// Room for `rows` values of each layout, and the address of each array.
    pub(crate) fn new(columns: &[Layout], rows: usize) -> (Self, Vec<Address>) {
        let mut layout = Layout::new::<()>();
        let mut offsets = Vec::with_capacity(columns.len());
        for column in columns {
            let array = column.repeat(rows).and_then(|(array, _)| array.align_to(COLUMN_ALIGN));
            let (grown, offset) =
                array.and_then(|array| layout.extend(array)).expect("a page fits in memory");
            layout = grown;
            offsets.push(offset);
        }
        let start = if layout.size() == 0 {
            Address::dangling(layout)
        } else {
            // SAFETY: The size is not zero.
            let start = NonNull::new(unsafe { alloc::alloc(layout) });
            Address(start.unwrap_or_else(|| alloc::handle_alloc_error(layout)))
        };
        // SAFETY: `Layout::extend` placed every array inside the allocation.
        let arrays = offsets.into_iter().map(|offset| unsafe { start.add(offset) }).collect();
        (Self { start, layout }, arrays)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.layout.size()
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if self.layout.size() != 0 {
            // SAFETY: `new` allocated this memory with this layout.
            unsafe { alloc::dealloc(self.start.cast(), self.layout) }
        }
    }
}

/// Copies bytes without looking at them, so padding and unused rows are fine. The sizes of most
/// components are handled inline, where a call to `memcpy` would cost more than the copy.
///
/// # Safety
/// Both ranges must be valid for `bytes` bytes, and must not overlap.
#[inline(always)]
pub(crate) unsafe fn copy_bytes(from: Address, to: Address, bytes: usize) {
    let (from, to) = (from.cast::<u8>(), to.cast::<u8>());
    // SAFETY: Both copies stay within `0..bytes`, because each arm passes a `size <= bytes`.
    let both_ends = |size: usize| unsafe {
        ptr::copy_nonoverlapping(from, to, size);
        ptr::copy_nonoverlapping(from.add(bytes - size), to.add(bytes - size), size);
    };
    match bytes {
        4..8 => both_ends(4),
        8..16 => both_ends(8),
        16..32 => both_ends(16),
        32..=64 => both_ends(32),
        // SAFETY: The caller's duty.
        _ => unsafe { ptr::copy_nonoverlapping(from, to, bytes) },
    }
}

/// Calls `copy_all` with `bytes`, unless that is zero. For the usual sizes of components it passes a
/// constant, so that a loop of `copy_bytes` in an inlined closure has no branch on the size.
#[inline(always)]
pub(crate) fn with_known_size(bytes: usize, copy_all: impl FnOnce(usize)) {
    match bytes {
        0 => {}
        1 => copy_all(1),
        2 => copy_all(2),
        4 => copy_all(4),
        8 => copy_all(8),
        12 => copy_all(12),
        16 => copy_all(16),
        32 => copy_all(32),
        64 => copy_all(64),
        _ => copy_all(bytes),
    }
}
