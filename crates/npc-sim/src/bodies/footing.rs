//! A solid agent's hold on the grid, and how its walk or its rest is going.

use super::mark::{Mark, Use};
use crate::movement::reverse;
use crate::prelude::*;

/// Setbacks are counted in so many units of path cost.
const SETBACK_UNIT: i32 = 32;

/// A walk that has got nowhere for so long ages faster.
const HELD_UP_TICKS: u16 = 30;

#[derive(Component, Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
#[component(name = "npc.Footing", track_removed)]
pub(crate) struct Footing {
    /// The cell that it holds: where it stands, or where its step leads.
    pub(super) cell: Cell,
    /// What the grid says of that cell. Free if it holds none.
    pub(super) mark: Mark,
    pub(super) state: State,
}

const _: () = assert!(size_of::<Footing>() <= 16, "every solid agent has one");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum State {
    /// It is off the map, or is about to be placed.
    #[default]
    Absent,
    /// It was put on a cell that was taken. It is on its way to the cell that it holds, if any.
    Stacked,
    Walking(Walk),
    Resting,
    /// It was pushed off its post.
    Away {
        post: Cell,
    },
}

/// The counts of ticks stop at their maximum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Walk {
    /// Ticks since it began, and a head start if it is urgent. The older walk has the right of way.
    pub(super) age: u16,
    /// Ticks since it last got nearer to its goal than ever.
    pub(super) stalled: u16,
    /// How much further off it is now than then.
    setback: u16,
    /// Whether its path is the first part of a detour.
    pub(super) is_on_detour: bool,
    /// How often it has had to go round the busy.
    #[serde(default)]
    pub(super) detours: u8,
}

impl Walk {
    pub(super) fn new(priority: Priority) -> Self {
        Self { age: priority.0.into(), ..Self::default() }
    }

    /// It has a new path, along which it is as near to its goal as it has been.
    pub(super) fn forget_setback(&mut self) {
        self.setback = 0;
    }

    /// Takes in a step or a wait that brings it `gain` nearer, in units of path cost.
    #[inline]
    pub(super) fn note(&mut self, ticks: u32, gain: i32) {
        let ticks = ticks.try_into().unwrap_or(u16::MAX);
        let setback = i32::from(self.setback) - gain / SETBACK_UNIT;
        // Of two that began together, the one that is held up then gets its turn.
        let weight = if self.stalled > HELD_UP_TICKS { 4 } else { 1 };
        self.age = self.age.saturating_add(ticks.saturating_mul(weight));
        self.stalled = if setback < -1 { 0 } else { self.stalled.saturating_add(ticks) };
        self.setback = setback.clamp(0, u16::MAX.into()) as u16;
    }
}

impl Footing {
    /// The cell that its step leaves.
    #[inline]
    pub(super) fn origin(&self) -> Option<Cell> {
        (self.mark.kind() == Use::Entering).then(|| self.cell.step(reverse(self.mark.direction())))
    }

    /// The ticks for which a walker has come no nearer to its goal.
    pub(crate) fn ticks_stalled(&self) -> u16 {
        if let State::Walking(walk) = self.state { walk.stalled } else { 0 }
    }
}
