//! How a solid agent is drawn beside the straight line of its step, and which way it is turned.
//!
//! It is state, so that a restored game shows the same frames.

use glam::Vec2;

use crate::movement::{Manner, Stride};
use crate::prelude::*;

/// In 256ths of a circle: a half turn takes a third of a second.
const TURN_PER_SECOND: u32 = 384;

/// How far inside a corner a cubic B-spline passes, in cells.
const CORNER_CUT: f32 = 1.0 / 6.0;

/// How far each of two who squeeze past keeps to its right, in cells.
const SQUEEZE_WIDTH: f32 = 0.3;

#[derive(Component, Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
#[component(name = "npc.Bearing")]
pub(crate) struct Bearing {
    /// In 256ths of a circle, from east towards south.
    pub(super) heading: u8,
    /// The way in which it cuts the corner at the start of its step, and at the end. One who stops keeps the
    /// second, so it never jumps.
    cuts: [[i8; 2]; 2],
}

impl Bearing {
    /// On the middle of its cell.
    pub(crate) fn facing(direction: Direction) -> Self {
        Self { heading: heading_of(direction), ..Self::default() }
    }

    /// `next` is the step that it means to take after this one.
    #[inline(always)]
    pub(crate) fn begin_step(&mut self, step: Direction, next: Direction) {
        let ((x, y), (next_x, next_y)) = (step.offset(), next.offset());
        let turns_back = x * next_x + y * next_y < 0;
        let cut = [next_x - x, next_y - y].map(|it| if turns_back { 0 } else { it.signum() as i8 });
        self.cuts = [self.cuts[1], cut];
    }

    pub(super) fn turn_per_tick(clock: &Clock) -> i8 {
        TURN_PER_SECOND.div_ceil(clock.ticks_per_second).min(127) as i8
    }

    #[inline(always)]
    pub(super) fn turn_towards(&mut self, direction: Direction, most: i8) {
        let turn = heading_of(direction).wrapping_sub(self.heading).cast_signed();
        self.heading = self.heading.wrapping_add_signed(turn.max(-most).min(most));
    }

    /// In cells.
    #[inline(always)]
    pub(super) fn offset(&self, stride: &Stride) -> Vec2 {
        let done = if stride.is_moving() { stride.share_of_step() } else { 1.0 };
        let (left, [start, end]) =
            (1.0 - done, self.cuts.map(|[x, y]| Vec2::new(x.into(), y.into())));
        let curve = (start * (left * left * left) + end * (done * done * done)) * CORNER_CUT;
        if stride.flags.manner() != Manner::Squeeze {
            return curve;
        }
        let (dx, dy) = stride.direction.offset();
        curve
            + Vec2::new((-dy).into(), dx.into()).normalize()
                * (SQUEEZE_WIDTH * (6.0 * done * left).min(1.0))
    }
}

#[inline(always)]
pub(super) fn heading_of(direction: Direction) -> u8 {
    direction as u8 * 32
}
