//! Agents that were put on one cell walk apart.
//!
//! Each claims one of the nearest free cells, and walks there through whoever is in between. In single
//! file, a few hundred would take minutes.

use std::collections::BTreeMap;

use throng_nav::Leg;

use super::flood::Flood;
use super::footing::{Footing, State};
use super::mark::{Badge, Mark, Use};
use super::occupancy::Occupancy;
use super::solid::{AllAgents, SolidAgent};
use crate::movement::{Manner, Stride};
use crate::prelude::*;

/// Cells that the floods of one tick visit, beyond the first flood.
const WORK_PER_TICK: usize = 1 << 16;

/// Each agent's way to the cell that it has claimed, last leg first.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Stacked")]
pub(crate) struct Stacked {
    ways: BTreeMap<Entity, Vec<Leg>>,
    /// Some found no room, and look again in this tick.
    next_search: u64,
}

impl Stacked {
    pub(super) fn add(&mut self, agent: Entity) {
        self.ways.insert(agent, Vec::new());
        self.next_search = 0;
    }

    pub(super) fn forget(&mut self, agent: Entity) {
        self.ways.remove(&agent);
    }

    pub(super) fn contains(&self, agent: Entity) -> bool {
        self.ways.contains_key(&agent)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ways.is_empty()
    }

    pub(super) fn spread(
        &mut self,
        agents: &mut AllAgents<'_>,
        occupancy: &mut Occupancy,
        (map, clock): (&NavMap, &Clock),
    ) {
        let mut homeless = Vec::new();
        self.ways.retain(|&entity, way| {
            let Ok((agent, _)) = agents.get_mut(entity) else { return false };
            let mut agent = SolidAgent::of(agent);
            if agent.footing.state == State::Stacked && !agent.walker.stride.is_moving() {
                let keys = map.keys_that_fit(agent.walker.keys);
                walk_on(&mut agent, way, occupancy, (map.view(keys).grid(), clock));
                // One who is leaving its cell will soon be gone.
                let is_homeless =
                    agent.footing.mark == Mark::FREE && occupancy.get(agent.position.0).is_held();
                homeless.extend(is_homeless.then_some(((agent.position.0, keys), entity)));
            }
            agent.footing.state == State::Stacked
        });
        if clock.tick < self.next_search {
            return;
        }

        homeless.sort_unstable();
        let (mut work, mut is_short_of_room) = (0, false);
        // It begins elsewhere in each tick, so that stacks with no room cannot use up all the work.
        let stacks = Vec::from_iter(homeless.chunk_by(|one, other| one.0 == other.0));
        let (later, first) = stacks
            .split_at(Random::new(0, [clock.tick]).below(stacks.len().max(1) as u32) as usize);
        for stack in first.iter().chain(later) {
            let (start, grid) = (stack[0].0.0, map.view(stack[0].0.1).grid());
            let flood =
                Flood::new(grid, start, stack.len(), |cell| occupancy.get(cell) == Mark::FREE);
            for (&(_, entity), &cell) in stack.iter().zip(&flood.found) {
                let Ok(((_, _, footing, ..), _)) = agents.get_mut(entity) else { continue };
                (footing.cell, footing.mark) = (cell, Mark::pausing(clock.tick, Badge::NONE));
                occupancy.set(cell, footing.mark);
                self.ways.insert(entity, flood.way_to(grid, cell));
            }
            is_short_of_room |= flood.found.len() < stack.len();
            work += flood.cells_visited();
            if work > WORK_PER_TICK {
                break;
            }
        }
        self.next_search =
            if is_short_of_room { clock.tick + u64::from(clock.ticks_per_second) } else { 0 };
    }
}

/// Begins the agent's next step, or lets it join the others.
fn walk_on(
    agent: &mut SolidAgent<'_>,
    way: &mut Vec<Leg>,
    occupancy: &mut Occupancy,
    (grid, clock): (&Grid, &Clock),
) {
    let (here, walker) = (agent.position.0, &mut agent.walker);
    if let Some(leg) = way.last_mut().filter(|leg| grid.can_step(here, leg.direction)) {
        let direction = leg.direction;
        leg.steps = leg.steps.saturating_sub(1);
        way.pop_if(|leg| leg.steps == 0);
        if walker.stride.pace == 0 {
            walker.update_pace(clock);
        }
        let time = Stride::time_for(grid.step_cost(here, direction), walker.stride.pace);
        agent.bearing.begin_step(direction, direction);
        walker.begin_solid_step(
            here,
            direction,
            (time.div_ceil(Stride::TICK), Manner::Aside),
            grid,
        );
        return walker.repath(here, clock.stamp());
    }
    way.clear();
    occupancy.lift(agent.footing);
    agent.footing.mark = Mark::FREE;
    if occupancy.get(here).kind() == Use::Free {
        *agent.footing = Footing {
            cell: here,
            mark: Mark::pausing(clock.tick, Badge::NONE),
            state: State::Resting,
        };
        occupancy.set(here, agent.footing.mark);
    }
}
