//! Values whose type has been erased: borrowed, boxed, moved out of a row, or waiting to be dropped.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::any::TypeId;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::{self, NonNull};
use std::slice;
use std::sync::{Mutex, PoisonError};

use bumpalo::Bump;

use super::memory::{AccessCell, Address, DropFn, copy_bytes, drop_fn};
use super::panics::DelayedPanic;

/// A `&[T]`. A single value is a slice of one.
#[derive(Clone, Copy)]
pub struct AnySlice<'a> {
    type_id: TypeId,
    start: Address,
    len: usize,
    borrow: PhantomData<&'a ()>,
}

impl<'a> AnySlice<'a> {
    #[inline]
    pub(crate) fn of<T: Sync + 'static>(value: &'a T) -> Self {
        // SAFETY: The reference is to one such value.
        unsafe { Self::from_raw(TypeId::of::<T>(), Address(NonNull::from(value).cast()), 1) }
    }

    /// # Safety
    /// `len` values of that type, which is `Sync`, lie at `start`, and nobody writes them for `'a`.
    #[inline]
    pub(crate) unsafe fn from_raw(type_id: TypeId, start: Address, len: usize) -> Self {
        Self { type_id, start, len, borrow: PhantomData }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn type_id(self) -> TypeId {
        self.type_id
    }

    #[inline]
    pub(crate) fn downcast<T: 'static>(self) -> Option<&'a [T]> {
        // SAFETY: What `from_raw` was promised, if the type is `T`.
        (self.type_id == TypeId::of::<T>())
            .then(|| unsafe { slice::from_raw_parts(self.start.cast(), self.len) })
    }
}

/// A `Box<[T]>` whose values can be moved out from the front.
pub struct AnyBox {
    /// Those that are left. Its lifetime stands for the box's own.
    values: AnySlice<'static>,
    stride: usize,
    allocation: (Address, usize),
    drop: unsafe fn(&mut Self),
}

impl AnyBox {
    pub(crate) fn new<T: Send + Sync + 'static>(values: Vec<T>) -> Self {
        unsafe fn drop_box<T>(it: &mut AnyBox) {
            let (start, len) = it.allocation;
            // SAFETY: `new` leaked this box of `T`s, of which we still own `it.values`.
            unsafe {
                let _memory = Box::<[MaybeUninit<T>]>::from_raw(ptr::slice_from_raw_parts_mut(
                    start.cast(),
                    len,
                ));
                ptr::slice_from_raw_parts_mut(it.values.start.cast::<T>(), it.values.len)
                    .drop_in_place();
            }
        }
        let len = values.len();
        let start = Address(NonNull::from(Box::leak(values.into_boxed_slice())).cast());
        let values = AnySlice { type_id: TypeId::of::<T>(), start, len, borrow: PhantomData };
        Self { values, stride: size_of::<T>(), allocation: (start, len), drop: drop_box::<T> }
    }

    #[inline]
    pub(crate) fn as_slice(&self) -> AnySlice<'_> {
        self.values
    }

    #[inline]
    pub(crate) fn cells<T: 'static>(&self) -> Option<&[AccessCell<T>]> {
        let AnySlice { type_id, start, len, .. } = self.values;
        // SAFETY: A cell is laid out as its value, and the values lie behind a raw pointer.
        (type_id == TypeId::of::<T>()).then(|| unsafe { slice::from_raw_parts(start.cast(), len) })
    }

    #[inline]
    pub(crate) fn downcast_mut<T: 'static>(&mut self) -> Option<&mut [T]> {
        let AnySlice { type_id, start, len, .. } = self.values;
        // SAFETY: We own these values, and are borrowed mutably.
        (type_id == TypeId::of::<T>())
            .then(|| unsafe { slice::from_raw_parts_mut(start.cast(), len) })
    }

    /// Moves the first value out. Panics if there is none, or it is no `T`.
    pub(crate) fn take<T: 'static>(&mut self) -> T {
        let type_id = self.values.type_id;
        // SAFETY: The box has just given up the value there.
        unsafe { Owned::new(type_id, self.give_up(1)) }.take()
    }

    /// Leaves the first `count` values to the caller, to be moved away before the box is dropped.
    #[inline]
    pub(crate) fn give_up(&mut self, count: usize) -> Address {
        let next = self.address_of(count);
        self.values.len -= count;
        std::mem::replace(&mut self.values.start, next)
    }

    #[inline]
    pub(crate) fn address_of(&mut self, index: usize) -> Address {
        assert!(index <= self.values.len, "the box has too few values");
        // SAFETY: As just checked, that is within the allocation or at its end.
        unsafe { self.values.start.add(index * self.stride) }
    }
}

impl Drop for AnyBox {
    fn drop(&mut self) {
        // SAFETY: The function is for this box's type, and runs once.
        unsafe { (self.drop)(self) }
    }
}

/// A value in memory that is borrowed for `'a`. It leaks unless it is moved out.
pub struct Owned<'a> {
    type_id: TypeId,
    address: Address,
    memory: PhantomData<&'a ()>,
}

impl<'a> Owned<'a> {
    /// # Safety
    /// The caller owns a value of that type at `address`, and gives it up.
    #[inline]
    pub(crate) unsafe fn new(type_id: TypeId, address: Address) -> Self {
        Self { type_id, address, memory: PhantomData }
    }

    pub(crate) fn in_arena<T: 'static>(arena: &'a Bump, value: T) -> Self {
        let address = Address(NonNull::from(arena.alloc(value)).cast());
        Self { type_id: TypeId::of::<T>(), address, memory: PhantomData }
    }

    /// Leaves the value to the caller. Panics if it is of another type.
    #[inline]
    pub(crate) fn into_address(self, type_id: TypeId) -> Address {
        assert!(self.type_id == type_id, "a value was erased as another type");
        self.address
    }

    #[inline]
    pub(crate) fn take<T: 'static>(self) -> T {
        // SAFETY: We own the value, which `into_address` finds to be a `T`.
        unsafe { self.into_address(TypeId::of::<T>()).cast::<T>().read() }
    }
}

/// Values that have left the world. A `Drop` can panic, so none runs until the bookkeeping is done.
#[derive(Default)]
pub(crate) struct PendingDrops {
    /// The mutex only makes the arena `Sync`; it is never locked.
    arena: Mutex<Bump>,
    values: Vec<(Address, DropFn)>,
}

impl PendingDrops {
    pub(crate) fn push<T: Send + 'static>(&mut self, value: T) {
        if let Some(drop) = drop_fn::<T>() {
            let value = ManuallyDrop::new(value);
            let address = Address(NonNull::from(&value).cast());
            // SAFETY: The layout and the function are those of `T`, and the original is forgotten.
            unsafe { self.push_erased(address, Layout::new::<T>(), drop) }
        }
    }

    /// # Safety
    /// `layout` and `drop` must be those of the `Send + 'static` value at `value`. The caller owns
    /// that value and gives it up.
    #[inline]
    pub(crate) unsafe fn push_erased(&mut self, value: Address, layout: Layout, drop: DropFn) {
        // Unwinding would leave the caller unsure of who owns the value.
        let copy = self.arena().try_alloc_layout(layout);
        let copy = Address(copy.unwrap_or_else(|_| std::alloc::handle_alloc_error(layout)));
        // SAFETY: The copy is fresh memory of the value's size.
        unsafe { copy_bytes(value, copy, layout.size()) };
        self.values.push((copy, drop));
    }

    /// Drops every value, the earliest first.
    #[inline]
    pub(crate) fn drop_all(&mut self, panic: &mut DelayedPanic) {
        if self.values.is_empty() {
            return;
        }
        for (value, drop) in self.values.drain(..) {
            // SAFETY: `push_erased` took the value over, and draining visits it once.
            panic.catch(|| unsafe { drop(value) });
        }
        self.arena().reset();
    }

    #[inline]
    fn arena(&mut self) -> &mut Bump {
        self.arena.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}
