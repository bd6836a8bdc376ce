//! Distances to a set of goals, shared by any number of agents.
//!
//! A cell is *dirty* from the moment its distance is in doubt until it is visited. Invariants:
//! - A dirty cell is queued for this round of the sweep, or deferred to the next.
//! - A clean cell with a distance is a goal, or its parent or a link supports that distance. It has
//!   offered the distance to all its neighbours, and over the links that lead to it.
//!
//! So distances are exact up to the horizon once nothing within it is dirty, whatever the order
//! of visits was. The order decides only the cost, and how good guidance is meanwhile.

mod check;
mod flow_field;
mod hashing;
#[cfg(feature = "serde")]
mod serialized;
mod state;
mod update;

pub use flow_field::FlowField;
pub use state::Guidance;
pub use update::FieldJob;
