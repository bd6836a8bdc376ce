//! The names and kinds of items and jobs, and what can happen to them.

use serde::{Deserialize, Serialize};
use throng_nav::Cell;

/// Names an [`Item`](crate::Item). They count from 0 in the order of making, and none is used twice.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    derive_more::Display,
)]
#[display("item {_0}")]
pub struct ItemId(pub(crate) u64);

/// Names a [`Job`](crate::Job). They count from 0 in the order of posting, and none is used twice.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    derive_more::Display,
)]
#[display("job {_0}")]
pub struct JobId(pub(crate) u64);

/// An item's type, which [`Rules::item`](crate::Rules::item) names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemKind(u16);

impl ItemKind {
    /// A game's kind of item number `number`.
    pub const fn new(number: u16) -> Self {
        Self(number)
    }
}

/// A job's type, which [`Rules::job`](crate::Rules::job) names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobKind(u8);

impl JobKind {
    /// A game's kind of job number `number`. Panics from 64 on.
    pub const fn new(number: u8) -> Self {
        assert!(number < 64, "a game has at most 64 kinds of job, numbered from 0");
        Self(number)
    }
}

/// The kinds of job that a worker would take. One kind converts to it, and so does an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct JobKinds(u64);

impl JobKinds {
    /// No kind.
    pub const NONE: Self = Self(0);
    /// Every kind.
    pub const ALL: Self = Self(u64::MAX);

    /// These and `kind`.
    #[must_use]
    pub const fn with(self, kind: JobKind) -> Self {
        Self(self.0 | 1u64.unbounded_shl(kind.0 as u32))
    }

    /// Whether `kind` is among them.
    pub const fn contains(self, kind: JobKind) -> bool {
        self.0 & Self::NONE.with(kind).0 != 0
    }

    /// The first of them after `kind`, or the very first.
    pub(crate) fn after(self, kind: Option<JobKind>) -> Option<JobKind> {
        let later = self.0 & u64::MAX.unbounded_shl(kind.map_or(0, |it| u32::from(it.0) + 1));
        (later != 0).then(|| JobKind(later.trailing_zeros() as u8))
    }
}

impl From<JobKind> for JobKinds {
    fn from(kind: JobKind) -> Self {
        Self::NONE.with(kind)
    }
}

impl<const N: usize> From<[JobKind; N]> for JobKinds {
    fn from(kinds: [JobKind; N]) -> Self {
        kinds.into_iter().fold(Self::NONE, Self::with)
    }
}

/// What an agent did with an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ItemChange {
    /// It made the item, and carries it.
    Made,
    /// It took the item from the ground, or was handed it.
    PickedUp,
    /// It left the item on this cell, on purpose or because it was interrupted.
    PutDown(Cell),
    /// The item is no more.
    UsedUp,
}

/// What became of an agent's job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JobChange {
    /// The board gave it to the agent.
    Taken,
    /// The agent completed it, and it has left the board.
    Done,
    /// The agent gave it up, and it is open again.
    Returned,
}
