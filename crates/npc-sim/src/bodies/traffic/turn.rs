//! What an agent brings to the settling of a tick's steps, and what it gets back.

use crate::bodies::mark::{Cause, Mark};
use crate::movement::{Path, Rejoin, Stride};
use crate::prelude::*;

/// An agent that has ended a step, waits to take one, or comes to rest.
#[derive(Clone, Copy)]
pub(in crate::bodies) struct Turn {
    /// From `here` on.
    pub path: Path,
    pub here: Cell,
    /// What it has on the grid so far.
    pub mark: Mark,
    /// What it has there unless it takes a step. It wants one if this is a waiting mark.
    pub otherwise: Mark,
    pub pace: u32,
    /// Its entity's index, which breaks ties.
    pub id: u32,
    /// The time that it has left in this tick.
    pub head_start: u16,
    pub age: u16,
    pub stalled: u16,
    pub detours: u8,
    /// Whether an idle agent on its next cell has to make way.
    pub may_push: bool,
    /// Whether it can skip turns in which it would only wait.
    pub may_doze: bool,
    pub keys: Keys,
    /// How much less than the map says its next cell costs, because a door stands open there.
    pub saving: u8,
}

#[derive(Clone, Copy)]
pub(in crate::bodies) struct Decision {
    /// For the cell that it enters, or else for its own.
    pub mark: Mark,
    /// `None` if it keeps to its path.
    pub rejoin: Option<Rejoin>,
    /// How much nearer to its goal the step brings it.
    pub gain: i16,
    pub entry: Entry,
    /// If it stays, the ticks until its next turn.
    pub doze: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::bodies) enum Entry {
    Plain,
    /// Behind another, in a step so short that a head start would draw it into that one.
    Close,
    Squeeze,
}

impl Turn {
    #[inline(always)]
    pub(super) fn wanted(&self) -> Direction {
        self.otherwise.direction()
    }

    #[inline(always)]
    pub(super) fn target(&self) -> Cell {
        self.here.step(self.wanted())
    }

    /// Whether the step that it wants is the first of its path.
    #[inline(always)]
    pub(super) fn keeps_to_path(&self) -> bool {
        self.path.legs().next().is_some_and(|leg| leg.direction == self.wanted())
    }

    #[inline(always)]
    pub(super) fn is_nudged(&self) -> bool {
        self.otherwise.waits_for(Cause::Nudge)
    }

    /// The higher has the right of way.
    #[inline(always)]
    pub(super) fn rank(&self) -> u64 {
        u64::from(self.age) << 32 | u64::from(!self.id)
    }

    /// In how many ticks a step would end if nobody held it up.
    #[inline(always)]
    pub(super) fn ticks_for(&self, grid: &Grid, step: Direction) -> u32 {
        let saving = if step == self.wanted() { self.saving } else { 0 };
        let cost = grid.cost(self.here.step(step)).get().saturating_sub(saving).max(1);
        let time = Stride::time_for(step.cost() * u32::from(cost), self.pace);
        time.saturating_sub(self.head_start.into()).div_ceil(Stride::TICK)
    }
}

impl Decision {
    #[inline(always)]
    pub(super) fn stay(mark: Mark) -> Self {
        Self { mark, rejoin: None, gain: 0, entry: Entry::Plain, doze: 1 }
    }
}
