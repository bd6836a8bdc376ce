//! What must hold of solid agents in every tick, judged from what a game can see.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::*;

/// The width of a body, in cells.
const BODY: f32 = 0.3;

/// A half turn takes about a third of a second.
const TURN_PER_SECOND: f32 = 3.1 * PI;

/// One who is put on a taken cell may overlap others for so long.
const SECONDS_TO_SPREAD: u64 = 10;

pub struct Referee {
    cells: BTreeMap<Uuid, Cell>,
    /// The tick until which each may overlap others.
    excused: BTreeMap<Uuid, u64>,
}

impl Referee {
    pub fn new(sim: &Sim) -> Self {
        let cells = sim.agents().filter_map(|agent| Some((agent.id, agent.cell?))).collect();
        Self { cells, excused: BTreeMap::new() }
    }

    /// The agent has been put somewhere, or a wall is about to move it.
    pub fn excuse(&mut self, sim: &Sim, agent: Uuid) {
        let ticks = SECONDS_TO_SPREAD * u64::from(sim.settings().ticks_per_second);
        self.excused.insert(agent, sim.ticks() + ticks);
        self.cells.remove(&agent);
    }

    /// Ticks once, and returns the events.
    #[track_caller]
    pub fn tick(&mut self, sim: &mut Sim) -> Vec<Event<Call>> {
        let is_built_on = |it: &(&Uuid, &Cell)| !sim.map().grid().is_open(*it.1);
        for agent in Vec::from_iter(self.cells.iter().filter(is_built_on).map(|it| *it.0)) {
            self.excuse(sim, agent);
        }
        if sim.ticks() == 0 {
            // Nobody holds a cell yet, so it may be the other who has to go.
            let cells = self.excused.keys().filter_map(|&it| sim.agent(it).ok()?.cell);
            let near = Vec::from_iter(cells.flat_map(|it| sim.agents_near(it, 2)).map(|it| it.id));
            near.into_iter().for_each(|agent| self.excuse(sim, agent));
        }
        sim.tick();
        for agent in Vec::from_iter(self.excused.keys().copied().filter(|&it| lacks_room(sim, it)))
        {
            let cell = self.cells.get(&agent).copied();
            self.excuse(sim, agent);
            self.cells.extend(cell.map(|cell| (agent, cell)));
        }
        self.excused.retain(|_, until| sim.ticks() < *until);
        let holders = self.check_cells(sim);
        check_frame(sim, &holders);
        sim.drain_events().collect()
    }

    /// Returns who holds each cell.
    #[track_caller]
    fn check_cells(&mut self, sim: &Sim) -> BTreeMap<Cell, Uuid> {
        let (grid, ghosts, tick) = (sim.map().grid(), sim.settings().ghosts, sim.ticks());
        let (before, mut holders) = (std::mem::take(&mut self.cells), BTreeMap::new());
        for agent in sim.agents() {
            let Some(here) = agent.cell else { continue };
            let from = before.get(&agent.id).copied().unwrap_or(here);
            let is_legal =
                grid.is_open(here) && step_cost(grid, from, here).is_some() == (from != here);
            assert!(is_legal, "tick {tick}: a step from {from} to {here}\n{}", picture(sim));
            self.cells.insert(agent.id, here);
            if !ghosts.contains(agent.kind) && !self.excused.contains_key(&agent.id) {
                let other = holders.insert(here, agent.id);
                assert!(other.is_none(), "tick {tick}: two are on {here}\n{}", picture(sim));
            }
        }
        holders
    }
}

/// Whether its region has more solid agents than cells.
fn lacks_room(sim: &Sim, agent: Uuid) -> bool {
    let (map, ghosts) = (sim.map(), sim.settings().ghosts);
    let Some(here) = sim.agent(agent).ok().and_then(|it| it.cell) else { return false };
    let is_there = |cell: &Cell| map.are_connected(here, *cell);
    let solids = sim.agents().filter(|it| !ghosts.contains(it.kind)).filter_map(|it| it.cell);
    solids.filter(is_there).count()
        > (0..).map_while(|n| map.nth_open_cell(n)).filter(is_there).count()
}

#[track_caller]
fn check_frame(sim: &Sim, holders: &BTreeMap<Cell, Uuid>) {
    let [earlier, later] = [0.0, 1.0].map(|fraction| {
        let mut instances = Vec::new();
        sim.fill_instances(fraction, &mut instances);
        instances
    });
    let solids = BTreeSet::from_iter(holders.values());
    let most_turn = TURN_PER_SECOND / sim.settings().ticks_per_second as f32;
    let mut places = Vec::new();
    for (earlier, later) in earlier.iter().zip(&later).filter(|it| solids.contains(&it.1.id)) {
        let turn =
            Quat::from_array(earlier.rotation).angle_between(Quat::from_array(later.rotation));
        assert!(turn <= most_turn, "tick {}: {earlier:?} turns to {later:?}", sim.ticks());
        places.push(Vec3::from(later.position));
    }
    places.sort_by(|one, other| one.z.total_cmp(&other.z));
    for (index, one) in places.iter().enumerate() {
        for other in places[index + 1..].iter().take_while(|other| other.z - one.z < BODY) {
            let is_apart = (one.x - other.x).abs() >= BODY || one.distance(*other) >= BODY;
            assert!(is_apart, "tick {}: drawn at {one} and {other}\n{}", sim.ticks(), picture(sim));
        }
    }
}
