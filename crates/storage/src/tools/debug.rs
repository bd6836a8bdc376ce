//! `Debug` for the public types that have nothing of their own to show.

use crate::{
    AnyState, Changed, Event, EventCursor, EventReader, Or, Outbox, Query, QueryData, QueryFilter,
    QueryIter, QueryState, Reduction, Scratch, ScratchLanes, Selection, Toggles, With, Without,
    WorldOutbox,
};

/// Implements `Debug` as the type's name, with no bound on its parameters.
#[doc(hidden)]
#[macro_export]
macro_rules! debug_by_name {
    ($([$($parameters:tt)*] $type:ty;)*) => {$(
        impl<$($parameters)*> ::std::fmt::Debug for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_struct(&$crate::__derive::short_name::<Self>()).finish_non_exhaustive()
            }
        }
    )*};
}

/// Implements `Debug` as that of the `T` to which the type dereferences.
#[doc(hidden)]
#[macro_export]
macro_rules! debug_by_value {
    ($([$($bounds:tt)*] $type:ty;)*) => {$(
        impl<T: ::std::fmt::Debug + $($bounds)*> ::std::fmt::Debug for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                T::fmt(self, f)
            }
        }
    )*};
}

debug_by_value! {
    [?Sized] crate::Mut<'_, T>;
    [] crate::Toggle<'_, T>;
}

debug_by_name! {
    [D: QueryData, F: QueryFilter] Query<'_, D, F>;
    [D: QueryData, F: QueryFilter] QueryIter<'_, D, F>;
    [D: QueryData, F: QueryFilter] QueryState<D, F>;
    [T] AnyState<T>;
    [T] Toggles<'_, T>;
    [T] Changed<T>;
    [T] crate::Has<T>;
    [T] Or<T>;
    [T] With<T>;
    [T] Without<T>;
    [] Selection<'_>;
    [E] EventCursor<E>;
    [E: Event] EventReader<'_, E>;
    [E] Outbox<E>;
    [E] WorldOutbox<'_, E>;
    [T] Reduction<T>;
    [T] Scratch<T>;
    [T, Make] ScratchLanes<'_, T, Make>;
}

#[cfg(feature = "serde")]
debug_by_name!([] crate::Schema;);
