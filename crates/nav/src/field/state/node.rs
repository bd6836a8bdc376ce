//! What a field knows about one cell, in one word.

use crate::geometry::{Direction, STRAIGHT_COST};

/// Distances are queued in buckets of this width. No step is as cheap, so the cells of one
/// bucket cannot improve each other, and their order does not matter.
const BUCKET_WIDTH: u64 = 2048;
const _: () = assert!(BUCKET_WIDTH <= STRAIGHT_COST as u64);

/// More than a step of the greatest cost into every cell of the largest map.
pub(crate) const UNREACHED: u64 = (1 << 48) - 1;

/// The bucket of [`UNREACHED`], which no horizon attains.
pub(crate) const LAST_BUCKET: u64 = UNREACHED / BUCKET_WIDTH;

const PARENT: u64 = 0b111;
const DISTANCE_SHIFT: u32 = 16;

/// The distance in the upper 48 bits, then the flags, then the direction of the parent.
#[derive(Clone, Copy)]
pub(crate) struct Node(pub(super) u64);

#[derive(Clone, Copy)]
pub(crate) enum Flag {
    /// The cell must be visited.
    Dirty = 1 << 3,
    /// An agent has asked for the cell.
    Requested = 1 << 4,
    /// The cell lost its distance since the sweep last looked at its step.
    RecentlyLost = 1 << 5,
    /// The cell is in `Sweep::deferred`. This flag and those below keep lists free of repeats.
    Deferred = 1 << 6,
    /// The cell is in `Sweep::awaited` or `Sweep::postponed`.
    Awaited = 1 << 7,
    /// The cell is in `Sweep::stranded` or `Sweep::spared`.
    Stranded = 1 << 8,
    /// The cell is in `LocalRepair::edits`.
    Edited = 1 << 9,
    /// The distance came over a link, so the parent means nothing.
    ViaLink = 1 << 10,
}

impl Node {
    pub const BLANK: Self = Self(UNREACHED << DISTANCE_SHIFT);

    /// A number that is 0 for a blank node, and so saves well.
    pub fn to_bits(self) -> u64 {
        self.0.wrapping_sub(Self::BLANK.0)
    }

    #[cfg(feature = "serde")]
    pub fn from_bits(bits: u64) -> Self {
        Self(bits.wrapping_add(Self::BLANK.0))
    }

    #[inline]
    pub fn distance(self) -> u64 {
        self.0 >> DISTANCE_SHIFT
    }

    #[inline]
    pub fn bucket(self) -> u64 {
        self.distance() / BUCKET_WIDTH
    }

    #[inline]
    pub fn is_reached(self) -> bool {
        self.distance() != UNREACHED
    }

    /// The direction of the neighbour that the distance came from.
    #[inline]
    pub fn parent(self) -> Direction {
        Direction::ALL[(self.0 & PARENT) as usize]
    }

    /// Whether a queue entry in `bucket` still stands for this node.
    #[inline]
    pub fn is_due(self, bucket: u64) -> bool {
        self.has(Flag::Dirty) && self.bucket() == bucket
    }

    /// Sets the distance, which must not exceed [`UNREACHED`], and the parent.
    #[inline]
    pub fn set(&mut self, distance: u64, parent: Direction) {
        let flags = self.0 & ((1 << DISTANCE_SHIFT) - 1) & !PARENT & !(Flag::ViaLink as u64);
        self.0 = distance << DISTANCE_SHIFT | flags | parent as u64;
    }

    pub fn set_via_link(&mut self, distance: u64) {
        self.set(distance, Direction::East);
        self.insert(Flag::ViaLink);
    }

    /// Where an agent on the cell goes, unless that is a goal or a link.
    #[inline]
    pub fn step(self) -> Option<Direction> {
        (self.distance() != 0 && !self.has(Flag::ViaLink)).then(|| self.parent())
    }

    pub fn set_goal(&mut self) {
        self.set(0, Direction::East);
    }

    pub fn set_unreached(&mut self) {
        self.set(UNREACHED, Direction::East);
        self.remove(Flag::Dirty);
    }

    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.0 & flag as u64 != 0
    }

    /// Sets `flag`, and returns whether that changed it.
    #[inline]
    pub fn insert(&mut self, flag: Flag) -> bool {
        let changes = !self.has(flag);
        self.0 |= flag as u64;
        changes
    }

    /// Clears `flag`, and returns whether that changed it.
    #[inline]
    pub fn remove(&mut self, flag: Flag) -> bool {
        let changes = self.has(flag);
        self.0 &= !(flag as u64);
        changes
    }
}
