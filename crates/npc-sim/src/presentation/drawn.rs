//! Where to draw each agent between two ticks.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat4, Quat, Vec2};

use super::bearing::{Bearing, heading_of};
use super::space::centre_of;
use crate::agents::Position;
use crate::movement::Stride;
use crate::prelude::*;

/// One agent in one frame, in plain arrays that any maths library can take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// The agent.
    pub id: Uuid,
    /// Its position in the game's [`Space`](crate::Space).
    pub position: [f32; 3],
    /// A quaternion (x, y, z, w) about the up axis, which turns +X to where the agent faces.
    pub rotation: [f32; 4],
    /// Its [model](crate::AgentSpec::model).
    pub model: u32,
    /// What it is seen to do.
    pub animation: Animation,
    /// The index of its [floor](crate::Floor), or 0 if it is on none. On a link it changes halfway.
    pub floor: u8,
}

impl Instance {
    /// The transform from model to world, column by column.
    pub fn matrix(&self) -> [f32; 16] {
        let rotation = Quat::from_array(self.rotation);
        Mat4::from(Affine3A::from_rotation_translation(rotation, self.position.into()))
            .to_cols_array()
    }
}

/// Where the agent was after the tick before the latest, and after the latest, in cells. Every tick
/// rewrites it, so it has no padding.
#[derive(Component, Clone, Copy, Debug)]
#[component(name = "npc.Drawn", transient)]
#[repr(Rust, packed(2))]
pub(crate) struct Drawn {
    positions: [Vec2; 2],
    /// In 256ths of a circle, from east towards south.
    headings: [u8; 2],
}

impl Drawn {
    pub(crate) fn at_rest(cell: Cell, stride: &Stride) -> Self {
        Self {
            positions: [along_step(cell, stride); 2],
            headings: [heading_of(stride.direction); 2],
        }
    }

    #[inline(always)]
    fn advance(&mut self, position: Vec2, heading: u8) {
        (self.positions, self.headings) =
            ([self.positions[1], position], [self.headings[1], heading]);
    }

    pub(crate) fn position(&self, fraction: f32) -> Vec2 {
        self.positions[0].lerp(self.positions[1], fraction)
    }

    /// The same for an agent whose step from `cell` begins with standing for the share `wait` of it.
    pub(crate) fn position_after_wait(
        &self,
        fraction: f32,
        (cell, stride): (Cell, &Stride),
        wait: f32,
    ) -> Vec2 {
        let ((dx, dy), position) = (stride.direction.offset(), self.position(fraction));
        let step = Vec2::new(dx.into(), dy.into());
        let done = ((position - centre_of(cell)).dot(step) / step.length_squared()).clamp(0.0, 1.0);
        position - step * (done - ((done - wait) / (1.0 - wait)).max(0.0))
    }

    /// From east towards south, turning the short way round.
    pub(crate) fn angle(&self, fraction: f32) -> f32 {
        let [from, to] = self.headings;
        (f32::from(from) + f32::from(to.wrapping_sub(from).cast_signed()) * fraction)
            * (TAU / 256.0)
    }
}

impl Default for Drawn {
    fn default() -> Self {
        Self::at_rest(Cell::default(), &Stride::default())
    }
}

pub(crate) fn interpolate(
    mut ghosts: Query<(&mut Drawn, &Position, &Stride), Without<Bearing>>,
    mut solids: Query<(&mut Drawn, &Position, &Stride, &mut Bearing)>,
    clock: Res<Clock>,
) {
    ghosts.par_for_each(|(drawn, position, stride)| {
        drawn.advance(along_step(position.0, stride), heading_of(stride.direction));
    });
    let most_turn = Bearing::turn_per_tick(&clock);
    solids.par_for_each(|(drawn, position, stride, bearing)| {
        bearing.turn_towards(stride.direction, most_turn);
        if !stride.is_moving() {
            bearing.drift_to_middle();
        }
        drawn.advance(along_step(position.0, stride) + bearing.offset(stride), bearing.heading);
    });
}

/// Recomputes where agents are drawn, which snapshots and saves leave out. Call it after
/// `World::restore`, and on a fork. Until the next tick, every fraction of a frame shows the latest.
pub fn after_restore(world: &mut World) {
    let mut agents = world.query_mut::<(&mut Drawn, &Position, &Stride, Option<&Bearing>)>();
    agents.par_for_each(|(drawn, position, stride, bearing)| {
        *drawn = Drawn::at_rest(position.0, stride);
        if let Some(bearing) = bearing {
            drawn.positions = [drawn.positions[1] + bearing.offset(stride); 2];
            drawn.headings = [bearing.heading; 2];
        }
    });
}

#[inline]
fn along_step(cell: Cell, stride: &Stride) -> Vec2 {
    let (dx, dy) = stride.direction.offset();
    centre_of(cell) + Vec2::new(dx.into(), dy.into()) * stride.share_of_step()
}
