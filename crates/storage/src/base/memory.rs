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

/// The layout of a struct that is defined at run time. Each is a type of its own, told by its address.
///
/// Invariant: the fields are aligned, lie apart and inside `layout`, and need no more alignment
/// than a `u64`. If one needs a drop, a value begins with a reference to its record.
#[derive(Debug)]
#[cfg_attr(not(feature = "serde"), expect(dead_code))]
pub struct Record {
    name: String,
    layout: Layout,
    fields: Vec<RecordField>,
    needs_drop: bool,
}

/// A field of a [`Record`], which is of a Rust type.
#[derive(Debug)]
#[cfg_attr(not(feature = "serde"), expect(dead_code))]
pub(crate) struct RecordField {
    name: &'static str,
    type_id: std::any::TypeId,
    layout: Layout,
    offset: usize,
    write_default: unsafe fn(Address),
    drop: Option<DropFn>,
}

#[cfg(feature = "serde")]
impl RecordField {
    pub(crate) fn of<T: Default + Send + Sync + 'static>(name: &'static str) -> Self {
        unsafe fn write_default<T: Default>(field: Address) {
            // SAFETY: `Record::initialize` passes room for a `T`.
            unsafe { field.cast::<T>().write(T::default()) }
        }
        const { assert!(align_of::<T>() <= align_of::<u64>()) }
        let (type_id, layout) = (std::any::TypeId::of::<T>(), Layout::new::<T>());
        Self {
            name,
            type_id,
            layout,
            offset: 0,
            write_default: write_default::<T>,
            drop: drop_fn::<T>(),
        }
    }
}

impl Record {
    pub(crate) fn name(&self) -> &str {
        &self.name
    }
}

#[cfg(feature = "serde")]
impl Record {
    /// Fields of equal alignment keep their order.
    pub(crate) fn new(name: String, mut fields: Vec<RecordField>) -> Self {
        let needs_drop = fields.iter().any(|field| field.drop.is_some());
        let mut layout = if needs_drop { Layout::new::<&Self>() } else { Layout::new::<()>() };
        let mut widest_first: Vec<_> = fields.iter_mut().collect();
        widest_first.sort_by_key(|field| std::cmp::Reverse(field.layout.align()));
        for field in widest_first {
            (layout, field.offset) = layout.extend(field.layout).expect("a record fits in memory");
        }
        Self { name, layout: layout.pad_to_align(), fields, needs_drop }
    }

    #[inline]
    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    #[inline]
    pub(crate) fn position(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|it| it.name == field)
    }

    /// `None` unless there is such a field, and it is a `T`.
    #[inline]
    pub(crate) fn offset<T: 'static>(&self, field: usize) -> Option<usize> {
        let field = self.fields.get(field)?;
        (field.type_id == std::any::TypeId::of::<T>()).then_some(field.offset)
    }

    /// Whether a value is laid out as a `[T; N]` of its fields.
    #[inline]
    pub(crate) fn is_array<T: 'static, const N: usize>(&self) -> bool {
        self.layout == Layout::new::<[T; N]>()
            && (0..N).all(|field| self.offset::<T>(field) == Some(field * size_of::<T>()))
    }

    /// Writes a value whose every field has the `Default` of its type.
    ///
    /// # Safety
    /// There is room for a value at `value`, which nobody else uses.
    pub(super) unsafe fn initialize(&'static self, value: Address) {
        // SAFETY: By the invariant, the reference and each field have their own part of that room.
        unsafe {
            if self.needs_drop {
                value.cast::<&'static Self>().write(self);
            }
            self.fields.iter().for_each(|it| (it.write_default)(value.add(it.offset)));
        }
    }

    pub(crate) fn drop_fn(&self) -> Option<DropFn> {
        unsafe fn drop_fields(value: Address) {
            // SAFETY: The caller owns a value of a record that needs a drop, which so begins with
            // a reference to that record.
            unsafe {
                for field in &(*value.cast::<&'static Record>()).fields {
                    field.drop.into_iter().for_each(|drop| drop(value.add(field.offset)));
                }
            }
        }
        self.needs_drop.then_some(drop_fields)
    }
}

impl PartialEq for Record {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Record {}
