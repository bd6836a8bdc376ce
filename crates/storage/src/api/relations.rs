//! Exports.

pub use crate::query::relations::{Related, Relations, RelationsMut, Sources, Targets};
pub use crate::tools::inspect::InspectedRelation;
#[cfg(feature = "serde")]
pub use crate::tools::save::contents::SavedRelation;
pub use crate::types::relation::Relation;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/relations.md")]
struct Guide;
