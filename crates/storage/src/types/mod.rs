//! What the engine knows about the user's types, and their erased forms. It knows no layout.

pub(crate) mod bundle;
pub(crate) mod child_of;
pub(crate) mod chunk_values;
pub(crate) mod component;
pub(crate) mod description;
pub(crate) mod event;
pub(crate) mod event_list;
pub(crate) mod info;
pub(crate) mod links;
pub(crate) mod log;
pub(crate) mod payload;
pub(crate) mod reactions;
pub(crate) mod registry;
pub(crate) mod resource;
#[cfg(feature = "serde")]
pub(crate) mod saved;
pub(crate) mod staged;
pub(crate) mod template;
pub(crate) mod value;
