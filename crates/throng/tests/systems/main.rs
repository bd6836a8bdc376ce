//! The schedule and all that lives in it, through the public API.

mod aftermath;
mod backlog;
mod conditions;
mod event_model;
mod events;
mod fixed_step;
#[cfg(feature = "serde")]
mod format_1;
mod host;
mod insight;
mod keys;
mod order;
mod overlap;
mod parallel;
#[cfg(feature = "serde")]
mod patches;
mod read_only;
mod recovery;
mod refusals;
mod support;
mod sync_point;
mod tracking;
mod unwinding;
