//! Costs for the benchmark maps, and a building.

use std::num::NonZeroU8;

use throng_nav::{Cell, Direction, Door, Grid, Link, NavMap};

use crate::random::scramble;

const ROAD: NonZeroU8 = NonZeroU8::new(1).unwrap();
const GRASS: NonZeroU8 = NonZeroU8::new(2).unwrap();
pub(super) const MUD: NonZeroU8 = NonZeroU8::new(5).unwrap();

pub(super) fn cells(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let (width, height) = (grid.width(), grid.height());
    (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
}

/// Lays a road two cells wide along every 64th row and column, and round patches of mud with radii of
/// 3 to 12 until a fifth of the open cells are one or the other. The rest is grass.
pub(super) fn with_roads_and_mud(mut grid: Grid) -> Grid {
    let is_road = |Cell { x, y }| x % 64 >= 62 || y % 64 >= 62;
    let (mut open, mut covered) = (0, 0);
    for cell in cells(&grid) {
        grid.set_cost(cell, if is_road(cell) { ROAD } else { GRASS }).expect("it is on the map");
        open += usize::from(grid.is_open(cell));
        covered += usize::from(grid.is_open(cell) && is_road(cell));
    }
    let mut random = (0..).map(|count| scramble(count) as u16);
    let mut below = |bound: u16| random.next().expect("it is endless") % bound;
    while covered < open / 5 {
        let (x, y, radius) = (below(grid.width()), below(grid.height()), 3 + below(10) as i16);
        let square = (-radius..=radius).flat_map(|dx| (-radius..=radius).map(move |dy| (dx, dy)));
        for (dx, dy) in square.filter(|(dx, dy)| dx * dx + dy * dy <= radius * radius) {
            let cell = Cell::new(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            if grid.is_open(cell) && grid.cost(cell) == GRASS {
                grid.set_cost(cell, MUD).expect("it is on the map");
                covered += 1;
            }
        }
    }
    grid
}

/// Four square floors side by side. Each room of 15 by 15 cells has a door in each wall, which takes
/// two steps' time to open, and every 16th has a lift to all floors.
pub(super) fn building(side: u16) -> NavMap {
    let is_wall = |Cell { x, y }| x % 16 == 0 || y % 16 == 0;
    let grid = Grid::from_fn(4 * u32::from(side), side.into(), |cell| !is_wall(cell));
    let mut map = NavMap::new(grid.expect("its size is allowed"));
    for corner in cells(map.grid()).filter(|cell| cell.x % 16 == 0 && cell.y % 16 == 0) {
        let random = scramble(u64::from(corner.x) << 16 | u64::from(corner.y));
        let along = |direction, shift| corner.advance(direction, 1 + (random >> shift) as u16 % 15);
        let north = (corner.y > 0).then(|| along(Direction::East, 0));
        let west = (corner.x % side > 0).then(|| along(Direction::South, 16));
        for door in north.into_iter().chain(west) {
            map.set_open(door, true).expect("it is on the map");
            map.set_door(door, Door::new().opening(2)).expect("it is open");
        }
        if corner.x < side && corner.x % 64 == 0 && corner.y % 64 == 0 {
            let stop = |floor| Cell::new(floor * side + corner.x + 8, corner.y + 8);
            map.add_link(Link::lift([0, 1, 2, 3].map(stop))).expect("its stops are open");
        }
    }
    map
}
