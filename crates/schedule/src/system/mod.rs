//! A system: a function, its parameters, and what they borrow. None of it knows the schedule.

pub(crate) mod access;
mod changes;
pub(crate) mod fetch;
pub(crate) mod function;
pub(crate) mod named;
pub(crate) mod params;
pub(crate) mod relations;
pub(crate) mod thread_bound;
