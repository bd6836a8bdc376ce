//! Whose state is whose: the key that each system asks for, and the state that it gets.
//!
//! Invariant: which state a system gets depends on the world and on the system's schedule, never on
//! whether another schedule is still alive. That decides only whether a clash is refused.

pub(crate) mod claim;
pub(crate) mod error;
pub(crate) mod keys;
pub(crate) mod matching;
pub(crate) mod owner;
