//! Spreading a crowd over a map.

use npc_sim::nav::{Cell, NavMap};
use npc_sim::{AgentKind, AgentSpec, Error, Game, Random, Simulation};

use super::bodies::Bodies;
use super::scenario::agent_id;

/// The one kind of agent in a scattered crowd.
pub(crate) const WALKER: AgentKind = AgentKind::custom(0);

/// Creates agents on cells drawn uniformly from the open ones. Only ghosts share a cell.
pub(crate) fn scatter<G: Game>(simulation: &mut Simulation<G>, agents: u32) -> Result<(), Error> {
    let (seed, map) = (simulation.settings().seed, simulation.map());
    let draws = (0..agents).map(|number| Random::new(seed, [number.into()]));
    let cells = match Bodies::of(simulation) {
        Bodies::Ghost => draws.map(|mut random| any_open_cell(map, &mut random)).collect(),
        Bodies::Solid => distinct_cells(map, draws)?,
    };
    let walker =
        |(&cell, number)| AgentSpec::new(agent_id(number), WALKER).at(cell).social_radius(0);
    simulation.create_all(cells.iter().zip(0..agents).map(walker))
}

pub(crate) fn any_open_cell(map: &NavMap, random: &mut Random) -> Cell {
    map.nth_open_cell(random.below(map.open_count())).expect("a simulation's map has an open cell")
}

/// Refuses too many solid agents before any work goes into placing them.
pub(crate) fn check_room(map: &NavMap, agents: u64) -> Result<(), Error> {
    let open_cells = map.open_count();
    if agents > open_cells.into() { Err(Error::TooCrowded { agents, open_cells }) } else { Ok(()) }
}

/// Each draws again until it finds a free cell. On a full map, that adds a logarithmic factor.
fn distinct_cells(
    map: &NavMap,
    draws: impl ExactSizeIterator<Item = Random>,
) -> Result<Vec<Cell>, Error> {
    let open_cells = map.open_count();
    check_room(map, draws.len() as u64)?;
    let mut is_taken = vec![false; open_cells as usize];
    let draw = |mut random: Random| loop {
        let index = random.below(open_cells);
        if !std::mem::replace(&mut is_taken[index as usize], true) {
            break map.nth_open_cell(index).expect("the index is that of an open cell");
        }
    };
    Ok(draws.map(draw).collect())
}
