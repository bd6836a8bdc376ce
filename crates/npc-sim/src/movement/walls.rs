//! What happens to agents when cells close.
//!
//! A pass after each batch of edits looks at the cell and the step of every agent. The rest of a
//! route is checked when its agent next completes a step, and searched again only if it is cut.

use throng::prelude::*;
use throng_nav::Cell;

use super::{Legs, LegsData, Position};
use crate::agent::OnMap;
use crate::changes::Changes;
use crate::clock::Clock;
use crate::intents::{Body, Contested, Entry, Verdict};
use crate::terrain::Terrain;

pub(crate) fn avoid_new_walls(
    mut agents: Query<(&mut Position, LegsData, &mut Body, Toggle<Contested>), With<OnMap>>,
    (terrain, changes, clock): (Res<Terrain>, Res<Changes>, Res<Clock>),
) {
    if !changes.has_closed_cell() {
        return;
    }
    let (grid, now) = (terrain.0.grid(), clock.stamp());
    agents.par_for_each(|(position, legs, body, mut contested)| {
        let (mut legs, here) = (Legs::of(legs), position.0);
        legs.stride.is_doubtful = legs.stride.is_moving();
        if legs.stride.steps > 1 && legs.needs_path.is_enabled() {
            // Its search would start from the end of a leg that may be cut.
            legs.reroute(here, now);
        }
        if !changes.may_have_closed_near(here) {
            return;
        }
        if !grid.is_open(here) {
            let refuge = grid.nearest_open(here).expect("the last open cell cannot be closed");
            relocate(refuge, position, &mut legs, body);
            contested.set_enabled(true);
        } else if legs.stride.is_moving() && !grid.can_step(here, legs.stride.direction) {
            legs.stand();
            legs.reroute(here, now);
        }
    });
}

/// Puts an agent on another cell. Its intents that have a destination set out for it again, so the
/// caller must also mark the agent as `Contested`.
pub(crate) fn relocate(cell: Cell, position: &mut Position, legs: &mut Legs<'_>, body: &mut Body) {
    position.0 = cell;
    legs.stand();
    legs.release(cell);
    body.judge(Verdict::Restart, Entry::goes_somewhere);
}
