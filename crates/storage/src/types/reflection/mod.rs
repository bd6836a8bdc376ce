//! Types and values that a program knows only at run time.

pub(crate) mod bundle;
pub(crate) mod component_type;
pub(crate) mod description;
pub(crate) mod error;
mod fields;
