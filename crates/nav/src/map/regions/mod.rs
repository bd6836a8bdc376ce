//! Which open cells can reach each other.
//!
//! A diagonal step needs both side cells open, so regions are the 4-connected components.
//!
//! Labels depend on the order of edits, and nothing else here does.

mod edit;
mod extents;
mod flood;
mod labels;
mod run;
mod run_components;
mod table;

pub use edit::Edit;
pub(super) use run_components::{join, root};
pub use table::{RegionId, Regions};
