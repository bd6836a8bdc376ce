//! Presentation: where to draw each agent. Nothing here affects the simulation.

use glam::Vec2;
use throng::QueryFilter;
use throng::prelude::*;
use throng_nav::{Cell, Direction};

use super::walking::{Position, Stride, step_length};

/// In cells, between the centres of the last cell and the next.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(transient)]
pub(crate) struct DrawnPosition(pub(crate) Vec2);

impl DrawnPosition {
    pub(crate) fn at(cell: Cell) -> Self {
        Self(Vec2::new(cell.x.into(), cell.y.into()) + 0.5)
    }
}

pub(super) fn interpolate(
    agents: Query<(&mut DrawnPosition, &Position, &Stride), Changed<Stride>>,
) {
    draw(agents);
}

/// Snapshots and saves leave drawn positions out, so a restore or a load ends with this.
pub(crate) fn redraw_all(world: &mut World) {
    draw::<()>(world.query_mut());
}

fn draw<F: QueryFilter>(mut agents: Query<(&mut DrawnPosition, &Position, &Stride), F>) {
    // Dividing once for each direction leaves a multiplication for each agent.
    let shift_per_distance = Direction::ALL.map(|direction| {
        let (dx, dy) = direction.offset();
        Vec2::new(dx.into(), dy.into()) / step_length(direction) as f32
    });
    agents.par_for_each(|(drawn, position, stride)| {
        let shift = shift_per_distance[stride.direction() as usize] * stride.progress() as f32;
        drawn.0 = DrawnPosition::at(position.0).0 + shift;
    });
}
