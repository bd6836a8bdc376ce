//! The built-in map.

use npc_sim::nav::{Cell, Grid};

const SIDE: u32 = 256;
/// The side of a block, counting the streets to its north and west.
const BLOCK: u16 = 32;
const STREET: u16 = 6;
const PLOT: u16 = BLOCK - STREET;

const OPEN_CELLS_PER_AGENT: u64 = 5;
/// The width of the street to the east and the south of a town that is cut to size. It joins the rooms
/// and alleys that the cut would shut off.
const RING_ROAD: u32 = 2;

/// A town of 256 by 256 cells: streets between houses, warehouses and parks, all in one region.
///
/// ```
/// let map = npc_sim::nav::NavMap::new(throng_scenarios::town());
/// assert_eq!((map.grid().width(), map.regions().count()), (256, 1));
/// ```
pub fn town() -> Grid {
    Grid::from_fn(SIDE, SIDE, is_open).expect("the town's size is allowed")
}

/// More or less of the same [`town`], so that a solid crowd takes 15% to 25% of its open cells.
///
/// ```
/// let map = npc_sim::nav::NavMap::new(throng_scenarios::town_for(1_000));
/// assert!((5_000..5_200).contains(&map.open_count()) && map.regions().count() == 1);
/// ```
pub fn town_for(agents: u32) -> Grid {
    let wanted = OPEN_CELLS_PER_AGENT * u64::from(agents);
    let is_open_at = |x: u32, y: u32| is_open(Cell::new(x as u16, y as u16));
    // The part within the ring road grows by a column and a row in turns.
    let (mut width, mut height, mut open) = (0, 0, 0);
    let road = |width, height| u64::from(RING_ROAD * (width + height + RING_ROAD));
    while open + road(width, height) < wanted && height + RING_ROAD < Grid::MAX_SIDE {
        if width == height {
            open += (0..height).filter(|&y| is_open_at(width, y)).count() as u64;
            width += 1;
        } else {
            open += (0..width).filter(|&x| is_open_at(x, height)).count() as u64;
            height += 1;
        }
    }
    let is_road = |Cell { x, y }| u32::from(x) >= width || u32::from(y) >= height;
    Grid::from_fn(width + RING_ROAD, height + RING_ROAD, |cell| is_road(cell) || is_open(cell))
        .expect("the town's size is allowed")
}

fn is_open(cell: Cell) -> bool {
    let within_plot = |coordinate: u16| (coordinate % BLOCK).checked_sub(STREET);
    let (Some(x), Some(y)) = (within_plot(cell.x), within_plot(cell.y)) else { return true };
    match (cell.x / BLOCK + 2 * (cell.y / BLOCK)) % 5 {
        0 | 3 => is_open_in_house(x, y),
        1 => is_open_between_warehouses(x, y),
        _ => is_open_in_park(x, y),
    }
}

/// Four rooms, with a door in each of their walls.
fn is_open_in_house(x: u16, y: u16) -> bool {
    let is_wall = |at| [0, PLOT / 2, PLOT - 1].contains(&at);
    let is_door = |at| matches!(at % (PLOT / 2), 6 | 7);
    !(is_wall(x) || is_wall(y)) || is_door(x) || is_door(y)
}

/// Solid buildings, with alleys between them.
fn is_open_between_warehouses(x: u16, y: u16) -> bool {
    x % 14 >= 12 || y % 9 >= 7
}

/// Staggered rows of trees.
fn is_open_in_park(x: u16, y: u16) -> bool {
    y % 5 != 2 || (x + y / 5 * 3) % 7 != 3
}
