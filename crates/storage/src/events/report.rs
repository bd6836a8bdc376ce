//! What the start of a tick finds out about readers that lag.

use std::fmt;

/// Events that a reader never gets: it lagged beyond the cap, or first came after they had expired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventOverflow {
    /// The Rust name of the event type.
    pub event: &'static str,
    /// The system that reads them.
    pub reader: &'static str,
    /// How many events it lost at the start of this tick.
    pub missed: u64,
}

/// A system for which expired events pile up, because it has stopped running or reading.
///
/// It has taken none of them for 256 ticks, or for 16 if no schedule has it, or they fill a sixteenth
/// of the [cap](crate::World::set_event_backlog). If it is gone for good,
/// [discard its state](crate::World::discard_system_state).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StalledReader {
    /// The name that the system's state goes by; the Rust name if its schedule is read-only.
    pub reader: String,
    /// The stable name of the event type.
    pub event: String,
    /// How many expired events are kept for it.
    pub waiting: u64,
}

/// What the start of the current tick found.
#[derive(Default)]
pub(crate) struct Lag {
    pub(crate) overflows: Vec<EventOverflow>,
    pub(crate) stalled: Vec<StalledReader>,
}

impl fmt::Display for EventOverflow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "system `{}` missed {} of `{}`", self.reader, self.missed, self.event)
    }
}

impl fmt::Display for StalledReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { reader, event, waiting } = self;
        write!(
            f,
            "{waiting} of `{event}` wait for system `{reader}`; if it is gone for good, end its \
             state with `World::discard_system_state`"
        )
    }
}
