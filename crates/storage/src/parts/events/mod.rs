//! Event queues. They are part of the world, so that its state covers unread events.

mod external;
pub(crate) mod offsets;
pub(crate) mod position;
pub(crate) mod queue;
pub(crate) mod queues;
pub(crate) mod reader;
pub(crate) mod report;
#[cfg(feature = "serde")]
pub(crate) mod saved;
