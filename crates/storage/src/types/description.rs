//! A type's stable name and optional abilities, as a derive finds them.

use std::any::type_name;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::marker::PhantomData;

#[cfg(feature = "serde")]
use crate::encoding::values::{Decode, Encode, decode, encode};
use crate::{SnapshotError, StateHasher, Unhashable};

/// The stable name of a component, resource or event type, and what the engine may do with it.
#[doc(hidden)]
pub struct Description<T> {
    pub name: fn() -> String,
    pub transient: bool,
    pub version: u32,
    pub copy: Option<IsCopy<T>>,
    /// Makes the only value of a struct with no fields.
    pub unit: Option<fn() -> T>,
    pub default: Option<fn() -> T>,
    pub encode: Option<Encode<T>>,
    pub decode: Option<Decode<T>>,
    pub clone: Option<fn(&T) -> T>,
    pub hash: Option<HashFn<T>>,
    pub debug: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result>,
}

/// Adds a value to a hash; false if it cannot.
pub type HashFn<T> = fn(&T, &mut StateHasher) -> bool;
#[cfg(not(feature = "serde"))]
type Encode<T> = fn(&T, std::convert::Infallible);
#[cfg(not(feature = "serde"))]
type Decode<T> = fn(std::convert::Infallible) -> T;

/// Proof that `T` is `Copy`: only a [`Probe`] can make one.
pub struct IsCopy<T>(PhantomData<fn(T) -> T>);

impl<T> Description<T> {
    /// The type's Rust name without paths, and no abilities.
    pub(crate) const OPAQUE: Self = Self {
        name: short_name::<T>,
        transient: false,
        version: 1,
        copy: None,
        unit: None,
        default: None,
        encode: None,
        decode: None,
        clone: None,
        hash: None,
        debug: None,
    };

    pub(crate) fn hash_state(&self, value: &T, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        if self.transient || size_of::<T>() == 0 {
            return Ok(());
        }
        let is_hashed = self.hash.is_some_and(|hash| hash(value, hasher));
        if is_hashed { Ok(()) } else { Err(Unhashable { type_name: type_name::<T>() }) }
    }

    pub(crate) fn duplicate(&self, value: &T) -> Result<T, SnapshotError> {
        let copy = self.clone.map(|clone| clone(value)).or_else(|| self.unit.map(|unit| unit()));
        copy.ok_or(SnapshotError::NotClone(type_name::<T>()))
    }

    /// What stands in for a transient value.
    pub(crate) fn fresh(&self) -> Result<T, SnapshotError> {
        self.default
            .or(self.unit)
            .map(|make| make())
            .ok_or(SnapshotError::NotDefault(type_name::<T>()))
    }

    pub(crate) fn print(&self, value: &T) -> Option<String> {
        self.debug.map(|debug| fmt::from_fn(|f| debug(value, f)).to_string())
    }
}

/// The [`Description`] of a type, from the traits that it can be seen to implement.
#[doc(hidden)]
#[macro_export]
macro_rules! describe {
    ($type:ty, $name:expr, $transient:expr, $version:expr, $unit:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::NotImplemented as _;
        $crate::__private::Description {
            name: $name,
            transient: $transient,
            version: $version,
            unit: $unit,
            copy: $crate::__private::Probe::<$type>::COPY,
            default: $crate::__private::Probe::<$type>::DEFAULT,
            encode: $crate::__private::Probe::<$type>::ENCODE,
            decode: $crate::__private::Probe::<$type>::DECODE,
            clone: $crate::__private::Probe::<$type>::CLONE,
            hash: match $crate::__private::Probe::<$type>::HASH {
                ::core::option::Option::None => $crate::__private::Probe::<$type>::HASH_SERIALIZED,
                hash => hash,
            },
            debug: $crate::__private::Probe::<$type>::DEBUG,
        }
    }};
}

/// Finds out which traits `T` implements: where the bound of an inherent constant does not hold,
/// the compiler falls back on the one of the same name in [`NotImplemented`].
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

/// The Rust name of `T` without any module path: `Cooldown<Sword>`.
pub fn short_name<T: ?Sized>() -> String {
    without_paths(type_name::<T>())
}

/// A Rust name of a type or a function without any module path.
pub fn without_paths(rust_name: &str) -> String {
    let is_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    rust_name
        .split_inclusive(|letter| !is_path(letter))
        .map(|path| path.rsplit("::").next().unwrap_or(path))
        .collect()
}

/// The stable names in use by one kind of type.
#[derive(Default)]
pub(crate) struct Names(hashbrown::HashMap<String, &'static str>);

impl Names {
    /// Call once for each type; panics if another type has the name.
    pub(crate) fn claim(&mut self, kind: &str, name: &str, rust_name: &'static str) {
        if let Some(owner) = self.0.get(name) {
            refuse_shared_name(kind, name, owner, rust_name);
        }
        self.0.insert(name.to_owned(), rust_name);
    }
}

#[track_caller]
pub(crate) fn refuse_shared_name(kind: &str, name: &str, first: &str, second: &str) -> ! {
    panic!(
        "the {kind} types `{first}` and `{second}` are both named `{name}`; \
         give one another name with `#[{kind}(name = \"...\")]`"
    );
}

#[cfg(test)]
mod tests {
    #[test]
    fn short_names_lose_every_path() {
        assert_eq!(
            super::short_name::<Vec<(Option<String>, [u8; 2])>>(),
            "Vec<(Option<String>, [u8; 2])>"
        );
    }
}
