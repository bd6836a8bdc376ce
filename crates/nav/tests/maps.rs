//! Grids and regions agree with cell-by-cell answers.

mod common;

use std::hash::{Hash, Hasher};

use common::{Random, cells, check_regions, map_from_fn, random_map};
use throng_nav::{Cell, Grid, SizeError};

#[test]
fn a_grid_holds_the_cells_it_was_given_and_nothing_outside() {
    let mut random = Random(1);
    for (width, height) in [(1, 1), (63, 2), (64, 65), (65, 64), (128, 3)] {
        let mut given = Vec::new();
        let map = map_from_fn(width, height, |_| {
            given.push(random.below(4) != 0);
            given[given.len() - 1]
        });
        let grid = map.grid();
        assert_eq!(Vec::from_iter(cells(grid).map(|cell| grid.is_open(cell))), given);
        for outside in [Cell::new(width, 0), Cell::new(0, height), Cell::new(200, 0)] {
            assert!(!grid.contains(outside) && !grid.is_open(outside));
            assert_eq!(map.region_of(outside), None);
        }
    }
}

#[test]
fn an_impossible_size_is_refused_before_any_cell_is_read() {
    for (width, height) in [(0, 1), (1, 0), (16_385, 1), (1, 65_537), (u32::MAX, u32::MAX)] {
        let result = Grid::from_fn(width, height, |_| unreachable!());
        let error: SizeError = result.unwrap_err();
        assert_eq!((error.width, error.height), (width, height));
    }
}

#[test]
fn regions_are_those_of_a_flood_fill() {
    for seed in 0..200 {
        check_regions(&random_map(seed), &format!("seed {seed}"));
    }
}

#[test]
fn open_cells_are_numbered_in_reading_order() {
    for seed in 0..60 {
        let map = random_map(seed);
        let open = cells(map.grid()).filter(|&cell| map.grid().is_open(cell));
        let numbered = (0..map.open_count()).map(|index| map.nth_open_cell(index));
        assert!(numbered.eq(open.map(Some)), "seed {seed}");
        assert_eq!(map.nth_open_cell(map.open_count()), None);
        assert_eq!(map.nth_open_cell(u32::MAX), None);
    }
}

#[test]
fn a_map_with_no_open_cell_has_no_region() {
    let map = map_from_fn(70, 3, |_| false);
    assert_eq!((map.open_count(), map.regions().count()), (0, 0));
    assert_eq!(map.nth_open_cell(0), None);
}

#[test]
fn a_map_hashes_the_same_bytes_on_every_platform() {
    struct Recorder(Vec<u8>);
    impl Hasher for Recorder {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend(bytes);
        }
        fn finish(&self) -> u64 {
            self.0.len() as u64
        }
    }
    let mut recorder = Recorder(Vec::new());
    map_from_fn(9, 2, |cell| cell.x != cell.y).hash(&mut recorder);
    let expected: [&[u8]; 3] =
        [&[9, 0, 2, 0], &[0b1111_1110, 1, 0, 0, 0, 0, 0, 0], &[0b1111_1101, 1, 0, 0, 0, 0, 0, 0]];
    assert_eq!(recorder.0, expected.concat());
}
