//! Implementing a trait for tuples.

/// Calls a macro for each tuple size from 0 to 12, with a type name, a value name and an index for
/// each element.
#[doc(hidden)]
#[macro_export]
macro_rules! for_each_tuple {
    ($implement:ident) => {
        $crate::for_each_tuple!(
            $implement [] T0 t0 0, T1 t1 1, T2 t2 2, T3 t3 3, T4 t4 4, T5 t5 5, T6 t6 6, T7 t7 7,
            T8 t8 8, T9 t9 9, T10 t10 10, T11 t11 11,
        );
    };
    ($implement:ident [$($name:ident $value:ident $index:tt,)*]) => {
        $implement!($($name $value $index),*);
    };
    ($implement:ident [$($done:tt)*] $name:ident $value:ident $index:tt, $($rest:tt)*) => {
        $crate::for_each_tuple!($implement [$($done)*]);
        $crate::for_each_tuple!($implement [$($done)* $name $value $index,] $($rest)*);
    };
}
