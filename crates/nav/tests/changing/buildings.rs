//! Regions and fields with doors and links agree with plain Dijkstra, whatever is edited.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use throng_nav::{
    BuildingError, Cell, Direction, Door, Floor, FlowField, Grid, Guidance, Keys, Link, NavMap,
    STRAIGHT_COST,
};

use crate::common::{Random, cells, check_regions, index, is_legal_step, map_from_fn};
use crate::world::{cost, hash_of};

const KEY_SETS: [Keys; 3] = [Keys::NONE, Keys::key(0), Keys::key(1).with(Keys::key(7))];

/// What the holder of some keys may do, from the doors and links alone.
struct Plain {
    grid: Grid,
    hops: Vec<(Cell, Cell, u64)>,
}

impl Plain {
    fn new(map: &NavMap, keys: Keys) -> Self {
        let passes =
            |fit: Keys, is_locked: bool| !is_locked && (fit == Keys::NONE || fit.overlaps(keys));
        let mut grid = map.grid().clone();
        for (cell, door) in map.doors() {
            if !passes(door.keys, door.is_locked) {
                grid.set_open(cell, false).unwrap();
            }
            grid.set_cost(cell, grid.cost(cell).saturating_add(door.opening_steps)).unwrap();
        }
        let mut hops = Vec::new();
        for (_, link) in map.links().filter(|(_, link)| passes(link.keys, link.is_locked)) {
            let stops = || link.stops.iter().zip(0u64..).filter(|it| grid.is_open(*it.0));
            for ((&from, first), (&to, second)) in
                stops().flat_map(|a| stops().map(move |b| (a, b)))
            {
                if first < second || first > second && !link.is_one_way {
                    let steps = first.abs_diff(second) * u64::from(link.cost);
                    hops.push((from, to, steps * u64::from(STRAIGHT_COST)));
                }
            }
        }
        Self { grid, hops }
    }

    fn distances_to(&self, goals: &[Cell]) -> Vec<Option<u64>> {
        let grid = &self.grid;
        let mut distances = vec![None; cells(grid).count()];
        let open = goals.iter().filter(|&&goal| grid.is_open(goal));
        let mut queue = BinaryHeap::from_iter(open.map(|&goal| Reverse((0, goal))));
        while let Some(Reverse((distance, cell))) = queue.pop() {
            if distances[index(grid, cell)].is_some() {
                continue;
            }
            distances[index(grid, cell)] = Some(distance);
            for step in Direction::ALL.into_iter().filter(|&step| is_legal_step(grid, cell, step)) {
                let cost = u64::from(step.cost()) * u64::from(grid.cost(cell).get());
                queue.push(Reverse((distance + cost, cell.step(step))));
            }
            let entering = self.hops.iter().filter(|hop| hop.1 == cell);
            queue.extend(entering.map(|&(from, _, cost)| Reverse((distance + cost, from))));
        }
        distances
    }
}

/// Compares what must hold at any time, and what must once the field is settled.
fn check(map: &NavMap, keys: Keys, field: &FlowField) {
    let (plain, view) = (Plain::new(map, keys), map.view(keys));
    let (grid, distances) = (&plain.grid, plain.distances_to(field.goals()));
    assert!(field.fits(view));
    for (cell, &expected) in cells(grid).zip(&distances) {
        let is_connected = field.goals().iter().any(|&goal| view.are_connected(cell, goal));
        assert_eq!(is_connected, expected.is_some(), "{cell}");
        let guidance = field.guide(view, cell);
        assert_eq!(guidance == Guidance::Unreachable, expected.is_none(), "{cell}");
        let (next, cost): (_, u64) = match (guidance, field.hop_from(view, cell)) {
            (Guidance::Step(step), _) => {
                assert!(is_legal_step(grid, cell, step), "{cell}");
                (cell.step(step), grid.step_cost(cell, step).into())
            }
            (Guidance::Arrived, Some(hop)) => {
                assert!(plain.hops.contains(&(cell, hop.to, hop.cost.into())), "{cell}");
                (hop.to, hop.cost.into())
            }
            (Guidance::Arrived, None) => {
                assert_eq!(expected, Some(0), "{cell}");
                continue;
            }
            _ => continue,
        };
        if field.is_settled() {
            assert_eq!(distances[index(grid, next)].map(|rest| rest + cost), expected, "{cell}");
            assert_eq!(field.distance(cell), expected, "{cell}");
        }
    }
}

fn random_keys(random: &mut Random) -> Keys {
    [Keys::NONE, Keys::key(0), Keys::key(1), Keys::key(0) | Keys::key(7)]
        [usize::from(random.below(4))]
}

/// Makes one edit of any kind, and tells the fields, which are those of [`KEY_SETS`].
fn edit(map: &mut NavMap, fields: &mut [FlowField], random: &mut Random) {
    let links = Vec::from_iter(map.links().map(|(id, link)| (id, link.clone())));
    let known = map.doors().map(|it| it.0).chain(links.iter().flat_map(|it| it.1.stops.clone()));
    let known = Vec::from_iter(known);
    let pick = |random: &mut Random| {
        let cell = random.cell(map.grid());
        known.get(usize::from(random.below(2 * known.len() as u16 + 1))).copied().unwrap_or(cell)
    };
    let (cell, stops) =
        (pick(random), Vec::from_iter((0..2 + random.below(3) / 2).map(|_| pick(random))));
    let old_link = links.get(usize::from(random.below(links.len() as u16 + 1)));
    let mut link = None;
    match (random.below(10), old_link) {
        (0 | 1, _) => drop(map.set_open(cell, !map.grid().is_open(cell))),
        (2, _) => drop(map.set_cost(cell, cost(1 + random.below(4) as u8))),
        (3 | 4, _) => {
            let door = Door::new().for_keys(random_keys(random)).opening(random.below(3) as u8);
            _ = map.set_door(cell, door.locked(random.below(4) == 0));
        }
        (5, _) => drop(map.remove_door(cell)),
        (6, Some((id, _))) => link = map.remove_link(*id).ok(),
        (7, Some((id, old))) => {
            link = map.set_link_locked(*id, !old.is_locked).ok().map(|()| old.clone())
        }
        _ => {
            let mut new =
                Link::lift(stops).cost(1 + random.below(30) as u8).for_keys(random_keys(random));
            new.is_one_way = random.below(2) == 0;
            link = map.add_link(new.clone()).ok().map(|_| new);
        }
    }
    for (field, keys) in fields.iter_mut().zip(KEY_SETS) {
        match &link {
            Some(link) => field.note_link(map.view(keys), link),
            None => field.note_edit(map.view(keys), cell),
        }
    }
}

/// Rooms that only links join.
fn random_building(random: &mut Random) -> NavMap {
    let (width, height, blocked) = (4 + random.below(70), 1 + random.below(6), random.below(30));
    let room = 3 + random.below(20);
    map_from_fn(width, height, |cell| cell.x % room != room - 1 && random.below(100) >= blocked)
}

#[test]
fn regions_and_fields_agree_with_dijkstra_for_each_set_of_keys() {
    for seed in 0..40 {
        let random = &mut Random(seed);
        let mut map = random_building(random);
        let goals = [random.cell(map.grid()), random.cell(map.grid())];
        let mut fields = KEY_SETS.map(|keys| FlowField::new(map.view(keys), goals));
        for round in 0..20 {
            (0..1 + random.below(5)).for_each(|_| edit(&mut map, &mut fields, random));
            for (field, keys) in fields.iter_mut().zip(KEY_SETS) {
                let (view, cell) = (map.view(keys), random.cell(map.grid()));
                match random.below(8) {
                    0 => field.add_goal(view, cell),
                    1 => field.remove_goal(view, field.goals().first().copied().unwrap_or(cell)),
                    _ => field.request(cell),
                }
                field.advance(view, 1 << random.below(12));
                if round % 7 == 5 {
                    cells(map.grid()).for_each(|cell| field.request(cell));
                    assert!(field.advance(view, 5_000_000) < 5_000_000);
                    assert!(cells(map.grid()).all(|it| field.guide(view, it) != Guidance::Pending));
                }
                check(&map, keys, field);
            }
        }
    }
}

#[test]
fn an_old_copy_catches_up_with_a_map_even_after_edits_of_its_own() {
    for seed in 0..40 {
        let random = &mut Random(seed);
        let mut map = random_building(random);
        (0..20).for_each(|_| edit(&mut map, &mut [], random));
        KEY_SETS.iter().for_each(|&keys| _ = map.view(keys));
        let mut copy = map.clone();
        (0..random.below(20)).for_each(|_| edit(&mut map, &mut [], random));
        (0..random.below(2) * 9).for_each(|_| edit(&mut copy, &mut [], random));
        assert!(copy.catch_up(&map));
        assert_eq!((&copy, hash_of(&copy), copy.revision()), (&map, hash_of(&map), map.revision()));

        let mut fresh = NavMap::with_building(map.grid().clone(), map.building().clone()).unwrap();
        for keys in KEY_SETS {
            assert_eq!(copy.view(keys), fresh.view(keys));
        }
        assert!(!fresh.catch_up(&map));
    }
}

#[test]
fn regions_stay_right_across_the_edges_of_blocks() {
    for seed in 0..6 {
        let random = &mut Random(seed);
        let blocked = [5, 30, 42][seed as usize % 3];
        let mut map = map_from_fn(131, 129, |_| random.below(100) >= blocked);
        for _ in 0..8 {
            for _ in 0..400 {
                let mut cell = random.cell(map.grid());
                // Half of the edits are beside a seam.
                match random.below(4) {
                    0 => cell.x = 62 + random.below(4),
                    1 => cell.y = 126 + random.below(3),
                    _ => {}
                }
                map.set_open(cell, random.below(100) >= blocked + 10).unwrap();
            }
            check_regions(&map, "an edited map");
            // A field names regions by their bounds, so it fits only if those are tight.
            let field = FlowField::new(&NavMap::new(map.grid().clone()), [random.cell(map.grid())]);
            assert!(field.fits(&map));
        }
    }
}

#[test]
fn a_field_grown_by_jobs_in_any_order_is_the_same_and_leaves_its_clones_alone() {
    let random = &mut Random(3);
    let mut map = map_from_fn(260, 260, |_| random.below(100) >= 8);
    (0..40).for_each(|_| edit(&mut map, &mut [], random));
    let goals = Vec::from_iter((0..12).map(|_| random.cell(map.grid())));
    let mut alone = FlowField::new(map.view(Keys::NONE), goals);
    cells(map.grid()).step_by(97).for_each(|cell| alone.request(cell));
    let (mut shared, mut job_count) = (alone.clone(), 0);
    while !alone.is_settled() {
        let (view, clone, before) = (map.view(Keys::NONE), shared.clone(), hash_of(&shared));
        let work = shared.advance_with(view, 9000, &mut |jobs| {
            job_count += jobs.len();
            jobs.reverse();
            jobs.iter_mut().step_by(2).for_each(|job| job.run(view));
        });
        assert_eq!((alone.advance(view, 9000), hash_of(&alone)), (work, hash_of(&shared)));
        assert_eq!(hash_of(&clone), before);
    }
    assert!(job_count > 100, "{job_count} jobs");
    check(&map, Keys::NONE, &shared);
}

#[test]
fn an_edit_beside_a_clone_copies_only_the_tiles_that_it_touches() {
    let mut map = map_from_fn(400, 400, |_| true);
    let mut field = FlowField::new(&map, [Cell::new(0, 0)]);
    field.request(Cell::new(399, 399));
    field.advance(&map, u32::MAX);
    map.set_open(Cell::new(300, 140), false).unwrap();
    let memory = allocation_counter::measure(|| {
        let _snapshot = field.clone();
        field.note_edit(&map, Cell::new(300, 140));
        field.advance(&map, u32::MAX);
    });
    assert!(field.bytes() > 1_400_000 && memory.bytes_total < 40_000, "{memory:?}");
}

#[test]
fn what_cannot_be_built_is_refused_and_changes_nothing() {
    let mut map = map_from_fn(9, 2, |cell| cell.x != 4);
    let before = map.clone();
    let [west, wall, east, outside] = [0, 4, 8, 9].map(|x| Cell::new(x, 0));
    let floor = |min, max| Floor::new("", min, max);
    let results = [
        (map.set_door(wall, Door::new()), "cell (4, 0) is blocked"),
        (map.set_door(outside, Door::new()), "outside the map"),
        (map.remove_door(west).map(drop), "has no door"),
        (map.add_link(Link::stairs(west, wall)).map(drop), "cell (4, 0) is blocked"),
        (map.add_link(Link::stairs(west, west)).map(drop), "stops twice"),
        (map.add_link(Link::lift([west])).map(drop), "but has 1"),
        (map.add_link(Link::ladder(west, east).cost(0)).map(drop), "at least 1"),
        (map.add_link(Link::ladder(west, east).capacity(0)).map(drop), "at least 1"),
        (map.set_floors(vec![floor(west, wall), floor(wall, east)]), "floors 0 and 1 overlap"),
        (map.set_floors(vec![floor(east, west)]), "top left"),
        (map.set_floors(vec![floor(west, outside)]), "outside the map"),
    ];
    for (result, message) in results {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(map, before);

    let id = map.add_link(Link::stairs(west, east)).unwrap();
    let narrow = map_from_fn(5, 2, |_| true).grid().clone();
    assert!(matches!(
        NavMap::with_building(narrow, map.building().clone()),
        Err(BuildingError::OffMap(_))
    ));
    assert_eq!(map.remove_link(id), Ok(Link::stairs(west, east)));
    assert_eq!(map.remove_link(id), Err(BuildingError::UnknownLink(id)));
}
