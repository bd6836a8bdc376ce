//! All blocks of a map, and the graph that their patches form.

use std::ops::{Index, IndexMut};

use super::block::{Block, NO_REGION, Patch, SIDE};
use crate::geometry::{Cell, Rectangle};
use crate::grid::{Grid, runs};

#[derive(Clone)]
pub(super) struct Blocks {
    per_row: usize,
    /// In reading order.
    blocks: Vec<Block>,
    /// For each block. They answer most look-ups, and are small enough to stay in the cache.
    summaries: Vec<Summary>,
    /// Scratch memory.
    old_block: Block,
    labels: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Summary {
    /// That of the block's largest patch.
    region: u32,
    /// A bit for each row of the block that holds another region.
    mixed_rows: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PatchId {
    pub block: u32,
    pub patch: u16,
}

impl Blocks {
    /// No patch has a region yet.
    pub fn new(grid: &Grid) -> Self {
        let per_row = grid.rows.words_per_line;
        let count = per_row * usize::from(grid.height().div_ceil(SIDE));
        let (blocks, summaries) = (vec![Block::new(); count], vec![Summary::default(); count]);
        let mut all =
            Self { per_row, blocks, summaries, old_block: Block::new(), labels: Vec::new() };
        for block in (0..count).rev() {
            let corner = all.corner(block);
            all.blocks[block].label(grid, corner, &mut all.labels);
            (0..2).for_each(|side| all.sew(grid, block, side));
        }
        all
    }

    pub fn count(&self) -> u32 {
        self.blocks.len() as u32
    }

    pub fn patches(&self, block: u32) -> impl Iterator<Item = PatchId> + use<> {
        let count = self.blocks[block as usize].patches.len() as u16;
        (0..count).map(move |patch| PatchId { block, patch })
    }

    /// The region of `cell`, which must be open.
    #[inline]
    pub fn region_of(&self, grid: &Grid, cell: Cell) -> u32 {
        let summary = self.summaries[self.block_of(cell)];
        if summary.mixed_rows >> (cell.y % SIDE) & 1 == 0 {
            summary.region
        } else {
            self[self.patch_of(grid, cell)].region
        }
    }

    /// The patch of `cell`, which must be open.
    pub fn patch_of(&self, grid: &Grid, cell: Cell) -> PatchId {
        let block = self.block_of(cell);
        PatchId {
            block: block as u32,
            patch: self.blocks[block].patch_at(word_of(grid, cell), cell),
        }
    }

    /// The cells of `region` in word `index` of row `y`.
    pub fn members(&self, grid: &Grid, region: u32, y: u16, index: usize) -> u64 {
        let block = usize::from(y / SIDE) * self.per_row + index;
        let (summary, word) = (self.summaries[block], grid.rows.word(y.into(), index));
        if summary.mixed_rows >> (y % SIDE) & 1 == 0 {
            return if summary.region == region { word } else { 0 };
        }
        let runs = self.blocks[block].row(word, y).filter(|(_, patch)| patch.region == region);
        runs.fold(0, |members, (bits, _)| members | bits)
    }

    /// The bounds of the patches of `region` in the blocks that `area` overlaps.
    pub fn bounds_within(
        &self,
        region: u32,
        Rectangle { min, max }: Rectangle,
    ) -> Option<Rectangle> {
        let rows = (min.y / SIDE..=max.y / SIDE).map(|y| usize::from(y) * self.per_row);
        let [first, last] = [min.x, max.x].map(|x| usize::from(x / SIDE));
        let patches = rows.flat_map(|row| &self.blocks[row + first..=row + last]);
        let members = patches.flat_map(|block| &block.patches).filter(|it| it.region == region);
        members.map(|patch| patch.extent.bounds).reduce(Rectangle::union)
    }

    /// Adds the patches of other blocks that `id` touches to `found`.
    pub fn neighbours(&self, id: PatchId, found: &mut Vec<PatchId>) {
        let (block, bounds) = (id.block as usize, self[id].extent.bounds);
        let ends = [[bounds.min.x, bounds.max.x], [bounds.min.y, bounds.max.y]];
        for (side, [first, last]) in ends.into_iter().enumerate() {
            let mut cross = |seam: &[[u16; 2]], block: usize, own: usize| {
                let pairs = seam.iter().filter(|pair| pair[own] == id.patch);
                found.extend(pairs.map(|it| PatchId { block: block as u32, patch: it[1 - own] }));
            };
            if last % SIDE == SIDE - 1 {
                cross(&self.blocks[block].seams[side], block + self.stride(side), 0);
            }
            if first % SIDE == 0 && first > 0 {
                let before = block - self.stride(side);
                cross(&self.blocks[before].seams[side], before, 1);
            }
        }
    }

    /// Opens or closes `cell`, which must change nothing but the size of `patch`.
    pub fn flip_within(&mut self, grid: &mut Grid, patch: PatchId, cell: Cell) {
        self.blocks[patch.block as usize].flip_within(patch.patch, word_of(grid, cell), cell);
        grid.flip(cell);
    }

    /// Opens or closes `cell`, and finds the patches of its block anew. Each keeps the region of
    /// its cells, and `cell` counts as one of `region`.
    pub fn flip(&mut self, grid: &mut Grid, cell: Cell, region: u32) {
        let (index, old_word) = (self.block_of(cell), word_of(grid, cell));
        let corner = self.corner(index);
        grid.flip(cell);
        let (block, old) = (&mut self.blocks[index], &mut self.old_block);
        old.copy_patches(block);
        block.label(grid, corner, &mut self.labels);
        for patch in &mut block.patches {
            let first = patch.first_cell;
            let word = if first.y == cell.y { old_word } else { word_of(grid, first) };
            let old_region = || old.patches[usize::from(old.patch_at(word, first))].region;
            patch.region = if first == cell { region } else { old_region() };
        }
        for (side, start) in [corner.x, corner.y].into_iter().enumerate() {
            self.sew(grid, index, side);
            if start > 0 {
                self.sew(grid, index - self.stride(side), side);
            }
        }
        self.summarize(index as u32);
    }

    /// Call it after patches of `block` have changed their region.
    pub fn summarize(&mut self, block: u32) {
        let patches = &self.blocks[block as usize].patches;
        let largest = patches.iter().max_by_key(|patch| patch.extent.size);
        let region = largest.map_or(NO_REGION, |patch| patch.region);
        // A patch hangs together, so it has cells in every row of its bounds.
        let rows = |it: Rectangle| u64::MAX >> (64 - it.height()) << (it.min.y % SIDE);
        let others = patches.iter().filter(|patch| patch.region != region);
        let mixed_rows = others.fold(0, |mixed, patch| mixed | rows(patch.extent.bounds));
        self.summaries[block as usize] = Summary { region, mixed_rows };
    }

    /// Finds what touches across the east (0) or the south (1) side of `block`.
    fn sew(&mut self, grid: &Grid, block: usize, side: usize) {
        let Cell { x, y } = self.corner(block);
        let (lines, line, start, end) =
            [(&grid.columns, x + SIDE, y, grid.width()), (&grid.rows, y + SIDE, x, grid.height())]
                [side];
        if line >= end {
            return;
        }
        let mut seam = std::mem::take(&mut self.blocks[block].seams[side]);
        let word = |line: u16| lines.word(line.into(), (start / SIDE).into());
        seam.clear();
        for run in runs(word(line - 1) & word(line)) {
            let along = start + run.trailing_zeros() as u16;
            let cell = |line| [Cell::new(line, along), Cell::new(along, line)][side];
            let pair = [line - 1, line].map(|line| self.patch_of(grid, cell(line)).patch);
            if !seam.contains(&pair) {
                seam.push(pair);
            }
        }
        self.blocks[block].seams[side] = seam;
    }

    /// From a block to the next one to the east (0) or the south (1).
    fn stride(&self, side: usize) -> usize {
        [1, self.per_row][side]
    }

    #[inline]
    fn block_of(&self, cell: Cell) -> usize {
        usize::from(cell.y / SIDE) * self.per_row + usize::from(cell.x / SIDE)
    }

    fn corner(&self, block: usize) -> Cell {
        Cell::new((block % self.per_row) as u16 * SIDE, (block / self.per_row) as u16 * SIDE)
    }
}

impl Index<PatchId> for Blocks {
    type Output = Patch;

    #[inline]
    fn index(&self, id: PatchId) -> &Patch {
        &self.blocks[id.block as usize].patches[usize::from(id.patch)]
    }
}

impl IndexMut<PatchId> for Blocks {
    fn index_mut(&mut self, id: PatchId) -> &mut Patch {
        &mut self.blocks[id.block as usize].patches[usize::from(id.patch)]
    }
}

fn word_of(grid: &Grid, cell: Cell) -> u64 {
    grid.rows.word(cell.y.into(), (cell.x / SIDE).into())
}
