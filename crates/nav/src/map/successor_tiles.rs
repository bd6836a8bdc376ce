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
    tiles: Vec<OnceLock<Arc<[Successors; TILE_AREA]>>>,
}

/// The index of the tile of `cell` in reading order, and its place in that tile.
#[inline(always)]
pub(crate) fn tile_of(cell: Cell, width: u16) -> (usize, usize) {
    let (x, y) = (usize::from(cell.x), usize::from(cell.y));
    let tile = y / TILE_SIDE * usize::from(width).div_ceil(TILE_SIDE) + x / TILE_SIDE;
    (tile, y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE)
}

pub(crate) fn tile_count(width: u16, height: u16) -> usize {
    tile_of(Cell::new(width - 1, height - 1), width).0 + 1
}

impl SuccessorTiles {
    pub fn new(grid: &Grid) -> Self {
        Self { tiles: vec![OnceLock::new(); tile_count(grid.width(), grid.height())] }
    }

    #[inline(always)]
    pub fn get(&self, grid: &Grid, hops: &Hops, cell: Cell) -> &Successors {
        let (tile, place) = tile_of(cell, grid.width());
        &self.tiles[tile].get_or_init(|| tile_around(grid, hops, cell))[place]
    }

    pub fn renew(&mut self, grid: &Grid, hops: &Hops, cell: Cell) {
        let (tile, place) = tile_of(cell, grid.width());
        if let Some(tile) = self.tiles[tile].get_mut() {
            Arc::make_mut(tile)[place] = successors(grid, hops, cell);
        }
    }
}

fn tile_around(grid: &Grid, hops: &Hops, cell: Cell) -> Arc<[Successors; TILE_AREA]> {
    let first = |at: u16| at - at % TILE_SIDE as u16;
    Arc::new(std::array::from_fn(|place| {
        let (dx, dy) = ((place % TILE_SIDE) as u16, (place / TILE_SIDE) as u16);
        successors(grid, hops, Cell::new(first(cell.x) + dx, first(cell.y) + dy))
    }))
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
