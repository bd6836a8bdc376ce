//! A plan in its `packed` form, the encodings of its parts, and the `replay` that reads them.

pub(crate) mod origin;
mod packed;
mod record;
mod replay;
#[cfg(feature = "serde")]
mod serialized;
mod waiver;

pub(crate) use packed::{CAPACITY, Ending, Entry, Frame};
pub use packed::{Plan, Step};
pub(crate) use record::Record;
pub(crate) use replay::{Binding, Event, OpenMethod, OpenMethods, Replay};
pub(crate) use waiver::{Waiver, WaiverKind};
