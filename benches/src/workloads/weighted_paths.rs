//! Cheapest paths on weighted ground and through a building, against A* of the `pathfinding` crate.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use throng_nav::{Cell, Direction, Keys, NavMap, PathFinder};

use super::ground::{self, MUD};
use super::paths::{self, PATHFINDING, SAMPLE};
use crate::random::scramble;
use crate::row::Contest;
use crate::side::Ways;
use crate::{Engine, Row, Scale, Side, checksum};

const PLAIN_MAP: Engine = Engine::Other("a plain map");

/// The ends of the queries, and the costs that a step found for them.
#[derive(Clone)]
struct Queries {
    ends: Vec<[Cell; 2]>,
    costs: Vec<u64>,
}

impl Queries {
    fn answer(&mut self, mut cost: impl FnMut(Cell, Cell) -> Option<u64>) {
        self.costs.clear();
        self.costs.extend(self.ends.iter().map(|&[start, goal]| cost(start, goal).unwrap_or(0)));
    }
}

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let load = move |map| {
        let (grid, rows) = paths::load(map, scale)?;
        Ok::<_, Box<dyn std::error::Error>>((
            grid,
            Vec::from_iter(rows.iter().map(|it| [it.start, it.goal])),
        ))
    };
    let weighted = paths::maps(scale).iter().map(|&map| {
        Row::new(format!("Roads and mud: {map}"), (SAMPLE, "query"), move || {
            let (grid, ends) = load(map)?;
            Ok(contest(NavMap::new(ground::with_roads_and_mud(grid)), &ends))
        })
        .against(&[PATHFINDING])
        .in_mean("Roads and mud: geometric mean")
    });
    let one_cell = paths::maps(scale).iter().map(|&map| {
        let name = format!("One muddy cell: {map}");
        Row::with_own_check(name.clone(), (SAMPLE, "query"), move || {
            let (grid, ends) = load(map)?;
            let plain = NavMap::new(grid);
            let mut muddy = plain.clone();
            muddy.set_cost(
                halfway(&plain, ends[SAMPLE * 3 / 4]).ok_or("a query has no path")?,
                MUD,
            )?;
            let checked = |engine, map: NavMap| {
                Contest { reference: reference(&map, &ends), sides: vec![ours(engine, map, &ends)] }
                    .check(&name)
            };
            Ok([checked(Engine::Throng, muddy), checked(PLAIN_MAP, plain)]
                .into_iter()
                .flatten()
                .collect())
        })
        .against(&[PLAIN_MAP])
        .in_mean("One muddy cell: geometric mean")
    });
    let building =
        Row::new("Paths through 8,000 doors and 64 lifts", (SAMPLE, "query"), move || {
            let map = ground::building(if scale == Scale::Full { 512 } else { 32 });
            let cell = |seed| {
                map.nth_open_cell(scramble(seed) as u32 % map.open_count()).expect("it is open")
            };
            let ends =
                Vec::from_iter((0..SAMPLE as u64).map(|it| [cell(2 * it + 1), cell(2 * it + 2)]));
            Ok(contest(map.view(Keys::NONE).clone(), &ends))
        });
    weighted.chain(one_cell).chain([building.against(&[PATHFINDING])]).collect()
}

/// The corner in the middle of a path, which other paths are likely to want too.
fn halfway(map: &NavMap, [start, goal]: [Cell; 2]) -> Option<Cell> {
    let mut finder = PathFinder::default();
    let legs = finder.find(map, start, goal).ok()?.legs();
    Some(
        legs[..legs.len() / 2]
            .iter()
            .fold(start, |cell, leg| cell.advance(leg.direction, leg.steps)),
    )
}

fn contest(map: NavMap, ends: &[[Cell; 2]]) -> Contest {
    Contest {
        reference: reference(&map, ends),
        sides: vec![
            #[cfg(feature = "nav-peers")]
            astar_side(&map, ends),
            ours(Engine::Throng, map, ends),
        ],
    }
}

fn ours(engine: Engine, map: NavMap, ends: &[[Cell; 2]]) -> Side {
    let mut finder = PathFinder::new(&map);
    let ways = Ways::new().way("PathFinder", move |map: &mut NavMap, queries: &mut Queries| {
        queries.answer(|start, goal| Some(finder.find(map, start, goal).ok()?.cost()))
    });
    side(engine, ways, map, ends)
}

#[cfg(feature = "nav-peers")]
fn astar_side(map: &NavMap, ends: &[[Cell; 2]]) -> Side {
    use super::astar::WeightedMap;
    let ways = Ways::new().way("astar", |map: &mut WeightedMap, queries: &mut Queries| {
        queries.answer(|start, goal| map.cost(start, goal).map(u64::from))
    });
    side(PATHFINDING, ways, WeightedMap::new(map), ends)
}

fn reference(map: &NavMap, ends: &[[Cell; 2]]) -> Side {
    let costs = Vec::from_iter(ends.iter().map(|&ends| dijkstra(map, ends).unwrap_or(0)));
    let ways = Ways::new().way("Dijkstra", move |(), it: &mut Queries| it.costs.clone_from(&costs));
    side(Engine::Other("the reference"), ways, (), ends)
}

fn dijkstra(map: &NavMap, [start, goal]: [Cell; 2]) -> Option<u64> {
    let grid = map.grid();
    let index = |cell: Cell| usize::from(cell.y) * usize::from(grid.width()) + usize::from(cell.x);
    let mut costs = vec![u64::MAX; index(Cell::new(0, grid.height()))];
    let mut queue = BinaryHeap::from([Reverse((0, start))]);
    while let Some(Reverse((cost, cell))) = queue.pop() {
        if cell == goal {
            return Some(cost);
        }
        let steps = Direction::ALL.into_iter().filter(|&step| grid.can_step(cell, step));
        let steps = steps.map(|step| (cell.step(step), grid.step_cost(cell, step)));
        for (next, more) in steps.chain(map.hops().leaving(cell).iter().map(|it| (it.to, it.cost)))
        {
            let cost = cost + u64::from(more);
            if cost < costs[index(next)] {
                costs[index(next)] = cost;
                queue.push(Reverse((cost, next)));
            }
        }
    }
    None
}

fn side<Map: 'static>(
    engine: Engine,
    ways: Ways<Map, Queries>,
    map: Map,
    ends: &[[Cell; 2]],
) -> Side {
    let queries = Queries { ends: ends.into(), costs: Vec::new() };
    Side::new(engine, ways, map, queries, |_, queries| {
        checksum::sequence(queries.costs.iter().copied())
    })
}
