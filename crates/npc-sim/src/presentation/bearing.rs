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

/// A whole cut has so many parts. One who stands loses a part in each tick.
const CUT_PARTS: i8 = 4;

/// How far each of two who squeeze past keeps to its right, in cells: on a straight step, and on a diagonal
/// one, which passes nearer to others.
const SQUEEZE_WIDTHS: [f32; 2] = [0.25, 0.2];

#[derive(Component, Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
#[component(name = "npc.Bearing")]
pub(crate) struct Bearing {
    /// In 256ths of a circle, from east towards south.
    pub(super) heading: u8,
    /// The way in which it cuts the corner at the start of its step, and at the end. One who stops loses the
    /// second by degrees, so it never jumps.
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
        let cut = [next_x - x, next_y - y]
            .map(|it| if turns_back { 0 } else { it.signum() as i8 * CUT_PARTS });
        self.cuts = [self.cuts[1], cut];
    }

    /// Call it in each tick in which it stands.
    #[inline(always)]
    pub(super) fn drift_to_middle(&mut self) {
        // Reading the cuts right after a write to half of them stalls the processor.
        if self.cuts[1] != [0; 2] {
            self.cuts[1] = self.cuts[1].map(|part| part - part.signum());
        }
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
        let curve = (start * (left * left * left) + end * (done * done * done))
            * (CORNER_CUT / f32::from(CUT_PARTS));
        if stride.flags.manner() != Manner::Squeeze {
            return curve;
        }
        let (dx, dy) = stride.direction.offset();
        curve
            + Vec2::new((-dy).into(), dx.into()).normalize()
                * (SQUEEZE_WIDTHS[usize::from(stride.direction.is_diagonal())]
                    * (6.0 * done * left).min(1.0))
    }
}

#[inline(always)]
pub(super) fn heading_of(direction: Direction) -> u8 {
    direction as u8 * 32
}
