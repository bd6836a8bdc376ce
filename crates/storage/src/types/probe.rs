//! Finding out at compile time which traits a type implements, for its descriptor.

use std::fmt::{self, Debug};
use std::hash::Hash;
use std::marker::PhantomData;

#[cfg(not(feature = "serde"))]
use super::descriptor::{Decode, Encode};
use super::descriptor::{HashFn, IsCopy};
#[cfg(feature = "serde")]
use crate::encoding::values::{Decode, Encode, decode, encode};

/// The descriptor of `Self`, from the traits that it can be seen to implement.
#[doc(hidden)]
#[macro_export]
macro_rules! describe {
    ($name:expr, $transient:expr, $version:expr, $unit:expr, $links:expr $(, $tracks_changes:expr)?) => {{
        #[allow(unused_imports)]
        use $crate::__derive::{NotImplemented as _, Probe as __Probe};
        &$crate::__derive::Descriptor::new(
            $name,
            $transient,
            $version,
            $crate::__derive::Traits {
                unit: $unit,
                links: $links,
                copy: __Probe::<Self>::COPY,
                default: __Probe::<Self>::DEFAULT,
                clone: __Probe::<Self>::CLONE,
                hash: match __Probe::<Self>::HASH {
                    ::core::option::Option::None => __Probe::<Self>::HASH_SERIALIZED,
                    hash => hash,
                },
                debug: __Probe::<Self>::DEBUG,
                encode: __Probe::<Self>::ENCODE,
                decode: __Probe::<Self>::DECODE,
                in_parts: ::core::option::Option::None,
            },
        )$(.tracking_changes($tracks_changes))?
    }};
}

/// Where the bound of one of its constants does not hold, the compiler falls back on the one of the
/// same name in [`NotImplemented`].
pub struct Probe<T>(PhantomData<T>);

#[doc(hidden)]
impl<T: Clone> Probe<T> {
    pub const CLONE: Option<fn(&T) -> T> = Some(T::clone);
}

#[doc(hidden)]
impl<T: Copy> Probe<T> {
    pub const COPY: Option<IsCopy<T>> = Some(IsCopy(PhantomData));
}

#[doc(hidden)]
impl<T: Default> Probe<T> {
    pub const DEFAULT: Option<fn() -> T> = Some(T::default);
}

#[cfg(feature = "serde")]
#[doc(hidden)]
impl<T: serde::Serialize> Probe<T> {
    pub const ENCODE: Option<Encode<T>> = Some(encode);
    pub const HASH_SERIALIZED: Option<HashFn<T>> = Some(crate::encoding::hashing::hash);
}

#[cfg(feature = "serde")]
#[doc(hidden)]
impl<T: serde::de::DeserializeOwned> Probe<T> {
    pub const DECODE: Option<Decode<T>> = Some(decode);
}

#[doc(hidden)]
impl<T: Hash> Probe<T> {
    pub const HASH: Option<HashFn<T>> = Some(|value, hasher| {
        value.hash(hasher);
        true
    });
}

#[doc(hidden)]
impl<T: Debug> Probe<T> {
    pub const DEBUG: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result> = Some(T::fmt);
}

/// The answers of a [`Probe`] for traits that `T` lacks.
#[doc(hidden)]
pub trait NotImplemented<T> {
    const COPY: Option<IsCopy<T>> = None;
    const DEFAULT: Option<fn() -> T> = None;
    const ENCODE: Option<Encode<T>> = None;
    const DECODE: Option<Decode<T>> = None;
    const CLONE: Option<fn(&T) -> T> = None;
    const HASH: Option<HashFn<T>> = None;
    const HASH_SERIALIZED: Option<HashFn<T>> = None;
    const DEBUG: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result> = None;
}

impl<T> NotImplemented<T> for Probe<T> {}
