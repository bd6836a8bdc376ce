//! Reflection: a world's values by name, and bundles and queries that are built at run time.

mod lookup;
mod pairs;
mod queries;
mod schema;
mod structure;
mod values;
