//! Spreading a crowd over a map.

use npc_sim::nav::{Cell, NavMap};
use npc_sim::{AgentKind, AgentSpec, Error, Game, Random, Simulation};

use super::scenario::agent_id;

/// The one kind of agent in a scattered crowd.
pub(crate) const WALKER: AgentKind = AgentKind::custom(0);

/// Creates agents on cells drawn uniformly from the open ones. They may share a cell.
pub(crate) fn scatter<G: Game>(simulation: &mut Simulation<G>, agents: u32) -> Result<(), Error> {
    let seed = simulation.settings().seed;
    let draw =
        |number: u32| any_open_cell(simulation.map(), &mut Random::new(seed, [number.into()]));
    let cells: Vec<_> = (0..agents).map(draw).collect();
    let walker =
        |(&cell, number)| AgentSpec::new(agent_id(number), WALKER).at(cell).social_radius(0);
    simulation.create_all(cells.iter().zip(0..agents).map(walker))
}

pub(crate) fn any_open_cell(map: &NavMap, random: &mut Random) -> Cell {
    map.nth_open_cell(random.below(map.open_count())).expect("a simulation's map has an open cell")
}
