//! Sealing a public trait.

/// A trait with a constant of this type is sealed, as users cannot name it.
pub struct Seal;
