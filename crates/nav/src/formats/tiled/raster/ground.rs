//! From layers to walls and terrain costs.

use fixedbitset::FixedBitSet;

use super::bounds::Bounds;
use super::rasterizer::{Cover, Rasterizer};
use crate::formats::input::Result;
use crate::geometry::Cell;
use crate::grid::Grid;

/// The grid, and which of its cells are walls rather than the void around an infinite map.
pub(crate) fn read(rasterizer: &Rasterizer) -> Result<(Grid, FixedBitSet)> {
    let Bounds { size: (width, height), is_infinite, .. } = rasterizer.bounds;
    let grid = Grid::from_fn(width.into(), height.into(), |_| true);
    let mut grid = grid.expect("the size has been checked");
    let mut walls = FixedBitSet::with_capacity(grid.cell_count());
    let mut floor = is_infinite.then(|| walls.clone());
    // From the bottom up, so that the topmost cost is the one that stays.
    for layer in &rasterizer.layers {
        rasterizer.for_each_span(layer, layer.collides, |cover, span| match cover {
            Cover::Wall => span.insert_into(&mut walls, &grid),
            Cover::Floor(cost) => {
                floor.iter_mut().for_each(|floor| span.insert_into(floor, &grid));
                let Some(cost) = cost else { return };
                for cell in span.cells_on(&grid) {
                    grid.set_cost(cell, cost).expect("the cell is on the grid");
                }
            }
        })?;
    }
    let void = floor.iter().flat_map(FixedBitSet::zeroes);
    for index in walls.ones().chain(void) {
        let cell =
            Cell::new((index % usize::from(width)) as u16, (index / usize::from(width)) as u16);
        grid.set_open(cell, false).expect("the cell is on the grid");
    }
    Ok((grid, walls))
}
