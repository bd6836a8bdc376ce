//! A system: a function, its parameters, and what they borrow. None of it knows the schedule.

pub(crate) mod access;
mod changes;
pub(crate) mod cosmetic;
pub(crate) mod derived;
#[cfg(feature = "serde")]
pub(crate) mod dynamic;
pub(crate) mod fetch;
pub(crate) mod function;
pub(crate) mod named;
pub(crate) mod output;
pub(crate) mod param_set;
pub(crate) mod params;
pub(crate) mod relations;
pub(crate) mod resources;
pub(crate) mod single;
pub(crate) mod thread_bound;
