//! Counting the values that are alive, to find leaks and double drops.

use std::sync::atomic::AtomicIsize;

/// Only one test of a program may use it.
pub static LIVE: AtomicIsize = AtomicIsize::new(0);

/// Counts the instances of a newtype that is always made with `from`.
macro_rules! count_instances {
    ($newtype:ident($number:ty)) => {
        impl From<$number> for $newtype {
            fn from(number: $number) -> Self {
                LIVE.fetch_add(1, Relaxed);
                Self(number)
            }
        }

        impl Clone for $newtype {
            fn clone(&self) -> Self {
                self.0.into()
            }
        }

        impl Drop for $newtype {
            fn drop(&mut self) {
                LIVE.fetch_sub(1, Relaxed);
            }
        }
    };
}
pub(crate) use count_instances;
