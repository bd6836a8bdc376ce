//! The schedule and all that lives in it, through the public API.

mod aftermath;
mod backlog;
mod conditions;
mod event_model;
mod events;
mod fixed_step;
mod host;
mod insight;
mod order;
mod overlap;
mod parallel;
mod read_only;
mod recovery;
mod refusals;
mod support;
mod sync_point;
mod tracking;
