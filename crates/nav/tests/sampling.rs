//! A nearby cell is drawn uniformly from exactly the right set.

mod common;

use std::collections::HashMap;

use common::{Random, flood_fill, map_from_fn, random_map};
use throng_nav::{Cell, NavMap};

const DRAWS_PER_CANDIDATE: u32 = 40;

/// `spoiled` calls of each draw get bits that name no candidate, to force the exact count.
fn check(map: &NavMap, center: Cell, radius: u32, spoiled: u32) {
    let case = format!("{map:?}, {center}, radius {radius}");
    let distance = |cell: &Cell| cell.x.abs_diff(center.x).max(cell.y.abs_diff(center.y));
    let mut counts: HashMap<Cell, u32> = flood_fill(map.grid(), center)
        .into_iter()
        .filter(|cell| (1..=radius).contains(&distance(cell).into()))
        .map(|cell| (cell, 0))
        .collect();
    let mut random = Random(7);
    let mut draw = || {
        let mut calls = 0;
        map.random_cell_near(center, radius, &mut || {
            calls += 1;
            if calls <= spoiled { 0 } else { random.bits() }
        })
    };
    if counts.is_empty() {
        return assert_eq!(draw(), None, "{case}");
    }
    for _ in 0..counts.len() as u32 * DRAWS_PER_CANDIDATE {
        let cell = draw().expect(&case);
        let count = counts.get_mut(&cell);
        *count.unwrap_or_else(|| panic!("{cell} is no candidate in {case}")) += 1;
    }
    assert!(counts.values().all(|&count| count > 0), "one is missed in {case}");
    let mean = f64::from(DRAWS_PER_CANDIDATE);
    let deviation = |&count| (f64::from(count) - mean).powi(2) / mean;
    let chi_squared: f64 = counts.values().map(deviation).sum();
    let freedom = counts.len() as f64;
    let bound = freedom + 5.0 * (2.0 * freedom).sqrt();
    assert!(chi_squared < bound, "χ² is {chi_squared} in {case}");
}

#[test]
fn draws_are_uniform_on_random_maps() {
    for seed in 0..120 {
        let map = random_map(seed);
        if let Some(center) =
            map.nth_open_cell(Random(seed).bits() as u32 % map.open_count().max(1))
        {
            check(&map, center, [0, 1, 2, 5, 10][seed as usize % 5], 0);
        }
    }
}

#[test]
fn the_exact_count_is_uniform_across_words_and_other_regions() {
    // A corridor, and beside it open cells that belong to other regions.
    let map = map_from_fn(200, 5, |Cell { x, y }| match y {
        2 => true,
        1 | 3 => x % 9 == 4,
        _ => x % 3 != 0 && x > 2,
    });
    for (x, radius) in [(64, 1), (63, 6), (100, 36), (127, 70), (199, u32::MAX)] {
        // Zero bits name the window's top left cell, or are refused as surplus.
        let corner =
            Cell::new((u32::from(x).saturating_sub(radius)) as u16, 2 - radius.min(2) as u16);
        assert_ne!(map.region_of(corner), map.region_of(Cell::new(x, 2)));
        check(&map, Cell::new(x, 2), radius, 16);
    }
}

#[test]
fn a_radius_may_exceed_the_map() {
    let map = map_from_fn(70, 4, |cell| cell.y != 2);
    for radius in [70, 65_535, 65_536, u32::MAX] {
        check(&map, Cell::new(69, 1), radius, 0);
    }
}

#[test]
fn a_cell_that_is_alone_or_blocked_has_nothing_near_it() {
    let map = map_from_fn(3, 3, |cell| cell.x == cell.y);
    for center in [Cell::new(1, 1), Cell::new(1, 0), Cell::new(3, 3)] {
        assert_eq!(map.random_cell_near(center, u32::MAX, &mut || 0), None);
    }
}
