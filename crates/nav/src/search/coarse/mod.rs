//! Coarse routes to far goals: a `search` from `block` to block over what the `atlas` knows of their
//! `exits`, and the `route` that results.

mod atlas;
mod block;
mod exits;
mod flood;
mod route;
mod search;
#[cfg(feature = "serde")]
mod serialized;

pub use atlas::Atlas;
pub use route::Route;
pub use search::RouteSearch;
