//! Hooks and required components.

mod hooks;
mod requirements;
