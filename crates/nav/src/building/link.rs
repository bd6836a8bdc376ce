//! Stairs, ladders and lifts.

use std::fmt;

use super::keys::Keys;
use crate::geometry::Cell;

/// A way between cells that need not be neighbours.
///
/// ```
/// # use throng_nav::{Cell, Keys, Link};
/// let stops = [Cell::new(2, 2), Cell::new(22, 2), Cell::new(42, 2)];
/// let lift = Link::lift(stops).cost(3).capacity(6).for_keys(Keys::key(0));
/// assert!(!lift.admits(Keys::NONE));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Link {
    /// What it looks like.
    pub kind: LinkKind,
    /// From 2 to [`Link::MAX_STOPS`] different cells. It leads from each straight to each other.
    pub stops: Vec<Cell>,
    /// The way from one stop to the next takes as long as this many steps on plain ground.
    pub cost: u8,
    /// Whether it leads only to later stops.
    pub is_one_way: bool,
    /// How many agents can be on it at a time.
    pub capacity: u16,
    /// Any one of them admits an agent. If there are none, anybody may use it.
    pub keys: Keys,
    /// Nobody enters a locked link, whatever their keys.
    pub is_locked: bool,
}

/// What a [`Link`] looks like. It displays as its class is written in Tiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum LinkKind {
    /// Stairs.
    Stairs,
    /// A ladder.
    Ladder,
    /// A lift.
    Lift,
}

/// Names a link of one map. The id of a link that was removed is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LinkId(pub(super) u32);

impl Link {
    /// The most stops of one link.
    pub const MAX_STOPS: usize = 64;

    /// Stairs that go both ways, cost 4 steps and hold 4 agents.
    pub fn stairs(from: Cell, to: Cell) -> Self {
        Self::of_kind(LinkKind::Stairs, vec![from, to])
    }

    /// A ladder that goes both ways, costs 6 steps and holds 1 agent.
    pub fn ladder(from: Cell, to: Cell) -> Self {
        Self::of_kind(LinkKind::Ladder, vec![from, to])
    }

    /// A lift that goes both ways, costs 3 steps from one stop to the next, and holds 8 agents.
    pub fn lift(stops: impl IntoIterator<Item = Cell>) -> Self {
        Self::of_kind(LinkKind::Lift, stops.into_iter().collect())
    }

    pub(crate) fn of_kind(kind: LinkKind, stops: Vec<Cell>) -> Self {
        let (cost, capacity) = match kind {
            LinkKind::Stairs => (4, 4),
            LinkKind::Ladder => (6, 1),
            LinkKind::Lift => (3, 8),
        };
        Self { kind, stops, cost, is_one_way: false, capacity, keys: Keys::NONE, is_locked: false }
    }

    /// Takes as long from one stop to the next as `steps`, at least 1, take on plain ground.
    #[must_use]
    pub fn cost(self, steps: u8) -> Self {
        Self { cost: steps, ..self }
    }

    /// Leads only from earlier stops to later ones.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { is_one_way: true, ..self }
    }

    /// Holds so many agents at a time, at least 1.
    #[must_use]
    pub fn capacity(self, capacity: u16) -> Self {
        Self { capacity, ..self }
    }

    /// Admits only those who hold one of `keys`.
    #[must_use]
    pub fn for_keys(self, keys: Keys) -> Self {
        Self { keys, ..self }
    }

    /// Locked or unlocked.
    #[must_use]
    pub fn locked(self, is_locked: bool) -> Self {
        Self { is_locked, ..self }
    }

    /// Whether the holder of `keys` may use it.
    pub fn admits(&self, keys: Keys) -> bool {
        !self.is_locked && self.keys.admit(keys)
    }
}

impl fmt::Display for LinkKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Stairs => "stairs",
            Self::Ladder => "ladder",
            Self::Lift => "lift",
        })
    }
}

impl fmt::Display for LinkId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "link {}", self.0)
    }
}
