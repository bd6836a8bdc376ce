//! Searches that go on over many calls, while the map changes or not.

use throng_nav::{Cell, Leg, NavMap, NoPath, Path, PathFinder, PathSearch};

use crate::common::{Random, dijkstra, index, map_from_fn, random_map};
use crate::world::{cost, hash_of};

/// A map, of which every third is weighted, an open start and one, a few or many goals.
pub fn errand(seed: u64) -> (NavMap, Cell, Vec<Cell>) {
    let (mut map, mut random) = (random_map(seed), Random(!seed));
    for _ in 0..if seed.is_multiple_of(3) { 200 } else { 0 } {
        map.set_cost(random.cell(map.grid()), cost(1 + random.below(9) as u8)).unwrap();
    }
    let start = random.cell(map.grid());
    map.set_open(start, true).unwrap();
    let count = [1, 1, 3, 12][usize::from(random.below(4))];
    let goals = (0..count).map(|_| random.cell(map.grid())).collect();
    (map, start, goals)
}

#[track_caller]
fn end_of(map: &NavMap, start: Cell, path: Path<'_>) -> Cell {
    let walk = |from: Cell, &leg: &Leg| {
        assert!(leg.steps > 0 && map.grid().is_clear(from, leg), "{leg:?} from {from}");
        from.advance(leg.direction, leg.steps)
    };
    path.legs().iter().fold(start, walk)
}

/// Corridors two cells wide, which are joined at the bottom and at the top in turn.
fn switchbacks() -> (NavMap, Cell, Cell) {
    let gap = |x| if x % 6 == 2 { 18..20 } else { 0..2 };
    let map = map_from_fn(62, 20, |Cell { x, y }| x % 3 != 2 || gap(x).contains(&y));
    (map, Cell::new(0, 0), Cell::new(61, 10))
}

#[test]
fn a_search_in_slices_of_any_size_finds_a_cheapest_path() {
    for seed in 0..200 {
        let (map, start, goals) = errand(seed);
        let costs = dijkstra(map.grid(), start);
        let least = goals.iter().filter_map(|&goal| costs[index(map.grid(), goal)]).min();
        let max_work = [1, 7, 300][seed as usize / 3 % 3];
        let mut search = PathSearch::new(&map, start, goals);
        let found = loop {
            match search.advance(&map, max_work) {
                Ok(None) => assert_eq!(search.work(), max_work),
                Ok(Some((goal, path))) => {
                    assert_eq!(end_of(&map, start, path), goal);
                    break Ok(path.cost());
                }
                Err(cause) => break Err(cause),
            }
        };
        assert_eq!(found, least.ok_or(NoPath::Unreachable), "seed {seed}");
    }
}

#[test]
fn slices_repeat_no_work_even_within_one_jump_and_each_changes_the_hash() {
    let map = map_from_fn(600, 600, |Cell { x, y }| x != 590 || y == 599);
    let (start, goal, mut finder) = (Cell::new(0, 0), Cell::new(599, 0), PathFinder::new(&map));
    finder.find(&map, start, goal).unwrap();
    let (mut search, mut hashes) = (PathSearch::new(&map, start, [goal]), Vec::new());
    while search.advance(&map, 100).unwrap().is_none() {
        hashes.push(hash_of(&search));
    }
    hashes.dedup();
    let most = finder.work() as usize / 100;
    assert!(most > 10 && (most * 9 / 10..=most).contains(&hashes.len()), "{most}, {hashes:?}");
}

#[test]
fn a_wall_or_a_cost_behind_the_search_gives_the_cheapest_path_of_the_new_map() {
    let edits: [fn(&mut NavMap); 2] = [
        |map| _ = map.set_open(Cell::new(2, 18), false),
        |map| _ = map.set_cost(Cell::new(2, 18), cost(200)),
    ];
    for edit in edits {
        let (mut map, start, goal) = switchbacks();
        let mut search = PathSearch::new(&map, start, [goal]);
        assert_eq!(search.advance(&map, 100), Ok(None));
        edit(&mut map);
        let (_, path) = search.advance(&map, u32::MAX).unwrap().unwrap();
        let least = dijkstra(map.grid(), start)[index(map.grid(), goal)];
        assert_eq!((end_of(&map, start, path), Some(path.cost())), (goal, least));
    }
}

#[test]
fn a_path_that_is_cut_again_and_again_still_takes_a_walker_forward() {
    let (mut map, start, goal) = switchbacks();
    let mut search = PathSearch::new(&map, start, [goal]);
    let mut finder = PathFinder::new(&map);
    finder.find(&map, start, goal).unwrap();
    // Whichever half of this gap a search takes closes behind it.
    let halves = [Cell::new(8, 18), Cell::new(8, 19)];
    for (taken, other) in [(0, 1), (1, 0)] {
        assert_eq!(search.advance(&map, finder.work() * 3 / 4), Ok(None));
        map.set_open(halves[other], true).unwrap();
        map.set_open(halves[taken], false).unwrap();
    }
    let (_, path) = search.advance(&map, u32::MAX).unwrap().unwrap();
    assert_eq!(end_of(&map, start, path).x, 7);
}

#[test]
fn a_search_ends_when_its_start_is_built_on_or_its_goal_cut_off() {
    let (mut map, start, goal) = switchbacks();
    let mut search = PathSearch::new(&map, start, [goal]);
    assert_eq!(search.advance(&map, 100), Ok(None));
    map.set_open(goal, false).unwrap();
    assert_eq!(search.advance(&map, 100), Err(NoPath::Unreachable));
    map.set_open(start, false).unwrap();
    assert_eq!(search.advance(&map, 100), Err(NoPath::Blocked));
}
