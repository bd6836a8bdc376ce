//! Steps, costs and nearest cells on a grid.

use proptest::prelude::*;
use throng_nav::{Cell, Direction, Leg, NavMap, PathFinder};

use crate::common::{Random, cells, is_legal_step, map_from_fn, random_map};
use crate::world::{config, cost, grids, hash_of};

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_leg_is_clear_exactly_if_each_step_is_legal(grid in grids(), seed: u64) {
        let mut random = Random(seed);
        for _ in 0..50 {
            let from = random.cell(&grid).step(Direction::ALL[usize::from(random.below(8))]);
            let steps = [random.below(4), random.below(130), u16::MAX][usize::from(random.below(3))];
            for direction in Direction::ALL {
                let is_legal = |step| is_legal_step(&grid, from.advance(direction, step), direction);
                prop_assert_eq!(grid.can_step(from, direction), is_legal(0));
                prop_assert_eq!(grid.is_clear(from, Leg { direction, steps }), (0..steps).all(is_legal));
            }
        }
    }

    #[test]
    fn the_nearest_open_cell_is_the_first_of_the_nearest(
        open in prop::collection::vec((0..140u16, 0..20u16), 0..30),
        from in prop_oneof![(0..150u16, 0..30u16), any::<(u16, u16)>()],
    ) {
        let map = map_from_fn(140, 20, |cell| open.contains(&(cell.x, cell.y)));
        let (grid, from) = (map.grid(), Cell::new(from.0, from.1));
        let expected = cells(grid).filter(|&cell| grid.is_open(cell)).min_by_key(|&cell| from.octile_cost(cell));
        prop_assert_eq!(grid.nearest_open(from), expected);
    }
}

#[test]
fn a_map_whose_costs_went_back_to_one_is_like_one_that_never_had_any() {
    let plain = random_map(11);
    let (mut map, mut random) = (plain.clone(), Random(1));
    let cell = random.cell(map.grid());
    assert_eq!([7, 7].map(|new| map.set_cost(cell, cost(new))), [Ok(true), Ok(false)]);
    assert!(map != plain && hash_of(&map) != hash_of(&plain) && !map.grid().is_uniform());
    assert_eq!(map.grid().step_cost(cell.step(Direction::West), Direction::East), 7 * 2378);

    map.set_cost(cell, cost(1)).unwrap();
    assert!(map == plain && hash_of(&map) == hash_of(&plain) && map.grid().is_uniform());
    let (mut first, mut second) = (PathFinder::new(&map), PathFinder::new(&plain));
    for _ in 0..100 {
        let (start, goal) = (random.cell(map.grid()), random.cell(map.grid()));
        assert_eq!(first.find(&map, start, goal), second.find(&plain, start, goal));
        assert_eq!(first.work(), second.work());
    }
}

#[test]
fn an_edit_off_the_map_is_refused_and_names_the_cell() {
    let mut map: NavMap = map_from_fn(4, 3, |_| true);
    let error = map.set_open(Cell::new(4, 0), true).unwrap_err();
    assert_eq!(error.to_string(), "cell (4, 0) is outside the map of 4 by 3 cells");
    assert_eq!(map.set_cost(Cell::new(4, 0), cost(2)), Err(error));
    assert_eq!(map.grid().clone().set_open(Cell::new(4, 0), false), Err(error));
    assert_eq!(map, map_from_fn(4, 3, |_| true));
}
