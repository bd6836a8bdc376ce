//! Reading a world or a save. Nothing here draws.

mod address;
mod cached;
mod json;
mod listing;
mod saves;
mod search;
mod source;

pub(crate) use self::address::{Address, Holder};
pub(crate) use self::cached::{Cached, Version};
pub(crate) use self::json::parse_json;
pub(crate) use self::listing::Listing;
pub(crate) use self::saves::{Comparison, MOST_DIFFERENCES, Save};
pub(crate) use self::source::{Archetype, EntityView, Global, Reading, Source};
