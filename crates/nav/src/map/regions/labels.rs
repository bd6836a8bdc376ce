//! The region label of every open cell.
//!
//! A label per cell would not stay in the cache. Instead each 64-cell word of a row has one
//! label, and only a word that holds several regions has a table. Neighbours share a region
//! if both are open, so that table needs one entry per pair of cells.

use super::run::Run;
use crate::geometry::Cell;
use crate::grid::{Grid, runs};

/// Set in a word's label if the other bits are an index into `tables`.
const MIXED: u32 = 1 << 31;

#[derive(Clone)]
pub(super) struct Labels {
    words_per_row: usize,
    words: Vec<u32>,
    tables: Vec<[u32; 32]>,
    free_tables: Vec<u32>,
}

impl Labels {
    /// Takes the label of each run of `grid`, in reading order.
    pub fn new(grid: &Grid, mut run_labels: &[u32]) -> Self {
        let words_per_row = grid.rows.words_per_line;
        let mut words = Vec::with_capacity(words_per_row * usize::from(grid.height()));
        let mut tables = Vec::new();
        for word in (0..grid.height()).flat_map(|y| grid.rows.words(y.into())) {
            let labels;
            (labels, run_labels) = run_labels.split_at(runs(word).count());
            let first = labels.first().copied().unwrap_or(0);
            if labels.iter().all(|&label| label == first) {
                words.push(first);
                continue;
            }
            let mut table = [0; 32];
            for (run, &label) in runs(word).zip(labels) {
                fill(&mut table, run, label);
            }
            words.push(MIXED | tables.len() as u32);
            tables.push(table);
        }
        Self { words_per_row, words, tables, free_tables: Vec::new() }
    }

    /// The label of `cell`, which must be open.
    #[inline]
    pub fn get(&self, cell: Cell) -> u32 {
        let x = usize::from(cell.x);
        let label = self.words[self.word_index(cell.y, x / 64)];
        if label & MIXED == 0 { label } else { self.tables[(label ^ MIXED) as usize][x % 64 / 2] }
    }

    /// The cells with `label` in word `index` of row `y`.
    pub fn members(&self, grid: &Grid, label: u32, y: u16, index: usize) -> u64 {
        let word = grid.rows.word(y.into(), index);
        let stored = self.words[self.word_index(y, index)];
        if stored & MIXED == 0 {
            return if stored == label { word } else { 0 };
        }
        let table = &self.tables[(stored ^ MIXED) as usize];
        runs(word)
            .filter(|run| table[run.trailing_zeros() as usize / 2] == label)
            .fold(0, |members, run| members | run)
    }

    pub fn set(&mut self, grid: &Grid, run: Run, label: u32) {
        let word_index = self.word_index(run.y, run.index.into());
        let stored = self.words[word_index];
        if stored & MIXED == 0 {
            if stored == label || run.bits == run.word(grid) {
                self.words[word_index] = label;
                return;
            }
            let table = self.free_tables.pop().unwrap_or_else(|| {
                self.tables.push([0; 32]);
                self.tables.len() as u32 - 1
            });
            self.tables[table as usize] = [stored; 32];
            self.words[word_index] = MIXED | table;
        }
        fill(&mut self.tables[(self.words[word_index] ^ MIXED) as usize], run.bits, label);
        self.simplify(grid, run);
    }

    /// Frees the table of `run`'s word if only one region is left in it.
    pub fn simplify(&mut self, grid: &Grid, run: Run) {
        let word_index = self.word_index(run.y, run.index.into());
        if self.words[word_index] & MIXED == 0 {
            return;
        }
        let index = self.words[word_index] ^ MIXED;
        let table = &self.tables[index as usize];
        let mut labels = runs(run.word(grid)).map(|run| table[run.trailing_zeros() as usize / 2]);
        let first = labels.next().unwrap_or(0);
        if labels.all(|label| label == first) {
            self.words[word_index] = first;
            self.free_tables.push(index);
        }
    }

    #[inline]
    fn word_index(&self, y: u16, index: usize) -> usize {
        usize::from(y) * self.words_per_row + index
    }
}

fn fill(table: &mut [u32; 32], run: u64, label: u32) {
    table[run.trailing_zeros() as usize / 2..=run.ilog2() as usize / 2].fill(label);
}
