//! A breadth-first search over patches, which can be paused.

use super::blocks::{Blocks, PatchId};
use super::extents::Extent;

#[derive(Clone)]
pub(super) struct Flood {
    /// What it marks patches with; never 0.
    mark: u8,
    pub reached: Vec<PatchId>,
    /// How many of them it has spread from.
    done: usize,
    neighbours: Vec<PatchId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spread {
    GoesOn,
    /// It has reached all that it can.
    RanOut,
    MetAnother,
}

impl Flood {
    pub fn new(mark: u8) -> Self {
        Self { mark, reached: Vec::new(), done: 0, neighbours: Vec::new() }
    }

    pub fn begin(&mut self, blocks: &mut Blocks, start: PatchId) {
        self.reached.clear();
        self.reached.push(start);
        (blocks[start].mark, self.done) = (self.mark, 0);
    }

    /// Spreads from one patch.
    pub fn spread(&mut self, blocks: &mut Blocks) -> Spread {
        let Some(&patch) = self.reached.get(self.done) else { return Spread::RanOut };
        self.done += 1;
        self.neighbours.clear();
        blocks.neighbours(patch, &mut self.neighbours);
        for &next in &self.neighbours {
            let mark = &mut blocks[next].mark;
            if *mark == 0 {
                *mark = self.mark;
                self.reached.push(next);
            } else if *mark != self.mark {
                return Spread::MetAnother;
            }
        }
        Spread::GoesOn
    }

    /// Takes its marks away.
    pub fn end(&self, blocks: &mut Blocks) {
        self.reached.iter().for_each(|&patch| blocks[patch].mark = 0);
    }

    /// Reaches all that hangs together with `start`.
    pub fn fill(&mut self, blocks: &mut Blocks, start: PatchId) {
        self.begin(blocks, start);
        while self.spread(blocks) == Spread::GoesOn {}
        self.end(blocks);
    }

    pub fn extent(&self, blocks: &Blocks) -> Extent {
        let extents = self.reached.iter().map(|&patch| blocks[patch].extent);
        extents.reduce(Extent::union).expect("a flood reaches its start")
    }

    /// Gives `region` to all that it reached. The summaries of their blocks are then out of date.
    pub fn rename(&self, blocks: &mut Blocks, region: u32) {
        self.reached.iter().for_each(|&patch| blocks[patch].region = region);
    }

    /// Brings the summaries of the blocks that it reached up to date.
    pub fn summarize(&mut self, blocks: &mut Blocks) {
        self.reached.sort_unstable();
        for patches in self.reached.chunk_by(|first, second| first.block == second.block) {
            blocks.summarize(patches[0].block);
        }
    }
}
