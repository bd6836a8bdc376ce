//! Ready-made columns, from which entities are spawned.

use std::ops::Range;
use std::ptr::NonNull;

use crate::base::memory::Address;
use crate::{Bundle, Component};

/// A tuple of up to 12 slices of `Copy` components, for
/// [`World::spawn_columns`](crate::World::spawn_columns). The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of slices of `Copy` components",
    note = "write `(&a[..], &b[..])`; for other components, use `spawn_batch`"
)]
pub trait Columns: Slices {}

#[diagnostic::do_not_recommend]
impl<C: Slices> Columns for C {}

/// The sealed part of [`Columns`].
pub trait Slices: Copy {
    /// It has one part for each slice, in their order.
    type Row: Bundle;

    fn lengths(self) -> impl Iterator<Item = usize>;
    fn row(self, index: usize) -> Self::Row;
    /// Gives the address of these rows in each slice. Panics if one is too short.
    fn visit(self, rows: Range<usize>, visit: impl FnMut(Address));
}

macro_rules! tuple_columns {
    () => {};
    ($($name:ident $value:ident $index:tt),+) => {
        impl<$($name: Component + Copy),+> Slices for ($(&[$name],)+) {
            type Row = ($($name,)+);

            fn lengths(self) -> impl Iterator<Item = usize> {
                [$(self.$index.len()),+].into_iter()
            }

            #[inline]
            fn row(self, index: usize) -> Self::Row {
                ($(self.$index[index],)+)
            }

            #[inline]
            fn visit(self, rows: Range<usize>, mut visit: impl FnMut(Address)) {
                $(visit(Address(NonNull::from(&self.$index[rows.clone()]).cast()));)+
            }
        }
    };
}

crate::for_each_tuple!(tuple_columns);
