//! What surrounds the map.

pub(super) mod inspector;
pub(super) mod statistics;
pub(super) mod toolbar;
pub(super) mod transport;
