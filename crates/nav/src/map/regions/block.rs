//! A square of the map, and its patches: the open cells that hang together within it.

use super::extents::Extent;
use super::run::{Run, runs_up_to};
use super::union_find::join;
use crate::geometry::Cell;
use crate::grid::{Grid, runs};

/// A row of a block is one word of the grid.
pub(super) const SIDE: u16 = 64;

/// The region of a patch that has yet to get one.
pub(super) const NO_REGION: u32 = u32::MAX;

#[derive(Clone)]
pub(super) struct Block {
    pub patches: Vec<Patch>,
    /// The patch of each run, in reading order. Empty if there is only one patch.
    run_patches: Vec<u16>,
    /// For each row, the index of its first run.
    first_runs: [u16; SIDE as usize],
    /// Towards the east and the south: each patch here and one of the next block that it touches.
    pub seams: [Vec<[u16; 2]>; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub region: u32,
    pub extent: Extent,
    /// A cell that it had when it was labelled.
    pub first_cell: Cell,
    /// 0, except while a flood has reached it.
    pub mark: u8,
}

impl Block {
    pub fn new() -> Self {
        let (patches, run_patches, seams) = Default::default();
        Self { patches, run_patches, first_runs: [0; SIDE as usize], seams }
    }

    /// Finds the patches of the block at `corner` anew. They have no region. `labels` is scratch.
    pub fn label(&mut self, grid: &Grid, corner: Cell, labels: &mut Vec<u32>) {
        let (rows, index) = (corner.y..grid.height().min(corner.y + SIDE), corner.x / SIDE);
        let word = |y: u16| grid.rows.word(y.into(), index.into());
        labels.clear();
        let (mut above, mut first_above) = (0, 0);
        for (y, first_run) in rows.clone().zip(&mut self.first_runs) {
            let (here, first) = (word(y), labels.len() as u32);
            *first_run = first as u16;
            labels.extend(first..first + runs_up_to(here, 63));
            for bit in runs(here & above).map(u64::trailing_zeros) {
                let upper = first_above + runs_up_to(above, bit) - 1;
                join(labels, upper, first + runs_up_to(here, bit) - 1);
            }
            (above, first_above) = (here, first);
        }
        self.patches.clear();
        let all_runs = rows.flat_map(|y| runs(word(y)).map(move |bits| Run { y, index, bits }));
        // In place: a parent comes before its children, so it already holds its label.
        for (number, run) in all_runs.enumerate() {
            let (parent, extent) = (labels[number] as usize, Extent::of(run));
            if parent == number {
                labels[number] = self.patches.len() as u32;
                let first_cell = extent.bounds.min;
                self.patches.push(Patch { region: NO_REGION, extent, first_cell, mark: 0 });
            } else {
                labels[number] = labels[parent];
                let patch = &mut self.patches[labels[number] as usize];
                patch.extent = patch.extent.union(extent);
            }
        }
        self.run_patches.clear();
        if self.patches.len() > 1 {
            self.run_patches.extend(labels.iter().map(|&label| label as u16));
        }
    }

    /// The patch of the open cell `cell`, whose row of the block is `word`.
    #[inline]
    pub fn patch_at(&self, word: u64, cell: Cell) -> u16 {
        if self.run_patches.is_empty() {
            return 0;
        }
        self.run_patches[self.runs_up_to(word, cell) - 1]
    }

    /// The runs of row `y`, which is `word`, with their patches.
    pub fn row(&self, word: u64, y: u16) -> impl Iterator<Item = (u64, &Patch)> {
        runs(word).zip(usize::from(self.first_runs[usize::from(y % SIDE)])..).map(|(bits, run)| {
            (bits, &self.patches[usize::from(self.run_patches.get(run).copied().unwrap_or(0))])
        })
    }

    /// Adds `cell` to `patch` or takes it away, where that changes nothing but the patch's size.
    /// `word` is its row before that. The cell must not be the first or the last of the word.
    pub fn flip_within(&mut self, patch: u16, word: u64, cell: Cell) {
        let around = word >> (cell.x % SIDE - 1) & 0b111;
        let size = &mut self.patches[usize::from(patch)].extent.size;
        *size = if around & 0b010 == 0 { *size + 1 } else { *size - 1 };
        if self.run_patches.is_empty() {
            return;
        }
        let runs = self.runs_up_to(word, cell);
        let later_rows = &mut self.first_runs[usize::from(cell.y % SIDE) + 1..];
        match around {
            0b000 | 0b111 => {
                self.run_patches.insert(runs, patch);
                later_rows.iter_mut().for_each(|first| *first = first.wrapping_add(1));
            }
            0b010 | 0b101 => {
                self.run_patches.remove(runs - 1);
                later_rows.iter_mut().for_each(|first| *first = first.wrapping_sub(1));
            }
            _ => {}
        }
    }

    /// Copies the patches of `other`, but not its seams, into the memory that this one has.
    pub fn copy_patches(&mut self, other: &Self) {
        self.patches.clone_from(&other.patches);
        self.run_patches.clone_from(&other.run_patches);
        self.first_runs = other.first_runs;
    }

    /// How many runs of the block begin no later than `cell`.
    #[inline]
    fn runs_up_to(&self, word: u64, cell: Cell) -> usize {
        let first = self.first_runs[usize::from(cell.y % SIDE)];
        usize::from(first) + runs_up_to(word, (cell.x % SIDE).into()) as usize
    }
}
