//! What happens to agents when cells close.
//!
//! A pass after each batch of edits looks at the cell and the step of every agent. The rest of a
//! path is checked when its agent next completes a step, and searched again only if it is cut.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::{Cell, Direction, Grid};

use super::displacement::WaysOut;
use super::{Legs, LegsData, Position};
use crate::agent::OnMap;
use crate::changes::Changes;
use crate::clock::Clock;
use crate::intents::{Body, Entry, Interrupt, NeedsArbitration};
use crate::terrain::Terrain;

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.MapEdits")]
pub(crate) struct MapEdits {
    /// Each cell once for every time that it opened or closed since the last tick.
    toggled: Vec<Cell>,
    /// How often any cell has closed. It wraps.
    closures: u64,
}

impl MapEdits {
    /// `cell` was not in this state before.
    pub(crate) fn note(&mut self, cell: Cell, is_open: bool) {
        self.toggled.push(cell);
        self.closures = self.closures.wrapping_add((!is_open).into());
    }

    pub(super) fn closures(&self) -> u64 {
        self.closures
    }

    /// The cells that were open in the tick before and are closed now, in reading order.
    fn new_walls(&mut self, grid: &Grid) -> &[Cell] {
        self.toggled.retain(|&cell| !grid.is_open(cell));
        self.toggled.sort_unstable();
        // Two toggles of one cell cancel out.
        let mut count = 0;
        for index in 0..self.toggled.len() {
            if self.toggled[..count].last() == Some(&self.toggled[index]) {
                count -= 1;
            } else {
                self.toggled[count] = self.toggled[index];
                count += 1;
            }
        }
        &self.toggled[..count]
    }
}

pub(crate) fn avoid_new_walls(
    mut agents: Query<(&mut Position, LegsData, &mut Body, Toggle<NeedsArbitration>), With<OnMap>>,
    (terrain, changes, clock): (Res<Terrain>, Res<Changes>, Res<Clock>),
    mut edits: ResMut<MapEdits>,
) {
    if !changes.has_closed_cell() {
        return edits.toggled.clear();
    }
    let (grid, now) = (terrain.0.grid(), clock.stamp());
    let ways_out = WaysOut::new(&terrain.0, edits.new_walls(grid));
    agents.par_for_each(|(position, legs, body, mut needs_arbitration)| {
        let (mut legs, here) = (Legs::of(legs), position.0);
        legs.stride.flags.set_needs_check(legs.stride.is_moving());
        if legs.stride.steps > 1 && legs.needs_path.is_enabled() {
            // Its search would start from the end of a leg that may be cut.
            legs.reroute(here, now);
        }
        if !changes.may_have_closed_near(here) {
            return;
        }
        if !grid.is_open(here) {
            let refuge = ways_out.refuge(here, legs.stride.flags.last_step());
            relocate(refuge, position, &mut legs, body);
            // As if it had walked up to the wall, so that the next one pushes it further the same way.
            let [dx, dy] = [(here.x, refuge.x), (here.y, refuge.y)]
                .map(|(to, from)| i32::from(to) - i32::from(from));
            legs.stride.flags.set_last_step(Some(Direction::towards(dx, dy)));
            needs_arbitration.set_enabled(true);
        } else if legs.stride.is_moving() && !grid.can_step(here, legs.stride.direction) {
            legs.stand();
            legs.reroute(here, now);
        }
    });
    edits.toggled.clear();
}

/// Puts an agent on another cell. Its intents that have a destination set out for it again, so the
/// caller must also mark the agent as `NeedsArbitration`.
pub(crate) fn relocate(cell: Cell, position: &mut Position, legs: &mut Legs<'_>, body: &mut Body) {
    position.0 = cell;
    legs.stride.flags.set_last_step(None);
    legs.stand();
    legs.release(cell);
    body.interrupt(Interrupt::Restart, Entry::goes_somewhere);
}
