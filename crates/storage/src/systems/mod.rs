//! Whose state is whose: the keys of what systems keep, and how a system finds its own.
//!
//! Invariant: which state a system gets depends on the world and on the system's schedule, never on
//! whether another schedule is still alive. That decides only whether a clash is refused.

pub(crate) mod by_key;
pub(crate) mod claim;
pub(crate) mod claimant;
pub(crate) mod key;
pub(crate) mod roster;
