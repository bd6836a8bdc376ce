#[cfg(feature = "serde")]
pub use crate::encoding::error::ValueError;
