//! Repairing the regions when one cell opens or closes.
//!
//! Most edits only change the size of a patch. The others label one block anew, and a join or a
//! split also renames the patches of its smaller side.

use super::block::SIDE;
use super::blocks::PatchId;
use super::extents::Extent;
use super::flood::Spread;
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
        if self.flip_within_patch(grid, cell) {
            return Edit::Local;
        }
        let neighbours = SIDES.map(|side| Some(cell.step(side)).filter(|&next| grid.is_open(next)));
        let labels = neighbours.iter().flatten().map(|&next| self.blocks.region_of(grid, next));
        let largest = labels.max_by_key(|&label| self.extents.get(label).size);
        let (mut extent, mut edit) = (Extent::of_cell(cell), Edit::Local);
        let label = match largest {
            None => self.extents.insert(extent),
            Some(label) => {
                // The cell is still blocked, so each flood keeps to its own region.
                for &next in neighbours.iter().flatten() {
                    let patch = self.blocks.patch_of(grid, next);
                    if self.blocks[patch].region != label {
                        extent = extent.union(self.extents.remove(self.blocks[patch].region));
                        self.floods[0].fill(&mut self.blocks, patch);
                        self.rename(0, label);
                        edit = Edit::Joined;
                    }
                }
                self.extents.set(label, extent.union(self.extents.get(label)));
                label
            }
        };
        self.blocks.flip(grid, cell, label);
        edit
    }

    /// Closes `cell`, which must be an open cell of `grid`.
    pub(crate) fn close(&mut self, grid: &mut Grid, cell: Cell) -> Edit {
        if self.flip_within_patch(grid, cell) {
            return Edit::Local;
        }
        let label = self.blocks.region_of(grid, cell);
        self.blocks.flip(grid, cell, label);
        let whole = self.extents.get(label);
        if whole.size == 1 {
            self.extents.remove(label);
            return Edit::Local;
        }
        let (mut lost, mut edit) = (Extent::of_cell(cell), Edit::Local);
        let mut sides = separate_sides(grid, cell);
        let mut kept = sides.next().unwrap_or(cell);
        for side in sides {
            let starts = [kept, side].map(|cell| self.blocks.patch_of(grid, cell));
            if starts[0] == starts[1] || self.blocks[starts[1]].region != label {
                continue;
            }
            let Some(smaller) = self.flood_both(starts) else { continue };
            let extent = self.floods[smaller].extent(&self.blocks);
            let new_label = self.extents.insert(extent);
            self.rename(smaller, new_label);
            (lost, kept, edit) = (lost.union(extent), [side, kept][smaller], Edit::Split);
        }
        let bounds = self.tightened(label, whole.bounds, lost.bounds);
        self.extents.set(label, Extent { size: whole.size - lost.size, bounds });
        edit
    }

    /// Opens or closes `cell` if that changes nothing but the size of a patch, and returns whether.
    fn flip_within_patch(&mut self, grid: &mut Grid, cell: Cell) -> bool {
        let is_inner = |coordinate| (1..SIDE - 1).contains(&(coordinate % SIDE));
        if !is_inner(cell.x) || !is_inner(cell.y) || separate_sides(grid, cell).count() > 1 {
            return false;
        }
        let mut neighbours = SIDES.into_iter().map(|side| cell.step(side));
        let Some(next) = neighbours.find(|&next| grid.is_open(next)) else { return false };
        let patch = self.blocks.patch_of(grid, next);
        let (label, Rectangle { min, max }) =
            (self.blocks[patch].region, self.blocks[patch].extent.bounds);
        if !(min.x < cell.x && cell.x < max.x && min.y < cell.y && cell.y < max.y) {
            return false;
        }
        self.extents.resize(label, if grid.is_open(cell) { -1 } else { 1 });
        self.blocks.flip_within(grid, patch, cell);
        true
    }

    /// Floods from both starts in turn. Returns which flood ran out, or `None` if they met.
    fn flood_both(&mut self, starts: [PatchId; 2]) -> Option<usize> {
        let Self { floods, blocks, .. } = self;
        floods.iter_mut().zip(starts).for_each(|(flood, start)| flood.begin(blocks, start));
        let mut turn = 0;
        let smaller = loop {
            match floods[turn].spread(blocks) {
                Spread::GoesOn => turn = 1 - turn,
                Spread::RanOut => break Some(turn),
                Spread::MetAnother => break None,
            }
        };
        floods.iter().for_each(|flood| flood.end(blocks));
        smaller
    }

    /// Gives `label` to what a finished flood reached.
    fn rename(&mut self, flood: usize, label: u32) {
        self.floods[flood].rename(&mut self.blocks, label);
        self.floods[flood].summarize(&mut self.blocks);
    }

    /// Moves in those sides of `old` that the `lost` cells touched. The region is not empty.
    fn tightened(&self, label: u32, old: Rectangle, lost: Rectangle) -> Rectangle {
        let Rectangle { mut min, mut max } = old;
        let within = |min, max| self.blocks.bounds_within(label, Rectangle { min, max });
        let row = |y| within(Cell::new(old.min.x, y * SIDE), Cell::new(old.max.x, y * SIDE));
        let column = |x| within(Cell::new(x * SIDE, old.min.y), Cell::new(x * SIDE, old.max.y));
        let (rows, columns) = (min.y / SIDE..=max.y / SIDE, min.x / SIDE..=max.x / SIDE);
        if lost.min.y == min.y {
            min.y = rows.clone().find_map(row).map_or(min.y, |north| north.min.y);
        }
        if lost.max.y == max.y {
            max.y = rows.rev().find_map(row).map_or(max.y, |south| south.max.y);
        }
        if lost.min.x == min.x {
            min.x = columns.clone().find_map(column).map_or(min.x, |west| west.min.x);
        }
        if lost.max.x == max.x {
            max.x = columns.rev().find_map(column).map_or(max.x, |east| east.max.x);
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

    /// The patches that are flooded to close the last of `cells`.
    fn flooded(side: u32, is_open: fn(Cell) -> bool, cells: &[Cell], expected: Edit) -> usize {
        let mut grid = Grid::from_fn(side, side, is_open).unwrap();
        let mut regions = Regions::new(&grid);
        let edits = cells.iter().map(|&cell| regions.close(&mut grid, cell));
        assert_eq!(edits.last(), Some(expected));
        regions.floods.iter().map(|flood| flood.reached.len()).sum()
    }

    #[test]
    fn the_cost_of_closing_a_cell_follows_the_edit_and_not_the_map() {
        let city = |cell: Cell| cell.x.is_multiple_of(21) || cell.y.is_multiple_of(21);
        let ends = [Cell::new(147, 130), Cell::new(147, 140)];
        let round_the_block = flooded(1024, city, &ends[..1], Edit::Local);
        assert!((2..30).contains(&round_the_block), "{round_the_block} patches");
        assert_eq!(flooded(512, city, &ends[..1], Edit::Local), round_the_block);
        assert!(flooded(1024, city, &ends, Edit::Split) < 12);
    }

    #[test]
    fn cutting_a_map_in_two_reads_each_block_at_most_about_once() {
        let halves = |cell: Cell| cell.x != 500 || cell.y == 9;
        assert!(flooded(1024, halves, &[Cell::new(500, 9)], Edit::Split) <= 16 * 17);
    }
}
