//! A built domain, and what a game asks it about a running plan.

mod definition;
mod reasons;
mod validity;

pub use definition::Domain;
pub use reasons::Reason;
