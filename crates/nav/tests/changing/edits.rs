//! Regions and paths after edits, and on weighted ground.

use proptest::collection::vec;
use proptest::prelude::*;
use throng_nav::{Cell, Edit, Grid, NavMap, PathFinder};

use crate::common::{Random, cells, check_nearest, check_paths, check_regions, map_from_fn};
use crate::world::{config, cost, grids, spots};

/// Shares nothing with `map`, not even the transposed bits.
fn rebuilt(map: &NavMap) -> NavMap {
    let old = map.grid();
    let mut grid =
        Grid::from_fn(old.width().into(), old.height().into(), |cell| old.is_open(cell)).unwrap();
    for cell in cells(old) {
        grid.set_cost(cell, old.cost(cell)).unwrap();
    }
    NavMap::new(grid)
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn regions_after_each_edit_are_those_of_a_flood_fill(
        grid in grids(),
        edits in vec((spots(), any::<bool>()), 0..40),
    ) {
        let mut map = NavMap::new(grid);
        for (spot, open) in edits {
            let cell = spot.on(map.grid());
            let (was_open, before) = (map.grid().is_open(cell), map.regions().count());
            let edit = map.set_open(cell, open).unwrap();
            let expected = match open {
                _ if open == was_open => Edit::Unchanged,
                true if map.regions().count() < before => Edit::Joined,
                false if map.regions().count() > before => Edit::Split,
                _ => Edit::Local,
            };
            prop_assert_eq!((edit, map.grid().is_open(cell)), (expected, open));
            check_regions(&map, "an edited map");
        }
    }

    #[test]
    fn an_edited_map_answers_as_one_built_afresh(
        grid in grids(),
        edits in vec((spots(), prop::bool::weighted(0.4)), 0..300),
        seed: u64,
    ) {
        let mut map = NavMap::new(grid);
        let mut finder = PathFinder::new(&map);
        for (spot, open) in edits {
            map.set_open(spot.on(map.grid()), open).unwrap();
        }
        let fresh = rebuilt(&map);
        prop_assert_eq!(&map, &fresh);
        let answers = |map: &NavMap, finder: &mut PathFinder| {
            let mut random = Random(seed);
            let answers = cells(map.grid()).zip(0..).map(|(cell, index)| {
                let near = map.random_cell_near(cell, 1 << random.below(8), &mut || random.bits());
                let goal = near.filter(|_| index % 8 == 0).unwrap_or(cell);
                let path = finder.find(map, cell, goal).map(|path| path.legs().to_vec());
                let size = map.region_of(cell).map(|region| map.regions().size(region));
                (near, random.0, path, finder.work(), size, map.nth_open_cell(index))
            });
            (Vec::from_iter(answers), map.open_count(), map.regions().count())
        };
        prop_assert_eq!(answers(&map, &mut finder), answers(&fresh, &mut PathFinder::new(&fresh)));
    }

    #[test]
    fn paths_after_edits_and_on_weighted_ground_cost_what_dijkstra_finds(
        grid in grids(),
        edits in vec((spots(), any::<bool>()), 0..40),
        start in spots(),
        goals in vec(spots(), 25),
    ) {
        let (mut map, start) = (NavMap::new(grid.clone()), start.on(&grid));
        for (spot, open) in edits {
            map.set_open(spot.on(&grid), open).unwrap();
        }
        map.set_open(start, true).unwrap();
        check_paths(&map, start, goals.iter().map(|goal| goal.on(&grid)), "an edited map");
    }

    #[test]
    fn the_nearest_of_several_goals_is_the_one_that_dijkstra_finds(
        grid in grids(),
        start in spots(),
        goals in vec(spots(), 0..24),
    ) {
        let (mut map, start) = (NavMap::new(grid.clone()), start.on(&grid));
        map.set_open(start, true).unwrap();
        let goals = Vec::from_iter(goals.iter().map(|goal| goal.on(&grid)));
        check_nearest(&map, start, &goals);
    }

    #[test]
    fn a_limited_search_succeeds_exactly_if_the_work_suffices(
        grid in grids(),
        ends in vec((spots(), spots()), 10),
    ) {
        let map = NavMap::new(grid);
        let (mut free, mut limited) = (PathFinder::new(&map), PathFinder::new(&map));
        for (start, goal) in ends {
            let (start, goal) = (start.on(map.grid()), goal.on(map.grid()));
            let _ = free.find(&map, start, goal);
            let needed = free.work();
            let expected = free.find(&map, start, goal);
            for limit in [0, needed / 2, needed.saturating_sub(1), needed, u32::MAX] {
                let found = limited.find_within(&map, start, goal, limit);
                prop_assert_eq!(found, expected.map(|path| (limit >= needed).then_some(path)));
                prop_assert_eq!(limited.work(), needed.min(limit));
            }
        }
    }
}

#[test]
fn a_costly_goal_on_plain_ground_takes_little_work() {
    let mut map = map_from_fn(300, 300, |_| true);
    let goal = Cell::new(150, 150);
    map.set_cost(goal, cost(255)).unwrap();
    let mut finder = PathFinder::new(&map);
    let path = finder.find_within(&map, Cell::new(140, 147), goal, 0).unwrap().unwrap();
    assert_eq!(path.cost(), 3 * 3363 + (6 + 255) * 2378);
    let path = finder.find_within(&map, Cell::new(140, 140), goal, 1000).unwrap().unwrap();
    assert_eq!(path.cost(), 9 * 3363 + (1 + 255) * 2378);
}

#[test]
fn warmed_up_edits_and_weighted_searches_allocate_nothing() {
    let mut random = Random(5);
    let mut map = map_from_fn(130, 20, |_| random.below(100) >= 35);
    let mut finder = PathFinder::new(&map);
    let edited = Vec::from_iter((0..200).map(|_| random.cell(map.grid())));
    let mut splits = 0;
    let mut edit_and_undo = || {
        for &cell in edited.iter().chain(&edited) {
            let open = !map.grid().is_open(cell);
            splits += u32::from(map.set_open(cell, open) == Ok(Edit::Split));
            map.set_cost(cell, cost(1 + u8::from(open))).unwrap();
            let _ = finder.find(&map, cell, Cell::new(cell.x, 10));
        }
    };
    (0..2).for_each(|_| edit_and_undo());
    let allocations = allocation_counter::measure(|| (0..10).for_each(|_| edit_and_undo()));
    assert_eq!(allocations.count_total, 0);
    assert!(splits > 100);
}
