//! A crowd whose goals lie anywhere on a large map: how soon it sets out, and how far it walks.

use std::collections::{HashSet, VecDeque};
use std::error::Error;
use std::time::{Duration, Instant};

use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Direction, Grid, NavMap, PathFinder};
use npc_sim::{
    AgentKind, AgentSpec, Domain, Operator, Random, Request, Rules, Settings, Simulation, Uuid,
};
use rayon::prelude::*;
use throng_scenarios::Wander;

use super::{data, ground};

const SIDE: u16 = 2048;
const AGENTS: usize = 1000;
const PUPPET: AgentKind = AgentKind::custom(0);
/// A wall that is built during the walk stands for so many ticks.
const WALL_TICKS: usize = 300;

/// A kind of map of 2,048 by 2,048 cells.
#[derive(Clone, Copy)]
pub struct FarGoals {
    /// The name in the table, which filters match.
    pub name: &'static str,
    grid: fn(&mut Random) -> Result<Grid, Box<dyn Error>>,
    /// How many of the 1,000 agents are followed to their goals.
    watched: usize,
    /// How many walls are built in each tick.
    new_walls: usize,
}

/// What became of the crowd, under the default settings.
pub struct FarFigures {
    /// Until the last agent set out.
    pub longest_wait: Duration,
    /// The longest tick until then, by the clock.
    pub longest_tick: Duration,
    /// How much more than the cheapest paths all watched walks cost, and the worst one did, as shares.
    pub detours: Option<[f64; 2]>,
}

/// One agent's walk.
struct Walk {
    id: Uuid,
    start: Cell,
    goal: Cell,
    here: Cell,
    cost: u64,
}

impl FarGoals {
    /// In the order of the table. A walk through a maze takes hours, so none is watched.
    pub const ALL: [Self; 9] = [
        Self::new("A tenth walls", AGENTS, |random| rubble(random, 10)),
        Self {
            new_walls: 10,
            ..Self::new("A tenth walls, 10 new ones a tick", 100, |it| rubble(it, 10))
        },
        Self::new("A quarter walls", 100, |random| rubble(random, 25)),
        Self::new("Rooms of 7", 100, |random| rooms(random, 8)),
        Self::new("Rooms of 15", 100, |random| rooms(random, 16)),
        Self::new("City", 100, |_| {
            let paris = data::map("Paris_0_1024")?;
            square(|cell| paris.is_open(Cell::new(cell.x / 2, cell.y / 2)))
        }),
        Self::new("Roads and mud", 100, |it| Ok(ground::with_roads_and_mud(rubble(it, 3)?))),
        Self::new("Maze of 32", 0, |random| maze(random, 33)),
        Self::new("Maze of 2", 0, |random| maze(random, 3)),
    ];

    const fn new(
        name: &'static str,
        watched: usize,
        grid: fn(&mut Random) -> Result<Grid, Box<dyn Error>>,
    ) -> Self {
        Self { name, grid, watched, new_walls: 0 }
    }

    /// Orders all agents to their goals in one tick, and runs until those watched have arrived.
    pub fn measure(self) -> Result<FarFigures, Box<dyn Error>> {
        let random = &mut Random::new(1, []);
        let stand = Domain::builder().primitive(Primitive::new("stand", Operator::wait()));
        let rules = Rules::new().kind(PUPPET, "puppet", stand.build("stand")?);
        let mut sim = Simulation::<Wander>::new(rules, (self.grid)(random)?, Settings::default())?;
        let map = sim.map().clone();
        let mut walks = walks(&map, random);
        for &Walk { id, start, goal, .. } in &walks {
            sim.create(AgentSpec::new(id, PUPPET).at(start).social_radius(0))?;
            sim.order(id, Request::go_to(goal))?;
        }
        let ends: HashSet<_> = walks.iter().flat_map(|walk| [walk.start, walk.goal]).collect();
        let mut waiting = Vec::from_iter(walks.iter().map(|walk| walk.id));
        let (mut longest_wait, mut longest_tick, mut walls) = (0, Duration::ZERO, VecDeque::new());
        walks.truncate(self.watched);
        while !waiting.is_empty() || walks.iter().any(|walk| walk.here != walk.goal) {
            for _ in 0..self.new_walls {
                // With open cells all around it, a wall shuts nobody in.
                let (cell, grid) = (random_cell(sim.map(), random), sim.map().grid());
                if Direction::ALL.iter().all(|&it| grid.can_step(cell, it)) && !ends.contains(&cell)
                {
                    sim.set_open(cell, false)?;
                    walls.push_back((sim.ticks() as usize + WALL_TICKS, cell));
                }
            }
            while let Some((_, cell)) = walls.pop_front_if(|wall| wall.0 <= sim.ticks() as usize) {
                sim.set_open(cell, true)?;
            }
            let started = Instant::now();
            sim.tick();
            if !waiting.is_empty() {
                (longest_wait, longest_tick) = (sim.ticks(), longest_tick.max(started.elapsed()));
                waiting.retain(|&id| sim.agent(id).is_ok_and(|agent| agent.awaits_path));
            }
            // A step takes longer than this.
            for walk in
                walks.iter_mut().filter(|walk| sim.ticks() % 4 == 0 && walk.here != walk.goal)
            {
                let here = sim.agent(walk.id)?.cell.ok_or("an agent has left the map")?;
                walk.cost +=
                    u64::from(walk.here.octile_cost(here) * u32::from(map.grid().cost(here).get()));
                walk.here = here;
            }
            if sim.ticks() > 200_000 {
                Err("an agent has not arrived")?;
            }
        }
        let longest_wait = Duration::from_secs(longest_wait) / sim.settings().ticks_per_second;
        Ok(FarFigures { longest_wait, longest_tick, detours: detours(&map, &walks) })
    }
}

fn walks(map: &NavMap, random: &mut Random) -> Vec<Walk> {
    let mut taken = HashSet::new();
    let ends = std::iter::repeat_with(|| [(); 2].map(|()| random_cell(map, random)));
    let ends = ends.filter(|&[start, goal]| {
        map.are_connected(start, goal) && taken.insert(start) && taken.insert(goal)
    });
    let walk = |(number, [start, goal]): (u128, [Cell; 2])| Walk {
        id: Uuid::from_u128(number),
        start,
        goal,
        here: start,
        cost: 0,
    };
    (0..AGENTS as u128).zip(ends).map(walk).collect()
}

fn detours(map: &NavMap, walks: &[Walk]) -> Option<[f64; 2]> {
    let cheapest = |finder: &mut PathFinder, walk: &Walk| {
        finder.find(map, walk.start, walk.goal).expect("they are connected").cost() as f64
    };
    let least: Vec<_> = walks.par_iter().map_init(PathFinder::default, cheapest).collect();
    let walked = || walks.iter().map(|walk| walk.cost as f64);
    let worst = walked().zip(&least).map(|(walked, least)| walked / least).reduce(f64::max)?;
    Some([walked().sum::<f64>() / least.iter().sum::<f64>() - 1.0, worst - 1.0])
}

fn random_cell(map: &NavMap, random: &mut Random) -> Cell {
    map.nth_open_cell(random.below(map.open_count())).expect("so many are open")
}

fn square(is_open: impl FnMut(Cell) -> bool) -> Result<Grid, Box<dyn Error>> {
    Ok(Grid::from_fn(SIDE.into(), SIDE.into(), is_open)?)
}

fn rubble(random: &mut Random, percent: u32) -> Result<Grid, Box<dyn Error>> {
    square(|_| random.below(100) >= percent)
}

/// Four walls in five have a gap.
fn rooms(random: &mut Random, pitch: u16) -> Result<Grid, Box<dyn Error>> {
    let mut grid = square(|cell| cell.x % pitch > 0 && cell.y % pitch > 0)?;
    for corner in ground::cells(&grid).filter(|cell| cell.x % pitch == 0 && cell.y % pitch == 0) {
        for wall in [Direction::East, Direction::South] {
            let gap = corner.advance(wall, 1 + random.below((pitch - 1).into()) as u16);
            grid.set_open(gap, random.below(5) > 0)?;
        }
    }
    Ok(grid)
}

/// One way between any two places, dug depth first.
fn maze(random: &mut Random, pitch: u16) -> Result<Grid, Box<dyn Error>> {
    let side = (SIDE - 1) / pitch * pitch;
    let mut grid = square(|Cell { x, y }| x % pitch > 0 && y % pitch > 0 && x.max(y) < side)?;
    let (mut dug, mut trail) = (HashSet::from([Cell::new(0, 0)]), vec![Cell::new(0, 0)]);
    while let Some(&corner) = trail.last() {
        let mut next = Vec::from_iter(
            Direction::ALL.into_iter().step_by(2).map(|it| corner.advance(it, pitch)),
        );
        next.retain(|cell| cell.x.max(cell.y) < side && !dug.contains(cell));
        if next.is_empty() {
            trail.pop();
            continue;
        }
        let next = next[random.below(next.len() as u32) as usize];
        let wall = if next.y == corner.y { Direction::South } else { Direction::East };
        for steps in 1..pitch {
            grid.set_open(corner.max(next).advance(wall, steps), true)?;
        }
        dug.insert(next);
        trail.push(next);
    }
    Ok(grid)
}
