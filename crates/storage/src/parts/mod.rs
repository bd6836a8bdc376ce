//! What a world keeps beside its rows. None of it knows the world.

pub(crate) mod all;
pub(crate) mod events;
#[cfg(feature = "serde")]
pub(crate) mod global;
pub(crate) mod hook_calls;
pub(crate) mod journal;
pub(crate) mod owners;
pub(crate) mod part;
pub(crate) mod resource_versions;
pub(crate) mod resources;
pub(crate) mod schedules;
pub(crate) mod systems;
