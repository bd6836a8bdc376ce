//! From tasks to a domain: `names` are resolved, and the network is linked, checked and measured.

mod domain_builder;
mod error;
mod fingerprint;
mod link;
mod names;
mod termination;
mod work_bound;

pub use domain_builder::DomainBuilder;
pub use error::BuildError;
