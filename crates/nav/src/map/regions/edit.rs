//! Repairing the regions when one cell opens or closes.
//!
//! Only the smaller side of a join or a split is flooded and relabelled.

use super::extents::Extent;
use super::run::Run;
use super::table::Regions;
use crate::geometry::{Cell, Direction, Rectangle};
use crate::grid::Grid;

const SIDES: [Direction; 4] =
    [Direction::East, Direction::South, Direction::West, Direction::North];

/// What opening or closing a cell did to the regions of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edit {
    /// The cell was in that state already.
    Unchanged,
    /// The cell changed, but any two others are as connected as they were.
    Local,
    /// Two or more regions became one.
    Joined,
    /// One region became several.
    Split,
}

impl Regions {
    /// Opens `cell`, which must be a blocked cell of `grid`.
    pub(crate) fn open(&mut self, grid: &mut Grid, cell: Cell) -> Edit {
        let neighbours = SIDES.map(|side| Some(cell.step(side)).filter(|&next| grid.is_open(next)));
        let labels = neighbours.iter().flatten().map(|&next| self.labels.get(next));
        let largest = labels.max_by_key(|&label| self.extents.get(label).size);
        let (mut extent, mut edit) = (Extent::of(Run::single(cell)), Edit::Local);
        let label = match largest {
            None => self.extents.insert(extent),
            Some(label) => {
                // The cell is still blocked, so each flood keeps to its own region.
                for &next in neighbours.iter().flatten() {
                    if self.labels.get(next) != label {
                        extent = extent.union(self.extents.remove(self.labels.get(next)));
                        self.floods[0].restart(grid, next, cell);
                        while let Some(run) = self.floods[0].spread(grid) {
                            self.labels.set(grid, run, label);
                        }
                        edit = Edit::Joined;
                    }
                }
                self.extents.set(label, extent.union(self.extents.get(label)));
                label
            }
        };
        grid.flip(cell);
        self.labels.set(grid, Run::single(cell), label);
        edit
    }

    /// Closes `cell`, which must be an open cell of `grid`.
    pub(crate) fn close(&mut self, grid: &mut Grid, cell: Cell) -> Edit {
        let label = self.labels.get(cell);
        grid.flip(cell);
        self.labels.simplify(grid, Run::single(cell));
        let whole = self.extents.get(label);
        if whole.size == 1 {
            self.extents.remove(label);
            return Edit::Local;
        }
        let (mut lost, mut edit) = (Extent::of(Run::single(cell)), Edit::Local);
        let mut sides = separate_sides(grid, cell);
        let mut kept = sides.next().unwrap_or(cell);
        for side in sides {
            if self.labels.get(side) != label {
                continue;
            }
            let Some(smaller) = self.flood_both(grid, [kept, side], cell) else { continue };
            lost = lost.union(self.split_off(grid, smaller));
            kept = [side, kept][smaller];
            edit = Edit::Split;
        }
        let bounds = self.tightened(grid, label, whole.bounds, lost.bounds);
        self.extents.set(label, Extent { size: whole.size - lost.size, bounds });
        edit
    }

    /// Floods from both starts in turn. Returns which flood ran out, or `None` if they met.
    fn flood_both(&mut self, grid: &Grid, starts: [Cell; 2], center: Cell) -> Option<usize> {
        for (flood, start) in self.floods.iter_mut().zip(starts) {
            flood.restart(grid, start, center);
        }
        let mut turn = 0;
        while let Some(run) = self.floods[turn].spread(grid) {
            turn = 1 - turn;
            if self.floods[turn].has_reached(grid, run) {
                return None;
            }
        }
        Some(turn)
    }

    /// Makes a region of what a finished flood reached.
    fn split_off(&mut self, grid: &Grid, flood: usize) -> Extent {
        let runs = &self.floods[flood].reached;
        let extent = runs.iter().map(|&run| Extent::of(run)).reduce(Extent::union);
        let extent = extent.expect("a flood reaches its start");
        let label = self.extents.insert(extent);
        for &run in runs {
            self.labels.set(grid, run, label);
        }
        extent
    }

    /// Moves in those sides of `old` that the `lost` cells touched. The region is not empty.
    fn tightened(&self, grid: &Grid, label: u32, old: Rectangle, lost: Rectangle) -> Rectangle {
        let members = |y, index: u16| self.labels.members(grid, label, y, index.into());
        let Rectangle { mut min, mut max } = old;
        let indices = min.x / 64..=max.x / 64;
        let is_empty = |y| indices.clone().all(|index| members(y, index) == 0);
        while lost.min.y == old.min.y && is_empty(min.y) {
            min.y += 1;
        }
        while lost.max.y == old.max.y && is_empty(max.y) {
            max.y -= 1;
        }
        // The columns of a word that hold members, gathered only until column `x` is one.
        let columns = |index: u16, x: u16| {
            let enough = if x / 64 == index { 1 << (x % 64) } else { 0 };
            let (mut rows, mut bits) = (min.y..=max.y, 0);
            while let Some(y) = rows.next().filter(|_| bits & enough == 0) {
                bits |= members(y, index);
            }
            (bits != 0).then(|| Run { y: 0, index, bits }.bounds())
        };
        if lost.min.x == old.min.x {
            let west = indices.clone().find_map(|index| columns(index, old.min.x));
            min.x = west.map_or(min.x, |west| west.min.x);
        }
        if lost.max.x == old.max.x {
            let east = indices.clone().rev().find_map(|index| columns(index, old.max.x));
            max.x = east.map_or(max.x, |east| east.max.x);
        }
        Rectangle { min, max }
    }
}

/// One neighbour of `cell` from each group that the eight cells around it hold together, or
/// none if all eight are open.
fn separate_sides(grid: &Grid, cell: Cell) -> impl Iterator<Item = Cell> {
    let is_open = move |side: Direction, turn| grid.is_open(cell.step(side.turned(turn)));
    let begins_group =
        move |&side: &_| is_open(side, 0) && !(is_open(side, -1) && is_open(side, -2));
    SIDES.into_iter().filter(begins_group).map(move |side| cell.step(side))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The runs that are flooded to close `cell` in a city of 20 by 20 blocks and narrow alleys.
    fn flooded(side: u32, cells: &[Cell], expected: Edit) -> usize {
        let mut grid =
            Grid::from_fn(side, side, |cell| cell.x % 21 == 0 || cell.y % 21 == 0).unwrap();
        let mut regions = Regions::new(&grid);
        let edits = cells.iter().map(|&cell| regions.close(&mut grid, cell));
        assert_eq!(edits.last(), Some(expected));
        regions.floods.iter().map(|flood| flood.reached.len()).sum()
    }

    #[test]
    fn the_cost_of_closing_a_cell_follows_the_edit_and_not_the_map() {
        let ends = [Cell::new(105, 108), Cell::new(105, 120)];
        let round_the_block = flooded(1024, &ends[..1], Edit::Local);
        assert!((20..250).contains(&round_the_block), "{round_the_block} runs");
        assert_eq!(flooded(256, &ends[..1], Edit::Local), round_the_block);
        assert!(flooded(1024, &ends, Edit::Split) < 40);
    }
}
