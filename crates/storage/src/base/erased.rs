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

#[cfg(feature = "serde")]
use super::memory::Record;
use super::memory::{AccessCell, Address, DropFn, copy_bytes, drop_fn};
use super::panics::DelayedPanic;
use super::type_key::TypeKey;

/// A `&[T]`. A single value is a slice of one.
#[derive(Clone, Copy)]
pub struct AnySlice<'a> {
    type_id: TypeKey,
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
    pub(crate) unsafe fn from_raw(type_id: impl Into<TypeKey>, start: Address, len: usize) -> Self {
        Self { type_id: type_id.into(), start, len, borrow: PhantomData }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn type_id(self) -> TypeKey {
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
    layout: Layout,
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
        let values = AnySlice { type_id: TypeKey::of::<T>(), start, len, borrow: PhantomData };
        Self { values, layout: Layout::new::<T>(), allocation: (start, len), drop: drop_box::<T> }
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

    /// Moves the first value into the arena.
    pub(crate) fn into_owned(mut self, arena: &Bump) -> Owned<'_> {
        let address = Address(arena.alloc_layout(self.layout));
        // SAFETY: The box gives up a value of this size, for which the arena has made room.
        unsafe { copy_bytes(self.give_up(1), address, self.layout.size()) };
        Owned { type_id: self.values.type_id, address, memory: PhantomData }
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
        unsafe { self.values.start.add(index * self.layout.size()) }
    }
}

impl Drop for AnyBox {
    fn drop(&mut self) {
        // SAFETY: The function is for this box's type, and runs once.
        unsafe { (self.drop)(self) }
    }
}

#[cfg(feature = "serde")]
impl AnyBox {
    /// `len` values of a record, in which each field has the `Default` of its type.
    pub(crate) fn of_records(record: &'static Record, len: usize) -> Self {
        unsafe fn drop_records(it: &mut AnyBox) {
            let (start, words) = it.allocation;
            let memory = ptr::slice_from_raw_parts_mut(start.cast::<MaybeUninit<u64>>(), words);
            // SAFETY: `of_records` leaked this memory, in which we still own `it.values`.
            unsafe {
                let _memory = Box::from_raw(memory);
                if let Some(drop) = it.values.type_id.record().and_then(Record::drop_fn) {
                    (0..it.values.len).for_each(|index| drop(it.address_of(index)));
                }
            }
        }
        let stride = record.layout().size();
        let words = stride.checked_mul(len).expect("the values fit in memory").div_ceil(8);
        let start = Address(NonNull::from(Box::leak(Box::<[u64]>::new_uninit_slice(words))).cast());
        for index in 0..len {
            // SAFETY: The memory is new, has room for `len` values, and is aligned for any record.
            unsafe { record.initialize(start.add(index * stride)) };
        }
        let type_id = TypeKey::new(TypeId::of::<Record>(), Some(record));
        let values = AnySlice { type_id, start, len, borrow: PhantomData };
        Self { values, layout: record.layout(), allocation: (start, words), drop: drop_records }
    }

    pub(crate) fn as_mut(&mut self) -> AnySliceMut<'_> {
        AnySliceMut { values: self.values, lent: 0 }
    }
}

#[cfg(feature = "serde")]
impl<'a> AnySlice<'a> {
    pub(crate) fn len(self) -> usize {
        self.len
    }

    /// One of the records. Panics if there is no such.
    #[inline]
    pub(crate) fn at(self, index: usize) -> Self {
        let record =
            self.type_id.record().filter(|_| index < self.len).expect("it has that record");
        // SAFETY: As just checked, that is one of the values.
        Self { start: unsafe { self.start.add(index * record.layout().size()) }, len: 1, ..self }
    }

    /// One field of each record; `None` unless the values have such a field, and it is a `T`.
    #[inline]
    pub(crate) fn field<T: 'static>(
        self,
        field: usize,
    ) -> Option<impl ExactSizeIterator<Item = &'a T> + use<'a, T>> {
        // SAFETY: Each is the address of a `T` in a value that is borrowed for `'a`.
        Some(self.addresses::<T>(field)?.map(|it| unsafe { &*it.cast() }))
    }

    /// The records as arrays; `None` unless each is just `N` fields of `T`.
    #[inline]
    pub(crate) fn arrays<T: 'static, const N: usize>(self) -> Option<&'a [[T; N]]> {
        // SAFETY: The records are laid out as such arrays.
        (self.type_id.record()?.is_array::<T, N>())
            .then(|| unsafe { slice::from_raw_parts(self.start.cast(), self.len) })
    }

    #[inline]
    fn addresses<T: 'static>(
        self,
        field: usize,
    ) -> Option<impl ExactSizeIterator<Item = Address> + use<T>> {
        let (record, start) = (self.type_id.record()?, self.start);
        let (offset, stride) = (record.offset::<T>(field)?, record.layout().size());
        // SAFETY: There are `len` records at `start`, and a field lies inside its record.
        Some((0..self.len).map(move |index| unsafe { start.add(index * stride + offset) }))
    }
}

/// A `&mut [T]`.
#[cfg(feature = "serde")]
pub struct AnySliceMut<'a> {
    values: AnySlice<'a>,
    /// A bit for each field of a record that has been lent out for all of `'a`.
    lent: u128,
}

#[cfg(feature = "serde")]
impl<'a> AnySliceMut<'a> {
    /// # Safety
    /// The slice was made from the address of a column, and nobody else uses its values for `'a`.
    #[inline]
    pub(crate) unsafe fn new(values: AnySlice<'a>) -> Self {
        Self { values, lent: 0 }
    }

    #[inline]
    pub(crate) fn downcast<T: 'static>(self) -> Option<&'a mut [T]> {
        let AnySlice { type_id, start, len, .. } = self.values;
        // SAFETY: The borrow is unique, and a Rust type has no fields to have been lent.
        (type_id == TypeId::of::<T>())
            .then(|| unsafe { slice::from_raw_parts_mut(start.cast(), len) })
    }

    /// As [`AnySlice::at`].
    #[inline]
    pub(crate) fn at(self, index: usize) -> Self {
        Self { values: self.values.at(index), ..self }
    }

    /// As [`AnySlice::arrays`].
    #[inline]
    pub(crate) fn arrays<T: 'static, const N: usize>(self) -> Option<&'a mut [[T; N]]> {
        let AnySlice { type_id, start, len, .. } = self.values;
        // SAFETY: The records are laid out as such arrays, and no part of them has been lent.
        (self.lent == 0 && type_id.record()?.is_array::<T, N>())
            .then(|| unsafe { slice::from_raw_parts_mut(start.cast(), len) })
    }

    /// As [`AnySlice::field`], but only once for each field.
    #[inline]
    pub(crate) fn field<T: 'static>(
        &mut self,
        field: usize,
    ) -> Option<impl ExactSizeIterator<Item = &'a mut T> + use<'a, T>> {
        let bit = 1u128.checked_shl(field.try_into().ok()?).filter(|bit| self.lent & bit == 0)?;
        self.lent |= bit;
        // SAFETY: Each is the address of another `T`, in a field that has not been lent before.
        Some(self.values.addresses::<T>(field)?.map(|it| unsafe { &mut *it.cast() }))
    }

    /// Exchanges the values with the box's. Panics unless they are as many, and of the same type.
    pub(crate) fn swap(self, other: &mut AnyBox) {
        let (ours, theirs) = (self.values, other.values);
        assert!(self.lent == 0 && ours.type_id == theirs.type_id && ours.len == theirs.len);
        let bytes = ours.len * other.layout.size();
        // SAFETY: Both hold so many bytes of values of one type, and both borrows are unique.
        unsafe { ptr::swap_nonoverlapping(ours.start.cast::<u8>(), theirs.start.cast(), bytes) };
    }
}

/// A value in memory that is borrowed for `'a`. It leaks unless it is moved out.
pub struct Owned<'a> {
    type_id: TypeKey,
    address: Address,
    memory: PhantomData<&'a ()>,
}

impl<'a> Owned<'a> {
    /// # Safety
    /// The caller owns a value of that type at `address`, and gives it up.
    #[inline]
    pub(crate) unsafe fn new(type_id: impl Into<TypeKey>, address: Address) -> Self {
        Self { type_id: type_id.into(), address, memory: PhantomData }
    }

    pub(crate) fn in_arena<T: 'static>(arena: &'a Bump, value: T) -> Self {
        let address = Address(NonNull::from(arena.alloc(value)).cast());
        Self { type_id: TypeKey::of::<T>(), address, memory: PhantomData }
    }

    /// Leaves the value to the caller. Panics if it is of another type.
    #[inline]
    pub(crate) fn into_address<Key>(self, type_id: Key) -> Address
    where
        TypeKey: PartialEq<Key>,
    {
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

    /// [`push_erased`](Self::push_erased) for `len` values, whose addresses `value` gives.
    ///
    /// # Safety
    /// As there, for each of them.
    #[inline]
    pub(crate) unsafe fn push_each(
        &mut self,
        len: usize,
        value: impl Fn(usize) -> Address,
        layout: Layout,
        drop: DropFn,
    ) {
        let array = layout.repeat(len).ok();
        let copies = array.and_then(|(array, _)| self.arena().try_alloc_layout(array).ok());
        let copies = Address(copies.unwrap_or_else(|| std::alloc::handle_alloc_error(layout)));
        // SAFETY: The copies are fresh memory with room for `len` values.
        self.values.extend((0..len).map(|nth| unsafe {
            let copy = copies.add(nth * layout.size());
            copy_bytes(value(nth), copy, layout.size());
            (copy, drop)
        }));
    }

    /// Drops every value, the earliest first.
    #[inline(always)]
    pub(crate) fn drop_all(&mut self, panic: &mut DelayedPanic) {
        if !self.values.is_empty() {
            self.drop_values(panic);
        }
    }

    fn drop_values(&mut self, panic: &mut DelayedPanic) {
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
