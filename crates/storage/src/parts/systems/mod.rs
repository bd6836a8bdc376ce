//! What systems keep, as values by key. Which key is whose is for the schedule to decide.

pub(crate) mod by_key;
pub(crate) mod key;
pub(crate) mod states;
pub(crate) mod table;
