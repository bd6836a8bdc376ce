//! What the engine knows about the user's types.

pub(crate) mod bounds;
pub(crate) mod bundle;
pub(crate) mod component;
pub(crate) mod description;
pub(crate) mod hasher;
pub(crate) mod info;
pub(crate) mod links;
pub(crate) mod payload;
pub(crate) mod registry;
pub(crate) mod value;
