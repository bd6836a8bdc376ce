//! A table of the steps that are worth taking from each cell, for searches on uneven ground.
//!
//! A tile is worked out when a search first needs it, and edits keep it up to date. It follows from the
//! map alone, so it changes no result when or whether one is made.

use std::sync::{Arc, OnceLock};

use crate::building::Hops;
use crate::geometry::{Cell, Direction};
use crate::grid::{Grid, Surroundings};

/// The side of a tile.
pub(crate) const TILE_SIDE: usize = 32;
pub(crate) const TILE_AREA: usize = TILE_SIDE * TILE_SIDE;

/// For each direction of arrival, a bit for each step. The step straight back is never worth taking,
/// so its bit says that a link leaves the cell.
type Successors = [u8; 8];

#[derive(Clone, Default)]
pub(crate) struct SuccessorTiles {
    tiling: Tiling,
    tiles: Vec<OnceLock<Arc<Tile>>>,
}

#[derive(Clone)]
pub(crate) struct Tile {
    pub steps: [Successors; TILE_AREA],
    /// What each cell costs to enter, so that a search need not find it in the grid.
    pub costs: [u8; TILE_AREA],
}

/// How a map is cut into tiles.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tiling {
    per_row: u32,
    pub count: usize,
}

impl Tiling {
    pub fn new(width: u16, height: u16) -> Self {
        let [per_row, rows] = [width, height].map(|side| usize::from(side).div_ceil(TILE_SIDE));
        Self { per_row: per_row as u32, count: per_row * rows }
    }

    /// The index of the tile of `cell`, in reading order.
    #[inline(always)]
    pub fn tile(self, cell: Cell) -> usize {
        usize::from(cell.y) / TILE_SIDE * self.per_row as usize + usize::from(cell.x) / TILE_SIDE
    }

    /// The place of `cell` in its tile.
    #[inline(always)]
    pub fn place(cell: Cell) -> usize {
        usize::from(cell.y) % TILE_SIDE * TILE_SIDE + usize::from(cell.x) % TILE_SIDE
    }

    /// Whether two cells, as [`Cell::to_bits`] gives them, are in one tile.
    #[inline(always)]
    pub fn share_tile(one: u32, other: u32) -> bool {
        (one ^ other) & !((TILE_SIDE as u32 - 1) * 0x1_0001) == 0
    }

    /// The top left cell of its tile.
    pub fn corner(Cell { x, y }: Cell) -> Cell {
        Cell::new(x - x % TILE_SIDE as u16, y - y % TILE_SIDE as u16)
    }
}

impl SuccessorTiles {
    pub fn new(grid: &Grid) -> Self {
        let tiling = Tiling::new(grid.width(), grid.height());
        Self { tiling, tiles: vec![OnceLock::new(); tiling.count] }
    }

    /// The tile that holds `cell`.
    #[inline(always)]
    pub fn around(&self, grid: &Grid, hops: &Hops, cell: Cell) -> &Arc<Tile> {
        let tile = &self.tiles[self.tiling.tile(cell)];
        tile.get().unwrap_or_else(|| make_tile(tile, grid, hops, Tiling::corner(cell)))
    }

    pub fn renew(&mut self, grid: &Grid, hops: &Hops, cell: Cell) {
        if let Some(tile) = self.tiles[self.tiling.tile(cell)].get_mut() {
            let (tile, place) = (Arc::make_mut(tile), Tiling::place(cell));
            tile.steps[place] = successors(grid, hops, cell);
            tile.costs[place] = grid.cost(cell).get();
        }
    }
}

#[cold]
fn make_tile<'a>(
    tile: &'a OnceLock<Arc<Tile>>,
    grid: &Grid,
    hops: &Hops,
    corner: Cell,
) -> &'a Arc<Tile> {
    let cell = |place| {
        Cell::new(corner.x + (place % TILE_SIDE) as u16, corner.y + (place / TILE_SIDE) as u16)
    };
    tile.get_or_init(|| {
        Arc::new(Tile {
            steps: std::array::from_fn(|place| successors(grid, hops, cell(place))),
            costs: std::array::from_fn(|place| grid.cost(cell(place)).get()),
        })
    })
}

#[inline]
fn successors(grid: &Grid, hops: &Hops, cell: Cell) -> Successors {
    if !grid.is_open(cell) {
        return [0; 8];
    }
    let (block, has_link) = (Surroundings::of(grid, cell), !hops.leaving(cell).is_empty());
    let mut steps = [0; 8];
    for (steps, arrival) in steps.iter_mut().zip(Direction::ALL) {
        *steps = block.successors(arrival).0 | u8::from(has_link) << arrival.turned(4) as u8;
    }
    steps
}
