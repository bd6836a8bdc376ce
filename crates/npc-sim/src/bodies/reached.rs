//! The cells that a search has reached, in small tiles, so that its memory follows its work.

use hashbrown::HashMap;

use crate::prelude::*;

const SIDE: u16 = 16;
const AREA: usize = (SIDE * SIDE) as usize;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) cost: u32,
    /// The step into the cell.
    pub(super) step: Direction,
    pub(super) is_expanded: bool,
}

#[derive(Default)]
pub(super) struct Reached {
    /// By its top left cell, where each tile begins.
    starts: HashMap<Cell, usize>,
    /// The tile that was last asked for.
    latest: Option<(Cell, usize)>,
    nodes: Vec<Node>,
}

impl Reached {
    pub(super) fn clear(&mut self) {
        self.starts.clear();
        self.nodes.clear();
        self.latest = None;
    }

    /// A cell that is not reached has the highest cost.
    #[inline(always)]
    pub(super) fn at(&mut self, cell: Cell) -> &mut Node {
        let (x, y) = (cell.x % SIDE, cell.y % SIDE);
        let corner = Cell::new(cell.x - x, cell.y - y);
        let start = match self.latest {
            Some((latest, start)) if latest == corner => start,
            _ => self.start_of(corner),
        };
        &mut self.nodes[start + usize::from(y * SIDE + x)]
    }

    fn start_of(&mut self, corner: Cell) -> usize {
        let start = *self.starts.entry(corner).or_insert_with(|| {
            let unreached = Node { cost: u32::MAX, step: Direction::East, is_expanded: false };
            self.nodes.resize(self.nodes.len() + AREA, unreached);
            self.nodes.len() - AREA
        });
        self.latest = Some((corner, start));
        start
    }
}
