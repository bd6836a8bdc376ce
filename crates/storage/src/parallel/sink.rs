//! The ordered sinks that parallel passes write to.

use crate::base::seal::Seal;

/// Where a parallel pass puts its results: `&mut` of a command buffer, an event writer or a
/// [`Reduction`](crate::Reduction), a [`Scratch`](crate::Scratch) pool, or a tuple of sinks.
///
/// Each job gets a [`Lane`] of its own, so nothing is locked, and the results come out in the order
/// of a pass on one thread. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a sink for a parallel pass",
    note = "pass `&mut commands`, `&mut event_writer`, `&mut reduction`, or a tuple of them"
)]
pub trait Sink {
    #[doc(hidden)]
    const SEAL: Seal;
    #[doc(hidden)]
    type Lanes: Lanes;

    /// Begins a pass with `count` lanes, from 1 to 64.
    #[doc(hidden)]
    fn open(self, count: usize) -> Self::Lanes;
}

/// What the closure of a parallel pass gets from the [`Sink`] `S`: a `&mut`, or a tuple of them.
pub type Lane<'a, S> = <<S as Sink>::Lanes as Lanes>::Lane<'a>;

/// A range of a sink's lanes.
pub trait Lanes: Sized + Send {
    /// One lane, for as long as its job runs.
    type Held;
    type Lane<'a>;

    fn split_at(self, count: usize) -> (Self, Self);
    fn into_first(self) -> Self::Held;
    fn lend(held: &mut Self::Held) -> Self::Lane<'_>;
}

/// Keeps neighbouring lanes, which different threads write, off each other's cache lines.
#[repr(align(128))]
pub struct Padded<T>(pub T);

impl<'s, T: Send + 'static> Lanes for &'s mut [Padded<T>] {
    type Held = &'s mut T;
    type Lane<'a> = &'a mut T;

    #[inline]
    fn split_at(self, count: usize) -> (Self, Self) {
        self.split_at_mut(count)
    }

    #[inline]
    fn into_first(self) -> Self::Held {
        &mut self[0].0
    }

    #[inline(always)]
    fn lend(held: &mut Self::Held) -> Self::Lane<'_> {
        held
    }
}

macro_rules! tuple_sink {
    ($($name:ident $value:ident $index:tt),*) => {
        #[allow(clippy::unused_unit)]
        impl<$($name: Sink),*> Sink for ($($name,)*) {
            const SEAL: Seal = Seal;
            type Lanes = ($($name::Lanes,)*);

            #[inline]
            fn open(self, _count: usize) -> Self::Lanes {
                ($(self.$index.open(_count),)*)
            }
        }

        #[allow(clippy::unused_unit)]
        impl<$($name: Lanes),*> Lanes for ($($name,)*) {
            type Held = ($($name::Held,)*);
            type Lane<'a> = ($($name::Lane<'a>,)*);

            #[inline]
            fn split_at(self, _count: usize) -> (Self, Self) {
                $(let $value = self.$index.split_at(_count);)*
                (($($value.0,)*), ($($value.1,)*))
            }

            #[inline]
            fn into_first(self) -> Self::Held {
                ($(self.$index.into_first(),)*)
            }

            #[inline(always)]
            fn lend(_held: &mut Self::Held) -> Self::Lane<'_> {
                ($($name::lend(&mut _held.$index),)*)
            }
        }
    };
}

crate::for_each_tuple!(tuple_sink);
