//! Paths are legal, optimal and independent of earlier queries.

mod common;

use common::{Random, cells, check_nearest, check_paths, map_from_fn, random_map};
use throng_nav::{Cell, NoPath, PathFinder};

#[test]
fn paths_on_random_maps_cost_what_dijkstra_finds() {
    for seed in 0..400 {
        let (map, mut random) = (random_map(seed), Random(!seed));
        let Some(start) = map.nth_open_cell(random.bits() as u32 % map.open_count().max(1)) else {
            continue;
        };
        let goals = (0..40).map(|_| random.cell(map.grid()));
        check_paths(&map, start, goals, &format!("seed {seed}"));
    }
}

#[test]
fn the_nearest_of_few_or_many_goals_on_random_maps_is_the_nearest_on_foot() {
    for seed in 0..300 {
        let (map, mut random) = (random_map(seed), Random(!seed));
        let Some(start) = map.nth_open_cell(random.bits() as u32 % map.open_count().max(1)) else {
            continue;
        };
        for count in [1, 3, 30] {
            let goals = Vec::from_iter((0..count).map(|_| random.cell(map.grid())));
            check_nearest(&map, start, &goals);
        }
    }
}

/// Only a map much larger than the path makes the search use its cost limits.
#[test]
fn short_paths_with_detours_on_a_large_map_are_optimal() {
    for seed in 0..12 {
        let mut random = Random(seed);
        let start = Cell::new(300, 20);
        let blocked_percent = 15 + 2 * seed as u16;
        let map = map_from_fn(600, 40, |cell| {
            cell == start || cell.x.abs_diff(start.x) < 60 && random.below(100) >= blocked_percent
        });
        let goals = cells(map.grid()).filter(|cell| cell.x.abs_diff(start.x) <= 10);
        check_paths(&map, start, goals.step_by(3), &format!("seed {seed}"));
    }
}

#[test]
fn every_path_on_every_map_of_three_by_three_is_optimal() {
    for pattern in 0..1 << 9 {
        let map = map_from_fn(3, 3, |cell| pattern >> (cell.y * 3 + cell.x) & 1 == 1);
        for start in cells(map.grid()).filter(|&cell| map.grid().is_open(cell)) {
            check_paths(&map, start, cells(map.grid()), &format!("{pattern:09b}"));
        }
    }
}

#[test]
fn neighbours_across_a_wall_are_joined_however_long_it_is() {
    for length in [5, 55, 56, 57, 112, 113, 300, 16_383] {
        let map = map_from_fn(16_384, 3, |cell| cell.y != 1 || cell.x == length);
        let mut finder = PathFinder::new(&map);
        let path = finder.find(&map, Cell::new(0, 0), Cell::new(0, 2)).unwrap();
        assert_eq!(path.length(), f64::from(2 * length + 2));
    }
}

#[test]
fn a_cost_may_exceed_32_bits() {
    let (width, height) = (16_384, 223);
    let gap = |y| if y % 4 == 1 { width - 1 } else { 0 };
    let map = map_from_fn(width, height, |cell| cell.y % 2 == 0 || cell.x == gap(cell.y));
    let mut finder = PathFinder::new(&map);
    let path = finder.find(&map, Cell::new(0, 0), Cell::new(0, height - 1));
    assert_eq!(path.unwrap().cost(), (112 * 16_383 + 222) * 2378);
}

#[test]
fn an_end_that_is_blocked_or_off_the_map_is_reported_as_blocked() {
    let map = map_from_fn(4, 4, |cell| cell.x != 2);
    let mut finder = PathFinder::new(&map);
    for (x, y) in [(2, 0), (4, 0), (0, 4), (u16::MAX, u16::MAX)] {
        let (open, bad) = (Cell::new(0, 0), Cell::new(x, y));
        for (start, goal) in [(open, bad), (bad, open), (bad, bad)] {
            assert_eq!(finder.find(&map, start, goal), Err(NoPath::Blocked));
        }
    }
}

#[test]
fn a_path_does_not_depend_on_what_the_finder_did_before() {
    let mut veteran = PathFinder::new(&map_from_fn(1, 1, |_| true));
    for seed in 0..100 {
        let (map, mut random) = (random_map(seed), Random(!seed));
        for _ in 0..10 {
            let (start, goal) = (random.cell(map.grid()), random.cell(map.grid()));
            assert_eq!(
                veteran.find(&map, start, goal),
                PathFinder::new(&map).find(&map, start, goal),
                "seed {seed}, {start} to {goal}"
            );
        }
    }
}
