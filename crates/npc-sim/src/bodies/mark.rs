//! What the occupancy grid says of one cell: all that a neighbour must know, in one word.

use crate::prelude::*;

const KIND_BITS: u32 = 3;
const HEADER_BITS: u32 = 9;
const VALUE_BITS: u32 = u32::BITS - HEADER_BITS;

/// From the lowest bit: a [`Use`], a direction, three more bits, and a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Mark(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Use {
    Free,
    /// An agent is stepping out, and nobody follows it yet.
    Leaving,
    /// An agent is stepping in.
    Entering,
    /// An agent stands here, and wants to take a step.
    Waiting,
    /// The same, while its turn is being settled.
    Deciding,
    /// An agent has just stopped, and may go on at once.
    Pausing,
    /// An agent stands here who makes way.
    Idle,
    /// An agent is here who does not.
    Busy,
}

/// Why an agent is [`Use::Waiting`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Traffic,
    /// An idle or a busy agent is on the next cell.
    Bystander,
    /// It was idle, and a walker has asked it to move.
    Nudge,
}

/// Tells the destinations of agents apart well enough for a crowd to know its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Badge(u32);

impl Badge {
    /// That of an agent who has not arrived anywhere.
    pub(super) const NONE: Self = Self(0);

    /// Two cells have the same one only if they are over 2,000 apart.
    pub(super) fn of_cell(cell: Cell) -> Self {
        Self((1 << 22) | (u32::from(cell.y) % 2048) << 11 | (u32::from(cell.x) % 2048))
    }

    pub(super) fn of_kind(number: u16) -> Self {
        Self(1 + u32::from(number))
    }
}

impl Mark {
    pub(super) const FREE: Self = Self(0);

    /// A line of so many agents who wait for each other is taken for a ring.
    pub(super) const RING: u32 = 1024;

    #[inline(always)]
    fn new(kind: Use, direction: Direction, extra: u32, value: u32) -> Self {
        Self(kind as u32 | (direction as u32) << KIND_BITS | extra << 6 | value << HEADER_BITS)
    }

    /// A step that ends in the tick `until`, and after which the agent means to go `next`.
    #[inline(always)]
    pub(super) fn entering(direction: Direction, next: Direction, until: u64) -> Self {
        Self::new(Use::Entering, direction, next as u32, until as u32)
    }

    /// `ahead` counts those who stand between it and an agent that moves, up to [`Self::RING`].
    #[inline(always)]
    pub(super) fn waiting(wanted: Direction, cause: Cause, ahead: u32) -> Self {
        Self::new(Use::Waiting, wanted, cause as u32, ahead.min(Self::RING))
    }

    #[inline(always)]
    pub(super) fn deciding(wanted: Direction, turn: usize) -> Self {
        Self::new(Use::Deciding, wanted, 0, turn as u32)
    }

    #[inline(always)]
    pub(super) fn resting(kind: Use, is_at_post: bool, badge: Badge) -> Self {
        Self::new(kind, Direction::East, is_at_post.into(), badge.0)
    }

    #[inline(always)]
    pub(super) fn pausing(now: u64, badge: Badge) -> Self {
        Self(Use::Pausing as u32 | ((now % 64) as u32) << KIND_BITS).with_badge(badge)
    }

    #[inline(always)]
    pub(super) fn with_badge(self, badge: Badge) -> Self {
        Self((self.0 % (1 << HEADER_BITS)) | badge.0 << HEADER_BITS)
    }

    /// A pause lasts fewer than 64 ticks.
    #[inline(always)]
    pub(super) fn ticks_paused(self, now: u64) -> u32 {
        (now as u32).wrapping_sub(self.0 >> KIND_BITS) % 64
    }

    /// What the step of an `Entering` mark puts on the cell that it leaves.
    #[inline(always)]
    pub(super) fn left_behind(self) -> Self {
        Self::new(Use::Leaving, self.direction(), 0, self.value())
    }

    #[inline(always)]
    pub(super) fn kind(self) -> Use {
        use Use::*;
        [Free, Leaving, Entering, Waiting, Deciding, Pausing, Idle, Busy][self.0 as usize % 8]
    }

    /// Whether an agent is on the cell or has claimed it.
    #[inline(always)]
    pub(super) fn is_held(self) -> bool {
        !matches!(self.kind(), Use::Free | Use::Leaving)
    }

    #[inline(always)]
    pub(super) fn is_of_walker(self) -> bool {
        (self.0 % 8).wrapping_sub(Use::Entering as u32)
            <= Use::Deciding as u32 - Use::Entering as u32
    }

    /// That of the step that is under way or wanted.
    #[inline(always)]
    pub(super) fn direction(self) -> Direction {
        Direction::ALL[(self.0 >> KIND_BITS) as usize % 8]
    }

    /// Where the holder means to go from this cell, if it walks.
    #[inline(always)]
    pub(super) fn onward(self) -> Option<Direction> {
        match self.kind() {
            Use::Entering => Some(Direction::ALL[self.extra() as usize]),
            Use::Waiting | Use::Deciding => Some(self.direction()),
            _ => None,
        }
    }

    /// Of a step. The mark holds only the low bits of its last tick, which is never far off.
    #[inline(always)]
    pub(super) fn ticks_left(self, now: u64) -> u32 {
        let left = self.value().wrapping_sub(now as u32) << HEADER_BITS;
        (left.cast_signed() >> HEADER_BITS).max(0).cast_unsigned()
    }

    #[inline(always)]
    pub(super) fn waits_for(self, cause: Cause) -> bool {
        self.kind() == Use::Waiting && self.extra() == cause as u32
    }

    #[inline(always)]
    pub(super) fn agents_ahead(self) -> u32 {
        if self.kind() == Use::Waiting { self.value() } else { 0 }
    }

    #[inline(always)]
    pub(super) fn turn(self) -> Option<usize> {
        (self.kind() == Use::Deciding).then_some(self.value() as usize)
    }

    #[inline(always)]
    pub(super) fn badge(self) -> Badge {
        let is_resting = matches!(self.kind(), Use::Pausing | Use::Idle | Use::Busy);
        Badge(if is_resting { self.value() } else { 0 })
    }

    /// Whether its holder would take the cell back if it were pushed off it, or cannot be pushed.
    pub(super) fn is_kept(self) -> bool {
        self.kind() == Use::Busy || self.kind() == Use::Idle && self.extra() == 1
    }

    #[inline(always)]
    fn extra(self) -> u32 {
        self.0 >> 6 & 7
    }

    #[inline(always)]
    fn value(self) -> u32 {
        self.0 >> HEADER_BITS
    }
}

/// How many turns [`Mark::deciding`] can tell apart.
pub(super) const MAX_TURNS: usize = 1 << VALUE_BITS;
