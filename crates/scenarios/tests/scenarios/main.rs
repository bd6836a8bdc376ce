//! The scenarios, as the `throng` command runs them.

mod support;

mod choosing;
mod determinism;
mod evacuate;
mod old_saves;
mod wander;
