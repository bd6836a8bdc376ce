//! System parameters, errors, the changes of resources, and cosmetics.

mod cosmetics;
mod derived;
mod errors;
#[cfg(feature = "serde")]
mod model;
mod param_set;
mod resources;
mod single;
mod support;
