#[cfg(feature = "serde")]
pub use crate::system::dynamic::{DynamicQueries, WithQuery, with_query};
