//! From layers to walls and terrain costs.

use super::cell_set::CellSet;
use super::layers::Layer;
use super::painter::{Paint, Painter};
use crate::formats::error::ReadError;
use crate::{Cell, Grid};

pub(super) struct Ground {
    pub walls: CellSet,
    /// Where an infinite map has tiles. The rest of it is void.
    floor: Option<CellSet>,
    /// All open.
    costs: Grid,
}

impl Ground {
    pub fn paint(layers: &[Layer], painter: &Painter) -> Result<Self, ReadError> {
        let size @ (width, height) = painter.bounds.size;
        let costs = Grid::from_fn(width.into(), height.into(), |_| true);
        let mut costs = costs.expect("the size has been checked");
        let mut walls = CellSet::new(size);
        let mut floor = painter.bounds.is_infinite.then(|| CellSet::new(size));
        // From the bottom up, so that the topmost cost is the one that stays.
        for layer in layers {
            painter.paint(layer, layer.collides, |paint, span| match paint {
                Paint::Wall => walls.insert(&span),
                Paint::Floor(cost) => {
                    floor.iter_mut().for_each(|floor| floor.insert(&span));
                    let Some(cost) = cost else { return };
                    for cell in span.cells_on(&costs) {
                        costs.set_cost(cell, cost).expect("the cell is on the grid");
                    }
                }
            })?;
        }
        Ok(Self { walls, floor, costs })
    }

    pub fn into_grid(self) -> Grid {
        let Self { walls, floor, costs: mut grid } = self;
        for y in 0..grid.height() {
            for cell in (0..grid.width()).map(|x| Cell::new(x, y)) {
                if walls.contains(cell) || floor.as_ref().is_some_and(|it| !it.contains(cell)) {
                    grid.set_open(cell, false).expect("the cell is on the grid");
                }
            }
        }
        grid
    }
}
