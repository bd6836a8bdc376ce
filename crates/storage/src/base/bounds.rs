//! Telling the author of a generic type that a bound is missing.
//!
//! The derives see only the traits that a type has for all of its arguments, so for them
//! `#[derive(Clone)] struct Timer<T>` is not `Clone`. The type is still good for all but snapshots,
//! so that is a warning. To give it, a derive compares the type as declared with the same type under
//! every bound, and calls a method that is deprecated where only the latter has the trait.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

/// What follows "derive the trait" in a message about the type of this Rust name.
pub(crate) fn bound_hint(rust_name: &str, bound: &str) -> impl fmt::Display {
    let name = rust_name.split_once('<').filter(|_| rust_name.ends_with('>'));
    let name = name.map(|(path, _)| path.rsplit("::").next().unwrap_or(path));
    fmt::from_fn(move |f| match name {
        Some(name) => write!(
            f,
            "; a generic type also needs the bound on its parameters, as in `struct {name}<T: {bound}>`"
        ),
        None => Ok(()),
    })
}

/// Every bound that a derive can make use of.
pub trait EveryBound: Clone + Hash + Savable {}

#[cfg(feature = "serde")]
pub trait Savable: serde::Serialize + serde::de::DeserializeOwned {}
#[cfg(feature = "serde")]
impl<T: serde::Serialize + serde::de::DeserializeOwned> Savable for T {}
#[cfg(not(feature = "serde"))]
pub trait Savable {}

pub struct Seen;
pub struct Unseen;

/// Its constants are `Seen` for the traits that `T` is known to have, and otherwise fall back on
/// those of `Fallback`.
pub struct Implements<T: ?Sized>(PhantomData<T>);

#[doc(hidden)]
impl<T: Clone> Implements<T> {
    pub const CLONE: Seen = Seen;
}

#[doc(hidden)]
impl<T: Hash + ?Sized> Implements<T> {
    pub const HASH: Seen = Seen;
}

#[doc(hidden)]
impl<T: Savable> Implements<T> {
    pub const SAVE: Seen = Seen;
}

/// What is seen of a type as it is declared, and what under every bound.
pub struct Comparison<Declared, Bounded>(pub Declared, pub Bounded);

#[doc(hidden)]
impl Comparison<Unseen, Seen> {
    #[deprecated = "this type is `Clone` only for some arguments, so snapshots, forks and prefabs \
                    cannot copy it; bound its parameters, as in `struct Timer<T: Clone>`"]
    pub fn missing_clone_bound(self) {}

    #[deprecated = "this type is serializable only for some arguments, so it cannot be saved; bound \
                    its parameters, as in `struct Timer<T: Serialize + DeserializeOwned>` under \
                    `#[serde(bound = \"\")]`"]
    pub fn missing_serde_bound(self) {}
}

/// A type that can be saved can be hashed without `Hash`.
#[doc(hidden)]
impl Comparison<(Unseen, Unseen), Seen> {
    #[deprecated = "this type is `Hash` only for some arguments, so the state hash cannot cover it; \
                    bound its parameters, as in `struct Timer<T: Hash>`"]
    pub fn missing_hash_bound(self) {}
}

/// What a `Implements` or a `Comparison` gives where it has nothing of its own.
#[doc(hidden)]
pub trait Fallback: Sized {
    const CLONE: Unseen = Unseen;
    const HASH: Unseen = Unseen;
    const SAVE: Unseen = Unseen;

    fn missing_clone_bound(self) {}
    fn missing_serde_bound(self) {}
    fn missing_hash_bound(self) {}
}

impl<T: ?Sized> Fallback for Implements<T> {}
impl<Declared, Bounded> Fallback for Comparison<Declared, Bounded> {}
