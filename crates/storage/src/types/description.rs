//! A type's stable name and optional abilities, as a derive finds them.

use std::any::type_name;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::marker::PhantomData;

use crate::{StateHasher, Unhashable};

/// The stable name of a component, resource or event type, and what the engine may do with it.
///
/// The derives fill this in from the traits that the type implements: `Clone` lets prefabs copy
/// it, `Hash` puts it in the state hash, and `Debug` lets the inspector print it.
pub struct Description<T> {
    #[doc(hidden)]
    pub name: fn() -> String,
    #[doc(hidden)]
    pub transient: bool,
    #[doc(hidden)]
    pub clone: Option<fn(&T) -> T>,
    #[doc(hidden)]
    pub hash: Option<fn(&T, &mut StateHasher)>,
    #[doc(hidden)]
    pub debug: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result>,
    #[doc(hidden)]
    pub unstable: Unstable,
}

/// Keeps struct literals of [`Description`] to the derives, so that it can gain fields.
pub struct Unstable;

impl<T> Description<T> {
    /// The type's Rust name without paths, and no abilities.
    pub(crate) const OPAQUE: Self = Self {
        name: short_name::<T>,
        transient: false,
        clone: None,
        hash: None,
        debug: None,
        unstable: Unstable,
    };

    pub(crate) fn hash_state(&self, value: &T, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        if self.transient || size_of::<T>() == 0 {
            return Ok(());
        }
        let hash = self.hash.ok_or(Unhashable { type_name: type_name::<T>() })?;
        hash(value, hasher);
        Ok(())
    }

    pub(crate) fn print(&self, value: &T) -> Option<String> {
        self.debug.map(|debug| fmt::from_fn(|f| debug(value, f)).to_string())
    }
}

/// The [`Description`] of a type, from the traits that it can be seen to implement.
#[doc(hidden)]
#[macro_export]
macro_rules! describe {
    ($type:ty, $name:expr, $transient:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::NotImplemented as _;
        $crate::Description {
            name: $name,
            transient: $transient,
            clone: $crate::__private::Probe::<$type>::CLONE,
            hash: $crate::__private::Probe::<$type>::HASH,
            debug: $crate::__private::Probe::<$type>::DEBUG,
            unstable: $crate::__private::Unstable,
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
impl<T: Hash> Probe<T> {
    pub const HASH: Option<fn(&T, &mut StateHasher)> = Some(T::hash);
}

#[doc(hidden)]
impl<T: Debug> Probe<T> {
    pub const DEBUG: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result> = Some(T::fmt);
}

/// The answers of a [`Probe`] for traits that `T` lacks.
#[doc(hidden)]
pub trait NotImplemented<T> {
    const CLONE: Option<fn(&T) -> T> = None;
    const HASH: Option<fn(&T, &mut StateHasher)> = None;
    const DEBUG: Option<fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result> = None;
}

impl<T> NotImplemented<T> for Probe<T> {}

/// The Rust name of `T` without any module path: `Cooldown<Sword>`.
pub fn short_name<T: ?Sized>() -> String {
    let is_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
    type_name::<T>()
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
            panic!(
                "the {kind} types `{owner}` and `{rust_name}` are both named `{name}`; \
                 give one another name with `#[{kind}(name = \"...\")]`"
            );
        }
        self.0.insert(name.to_owned(), rust_name);
    }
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
