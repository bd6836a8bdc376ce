//! Deferred structural changes for the Throng ECS: recorded in parallel, played back in batches.
//!
//! It knows nothing of systems. Depend on `throng`: only what that re-exports stays compatible.

mod buffer;
mod command;
#[cfg(feature = "serde")]
mod dynamic;
mod hooks;
mod list;
mod pending;
mod playback;
mod recorder;
mod records;
mod relations;
mod report;
#[cfg(feature = "serde")]
mod scene;
mod selection;

pub use buffer::CommandBuffer;
pub use hooks::DeferredWorld;
pub use pending::{Ids, Pending, Target};
pub use recorder::Recorder;
pub use report::{CommandKind, CommandReport, SkipReason, Skipped};
pub use selection::DeferredSelection;

/// What the schedule needs. It can change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::buffer::{play, set_author};
    pub use crate::report::take_spare;
}
