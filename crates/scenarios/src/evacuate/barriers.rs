//! The cells that close in front of the crowd, and open again.

use npc_sim::nav::{Cell, Direction};
use npc_sim::{Counters, Random, Simulation};

use super::game::Evacuate;
use crate::common::{agent_id, exits};

/// Ten edits a second.
const TICKS_PER_EDIT: u64 = 3;

/// At most this many cells are closed at once, and one for each so many agents that walk. More would
/// wall the last walkers in, wherever they turned.
const MOST_CLOSED: u64 = 40;
const WALKERS_PER_CLOSED_CELL: u64 = 50;

/// After this long with no arrival, cells close behind the walkers until the next one. Cells that
/// always close in front can keep a walker turning back for ever.
const PATIENCE_TICKS: u64 = 300;

/// How many agents are asked for their route, before the crowd is taken to be standing.
const AGENTS_TO_ASK: u32 = 256;

/// How many cells are tried before one is closed that cuts the map in two.
const CELLS_TO_TRY: usize = 4;

pub(super) fn shift(simulation: &mut Simulation<Evacuate>) {
    if !simulation.ticks().is_multiple_of(TICKS_PER_EDIT) {
        return;
    }
    let Counters { moving_agent_ticks, arrivals, .. } = *simulation.counters();
    let tick = simulation.ticks();
    let barriers = simulation.records_mut();
    if barriers.arrivals != arrivals {
        (barriers.arrivals, barriers.last_arrival_at) = (arrivals, tick);
    }
    let before = std::mem::replace(&mut barriers.moving_agent_ticks, moving_agent_ticks);
    let walkers = moving_agent_ticks.saturating_sub(before) / TICKS_PER_EDIT;
    let most_closed = (walkers / WALKERS_PER_CLOSED_CELL).clamp(1, MOST_CLOSED);
    let may_close = !barriers.has_cut && (barriers.closed.len() as u64) < most_closed;
    if may_close && close_one(simulation).is_some() || open_one(simulation).is_some() {
        let edits = &mut simulation.records_mut().edits;
        *edits = edits.saturating_add(1);
    }
}

fn open_one(simulation: &mut Simulation<Evacuate>) -> Option<()> {
    let barriers = simulation.records_mut();
    barriers.has_cut = false;
    let cell = barriers.closed.pop_front()?;
    simulation.set_open(cell, true).ok()
}

/// It prefers a cell that can be walked round, or a maze would be at a standstill.
fn close_one(simulation: &mut Simulation<Evacuate>) -> Option<()> {
    let mut random = Random::new(simulation.settings().seed, [1, simulation.ticks()]);
    for tries_left in (0..CELLS_TO_TRY).rev() {
        let cell = cell_on_a_route(simulation, &mut random)?;
        let regions = simulation.map().regions().count();
        simulation.set_open(cell, false).ok()?;
        if simulation.map().regions().count() <= regions {
            simulation.records_mut().closed.push_back(cell);
            break;
        } else if tries_left == 0 {
            let barriers = simulation.records_mut();
            barriers.closed.push_front(cell);
            barriers.has_cut = true;
        } else {
            simulation.set_open(cell, true).ok()?;
        }
    }
    Some(())
}

/// A few steps ahead of some walker or just behind it, and no exit. The very next cell would
/// undo its step, and could keep the last agent from ever completing one.
fn cell_on_a_route(simulation: &Simulation<Evacuate>, random: &mut Random) -> Option<Cell> {
    let agents = simulation.agent_count() as u32;
    let ticks_stalled = simulation.ticks().saturating_sub(simulation.records().last_arrival_at);
    (0..AGENTS_TO_ASK).find_map(|_| {
        let id = agent_id(random.below(agents));
        let mut route = simulation.route(id).ok()?;
        let cell = if ticks_stalled < PATIENCE_TICKS {
            route.nth(2 + random.below(20) as usize)?
        } else {
            let walker = route.next().and(simulation.agent(id).ok())?;
            let (dx, dy) = walker.facing.offset();
            walker.cell?.step(Direction::towards((-dx).into(), (-dy).into()))
        };
        let is_free =
            simulation.map().grid().is_open(cell) && exits(simulation).all(|exit| exit != cell);
        is_free.then_some(cell)
    })
}
