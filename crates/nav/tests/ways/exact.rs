//! Every kind of search costs what plain Dijkstra finds.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use throng_nav::{Cell, Door, Keys, Link, NavMap, NoPath, PathFinder, PathSearch};

use crate::common::{Random, index, map_from_fn};
use crate::estate::{admits, dijkstra, edit, estate, keys, walk};

pub fn hash_of(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Returns how many of the paths took a link.
fn check(map: &NavMap, finder: &mut PathFinder, random: &mut Random, case: &str) -> usize {
    let (keys, start) = (keys(random), random.cell(map.grid()));
    if !admits(map, keys, start) {
        return 0;
    }
    let (view, costs) = (map.view(keys), dijkstra(map, keys, start));
    let cost_of = |goal: Cell| costs[index(map.grid(), goal)];
    let mut linked = 0;
    for _ in 0..12 {
        let goal = random.cell(map.grid());
        let cause = if admits(map, keys, goal) { NoPath::Unreachable } else { NoPath::Blocked };
        let found = finder.find(view, start, goal);
        assert_eq!(
            found.map(|it| it.cost()),
            cost_of(goal).ok_or(cause),
            "{case}, {start} to {goal}"
        );
        if let Ok(path) = found {
            assert_eq!(walk(map, keys, start, path), goal, "{case}");
            linked += usize::from(path.sections().count() > 1);
        }
    }
    for count in [1, 3, 20] {
        let goals = Vec::from_iter((0..count).map(|_| random.cell(map.grid())));
        let least = goals.iter().filter_map(|&goal| cost_of(goal)).min().ok_or(NoPath::Unreachable);
        let found = finder.find_nearest(view, start, &goals, u32::MAX).map(Option::unwrap);
        assert_eq!(found.map(|it| it.1.cost()), least, "{case}, {start} to {goals:?}");
        found.iter().for_each(|&(it, path)| assert_eq!(walk(map, keys, start, path), goals[it]));

        let (mut search, slice) = (PathSearch::new(view, start, goals), 1 + random.below(300));
        let sliced = loop {
            match search.advance(view, slice.into()).transpose() {
                None => {}
                Some(Ok((goal, path))) if walk(map, keys, start, path) == goal => {
                    break Ok(path.cost());
                }
                Some(other) => break other.map(|_| u64::MAX),
            }
        };
        assert_eq!(sliced, least, "{case}, in slices of {slice}");
    }
    linked
}

#[test]
fn paths_with_doors_links_and_costs_cost_what_dijkstra_finds() {
    let (mut finder, mut linked) = (PathFinder::default(), 0);
    for seed in 0..SEEDS {
        linked += check(&estate(seed), &mut finder, &mut Random(seed), &format!("seed {seed}"));
    }
    assert!(linked > 200, "{linked}");
}
const SEEDS: u64 = if cfg!(debug_assertions) { 180 } else { 6000 };

#[test]
fn an_edited_map_gives_the_paths_and_the_work_of_one_built_afresh() {
    let mut finder = PathFinder::default();
    for seed in 0..SEEDS / 6 {
        let (mut map, mut random) = (estate(seed), Random(seed));
        for round in 0..3 {
            check(&map, &mut finder, &mut random, &format!("seed {seed}, round {round}"));
            (0..12).for_each(|_| edit(&mut map, &mut random));
        }
        let fresh = NavMap::with_building(map.grid().clone(), map.building().clone()).unwrap();
        let mut novice = PathFinder::default();
        for _ in 0..10 {
            let (keys, start, goal) =
                (keys(&mut random), random.cell(map.grid()), random.cell(map.grid()));
            assert_eq!(
                finder.find(map.view(keys), start, goal),
                novice.find(fresh.view(keys), start, goal)
            );
            assert_eq!(finder.work(), novice.work(), "seed {seed}");
        }
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_search_goes_on_alike_after_a_save_and_gives_legal_paths_while_the_building_changes() {
    for seed in 0..SEEDS / 2 {
        let (mut map, mut random) = (estate(seed), Random(seed));
        let (keys, start, goal) =
            (keys(&mut random), random.cell(map.grid()), random.cell(map.grid()));
        let mut original = PathSearch::new(map.view(keys), start, [goal]);
        loop {
            let mut bytes = postcard::to_stdvec(&original).unwrap();
            let mut copy: PathSearch = postcard::from_bytes(&bytes).unwrap();
            let span = bytes.len().min(32 << random.below(10));
            let spot = random.bits() as usize % span;
            let spot = if random.below(2) == 0 { spot } else { bytes.len() - 1 - spot };
            bytes[spot] ^= 1 << random.below(8);
            if let Ok(mut damaged) = postcard::from_bytes::<PathSearch>(&bytes) {
                assert_ne!(damaged.advance(map.view(keys), u32::MAX), Ok(None), "seed {seed}");
            }

            edit(&mut map, &mut random);
            let slice = 1 + u32::from(random.below(600));
            let answer = original.advance(map.view(keys), slice);
            assert_eq!(copy.advance(map.view(keys), slice), answer, "seed {seed}");
            answer.iter().flatten().for_each(|&(_, path)| _ = walk(&map, keys, start, path));
            let is_over = answer != Ok(None);
            assert_eq!((hash_of(&copy), copy.work()), (hash_of(&original), original.work()));
            if is_over {
                break;
            }
        }
    }
}

/// Rooms of 7 by 7 cells, with a gap in the middle of each wall.
fn rooms(width: u16, height: u16, floor: u16) -> NavMap {
    map_from_fn(width, height, |Cell { x, y }| {
        x % floor != floor - 1 && (x % 8 != 7 || y % 8 == 3) && (y % 8 != 7 || x % 8 == 3)
    })
}

#[test]
fn a_costly_cell_changes_nothing_for_a_search_that_never_comes_near_it() {
    let (mut map, mut finder) = (rooms(200, 200, 1000), PathFinder::default());
    let mut query = |map: &NavMap| {
        let legs = finder.find(map, Cell::new(1, 1), Cell::new(90, 65)).unwrap().legs().to_vec();
        (legs, finder.work())
    };
    let on_plain_map = query(&map);
    map.set_cost(Cell::new(180, 180), 9.try_into().unwrap()).unwrap();
    assert_eq!(query(&map), on_plain_map);
}

#[test]
fn a_walk_to_the_floor_above_does_not_search_the_building() {
    let (mut map, mut finder) = (rooms(4 * 256, 256, 256), PathFinder::default());
    for (x, y) in (0..8).flat_map(|x| (0..8).map(move |y| (x * 32 + 2, y * 32 + 2))) {
        map.add_link(Link::lift([0, 1, 2, 3].map(|floor| Cell::new(floor * 256 + x, y)))).unwrap();
        (0..4).for_each(|it| {
            map.set_door(Cell::new(it * 256 + x + 5, y + 1), Door::new().opening(3)).unwrap()
        });
    }
    let path = finder.find(map.view(Keys::NONE), Cell::new(250, 100), Cell::new(256 + 233, 120));
    assert_eq!(path.unwrap().sections().count(), 2);
    assert!(finder.work() < 2000, "{}", finder.work());
}
