//! Relations: pairs, their orders and their data.

mod model;
mod pairs;
#[cfg(feature = "serde")]
mod saves;
mod systems;
mod top_down;
mod types;
