//! What the engine knows about the user's types, and their erased forms. It knows no layout.

pub(crate) mod bundle;
#[cfg(feature = "serde")]
pub(crate) mod catalog;
pub(crate) mod child_of;
pub(crate) mod chunk_values;
pub(crate) mod columns;
pub(crate) mod component;
pub(crate) mod descriptor;
pub(crate) mod event;
pub(crate) mod event_list;
pub(crate) mod hooks;
pub(crate) mod info;
#[cfg(feature = "serde")]
pub(crate) mod input;
pub(crate) mod links;
pub(crate) mod log;
pub(crate) mod names;
pub(crate) mod payload;
pub(crate) mod probe;
pub(crate) mod reactions;
#[cfg(feature = "serde")]
pub(crate) mod reflection;
pub(crate) mod registry;
pub(crate) mod relation;
pub(crate) mod resource;
#[cfg(feature = "serde")]
mod run_time_bundle;
pub(crate) mod value;
