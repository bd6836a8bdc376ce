//! What a playback did.

use std::fmt;

use throng_storage::{Entity, EntityError, Origin};

use crate::Pending;
use crate::pending::Spawns;

/// What one playback applied and skipped, and which entities it spawned.
#[derive(Clone, Default)]
pub struct CommandReport {
    pub(crate) applied: usize,
    pub(crate) batches: usize,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) spawns: Spawns,
}

impl CommandReport {
    /// The number of commands that took effect. A query-wide command counts once.
    pub fn applied(&self) -> usize {
        self.applied
    }

    /// The commands that did not, in playback order. A query-wide command is listed for each entity
    /// that refused it, by ascending index. Those that hooks recorded come last.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// The number of stretches of commands between barriers.
    pub fn batches(&self) -> usize {
        self.batches
    }

    /// The entity that a spawn created, which a later command may have despawned. `None` if the
    /// spawn was skipped, or belongs to another playback.
    pub fn entity(&self, pending: Pending) -> Option<Entity> {
        self.spawns.get(pending)
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.applied += other.applied;
        self.batches += other.batches;
        self.skipped.extend(&other.skipped);
    }

    pub(crate) fn clear(&mut self) {
        (self.applied, self.batches) = (0, 0);
        self.skipped.clear();
        self.spawns.clear();
    }
}

/// Takes out the memory that an earlier, far larger playback has left in a report, as a report to
/// play into. The outcome stays where it is.
#[inline]
pub fn take_spare(report: &mut CommandReport) -> Option<Box<CommandReport>> {
    fn is_mostly_unused<T>(list: &Vec<T>) -> bool {
        list.capacity() * size_of::<T>() > 1 << 20 && list.len() < list.capacity() / 8
    }
    let has_spare = is_mostly_unused(&report.skipped) || is_mostly_unused(&report.spawns.entities);
    has_spare.then(|| Box::new(std::mem::replace(report, report.clone())))
}

impl fmt::Debug for CommandReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("CommandReport");
        fields
            .field("applied", &self.applied)
            .field("skipped", &self.skipped)
            .finish_non_exhaustive()
    }
}

/// A command that did nothing. Its payload has been dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// What it was to do.
    pub kind: CommandKind,
    /// Why it did not.
    pub reason: SkipReason,
    /// The system and the call site that recorded it.
    pub origin: Origin,
}

/// What a command does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CommandKind {
    /// Spawn a bundle or a prefab.
    Spawn,
    /// Insert components.
    Insert,
    /// Remove components.
    Remove,
    /// Switch a component on or off.
    SetEnabled,
    /// Despawn.
    Despawn,
    /// Run a closure.
    Closure,
    /// Make a pair.
    Relate,
    /// Remove pairs.
    Unrelate,
    /// Move a source or a target to a position.
    Reorder,
}

/// Why a command was skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkipReason {
    /// The world refused it, most often because the target was dead.
    Refused(EntityError),
    /// It used a [`Pending`] whose spawn comes later, was skipped, or belongs to another playback.
    UnresolvedPending,
}

impl From<EntityError> for SkipReason {
    fn from(error: EntityError) -> Self {
        Self::Refused(error)
    }
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => error.fmt(f),
            Self::UnresolvedPending => {
                f.write_str("it uses a pending entity that this playback has not spawned")
            }
        }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "skipped {:?} from {}: {}", self.kind, self.origin, self.reason)
    }
}
