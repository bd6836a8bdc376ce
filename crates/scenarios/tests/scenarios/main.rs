//! The scenarios, as the `throng` command runs them.

mod support;

mod determinism;
mod evacuate;
mod wander;
