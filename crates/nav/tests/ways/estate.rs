//! Random maps with doors, links and costs, and plain Dijkstra over them, which uses no view and no hop.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use throng_nav::{Cell, Direction, Door, Keys, Link, NavMap, Path, STRAIGHT_COST};

use crate::common::{Random, cells, index, map_from_fn, random_map};

/// Each of the three is absent, rare or common. Every other map is divided into floors.
pub fn estate(seed: u64) -> NavMap {
    let mut random = Random(!seed);
    let mut map = if seed.is_multiple_of(2) {
        random_map(seed / 2)
    } else {
        let walls = [0, 3, 15][usize::from(random.below(3))];
        map_from_fn(150, 60, |cell| cell.x % 50 != 49 && random.below(100) >= walls)
    };
    if random.below(4) == 0 {
        let ground = cells(map.grid()).collect::<Vec<_>>();
        ground.into_iter().for_each(|cell| _ = map.set_cost(cell, 2.try_into().unwrap()));
    }
    for change in [paint, add_door, add_link] {
        for _ in 0..[0, 2, 12, 60][usize::from(random.below(4))] {
            change(&mut map, &mut random);
        }
    }
    map
}

pub fn keys(random: &mut Random) -> Keys {
    [Keys::NONE, Keys::NONE, Keys::key(0), Keys::key(1)][usize::from(random.below(4))]
}

pub fn edit(map: &mut NavMap, random: &mut Random) {
    let link = map.links().map(|(id, _)| id).nth(random.below(8).into());
    match (random.below(7), link) {
        (0, _) => paint(map, random),
        (1, _) => add_door(map, random),
        (2, _) => add_link(map, random),
        (3, Some(link)) => _ = map.remove_link(link),
        (4, Some(link)) => _ = map.set_open(map.link(link).unwrap().stops[0], random.below(2) == 0),
        _ => _ = map.set_open(random.cell(map.grid()), random.below(2) == 0),
    }
}

fn paint(map: &mut NavMap, random: &mut Random) {
    let corner = random.cell(map.grid());
    let (width, height) = [(1, 1), (40, 2), (1, 30), (7, 6), (3, 3)][usize::from(random.below(5))];
    let cost = [1, 1, 2, 3, 5, 20, 255][usize::from(random.below(7))];
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        _ = map.set_cost(Cell::new(corner.x + x, corner.y + y), cost.try_into().unwrap());
    }
}

fn add_door(map: &mut NavMap, random: &mut Random) {
    let door = Door::new().for_keys(keys(random)).opening(random.below(5) as u8);
    _ = map.set_door(random.cell(map.grid()), door.locked(random.below(8) == 0));
}

fn add_link(map: &mut NavMap, random: &mut Random) {
    let stops = Vec::from_iter((0..2 + random.below(2)).map(|_| random.cell(map.grid())));
    let link = Link::lift(stops).cost([1, 4, 30, 255][usize::from(random.below(4))]);
    let link = link.for_keys(keys(random)).locked(random.below(10) == 0);
    _ = map.add_link(if random.below(3) == 0 { link.one_way() } else { link });
}

pub fn admits(map: &NavMap, keys: Keys, cell: Cell) -> bool {
    map.grid().is_open(cell) && map.door(cell).is_none_or(|door| door.admits(keys))
}

fn step_cost(map: &NavMap, keys: Keys, from: Cell, direction: Direction) -> Option<u64> {
    let to = from.step(direction);
    let touched = [to, Cell::new(to.x, from.y), Cell::new(from.x, to.y)];
    let opening = map.door(to).map_or(0, |door| door.opening_steps);
    let cost =
        u64::from(direction.cost()) * u64::from(map.grid().cost(to).saturating_add(opening).get());
    touched.iter().all(|&cell| admits(map, keys, cell)).then_some(cost)
}

fn rides(map: &NavMap, keys: Keys, from: Cell) -> Vec<(Cell, u64)> {
    let mut rides = Vec::new();
    for (_, link) in map.links().filter(|(_, link)| link.admits(keys)) {
        let Some(here) = link.stops.iter().position(|&stop| stop == from) else { continue };
        for (there, &to) in link.stops.iter().enumerate() {
            if (there > here || there < here && !link.is_one_way) && admits(map, keys, to) {
                let steps = here.abs_diff(there) as u64 * u64::from(link.cost);
                rides.push((to, steps * u64::from(STRAIGHT_COST)));
            }
        }
    }
    rides
}

/// The cost from `start` to every cell, in reading order.
pub fn dijkstra(map: &NavMap, keys: Keys, start: Cell) -> Vec<Option<u64>> {
    let mut costs = vec![None; cells(map.grid()).count()];
    let mut queue = BinaryHeap::from([Reverse((0, start))]);
    let stops = Vec::from_iter(map.links().flat_map(|(_, link)| link.stops.clone()));
    while let Some(Reverse((cost, cell))) = queue.pop() {
        if costs[index(map.grid(), cell)].is_some() {
            continue;
        }
        costs[index(map.grid(), cell)] = Some(cost);
        let unreached = |to| map.grid().contains(to) && costs[index(map.grid(), to)].is_none();
        let steps = Direction::ALL.into_iter().filter(|&it| unreached(cell.step(it)));
        let steps = steps.filter_map(|it| Some((cell.step(it), step_cost(map, keys, cell, it)?)));
        let rides = if stops.contains(&cell) { rides(map, keys, cell) } else { Vec::new() };
        queue.extend(steps.chain(rides).map(|(to, more)| Reverse((cost + more, to))));
    }
    costs
}

/// Checks each move of `path` and its cost, and returns its end.
#[track_caller]
pub fn walk(map: &NavMap, keys: Keys, start: Cell, path: Path<'_>) -> Cell {
    let (mut cell, mut cost) = (start, 0);
    for (legs, hop) in path.sections() {
        assert!(legs.windows(2).all(|pair| pair[0].direction != pair[1].direction), "{path:?}");
        for leg in legs {
            assert!(leg.steps > 0, "{path:?}");
            for _ in 0..leg.steps {
                cost += step_cost(map, keys, cell, leg.direction).expect("the step is legal");
                cell = cell.step(leg.direction);
            }
        }
        if let Some(hop) = hop {
            let ride = (hop.to, hop.cost.into());
            assert!(hop.from == cell && rides(map, keys, cell).contains(&ride), "{path:?}");
            (cell, cost) = (ride.0, cost + ride.1);
        }
    }
    assert_eq!(cost, path.cost());
    cell
}
