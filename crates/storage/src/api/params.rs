//! Exports.

pub use crate::world::cosmetic::CosmeticOf;
