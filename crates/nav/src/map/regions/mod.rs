//! Which open cells can reach each other without a link.
//!
//! A diagonal step needs both side cells open, so regions are the 4-connected components. They are
//! kept in two levels: a `block` of 64 by 64 cells knows its own components, the *patches*, and a
//! region is a set of patches. So a join or a split renames patches, and reads no cell of theirs.
//!
//! Labels depend on the order of edits, and nothing else here does.

mod block;
mod blocks;
mod edit;
mod extents;
mod flood;
mod run;
mod table;
mod union_find;

pub use edit::Edit;
pub use table::{RegionId, Regions};
pub(super) use union_find::{join, root};
