//! A node for each cell, in dense tiles that are handed out as a search reaches them. So memory and
//! clearing follow the search and not the map.

use crate::geometry::{Cell, Direction};
use crate::map::{TILE_AREA, Tiling};

const NO_TILE: u32 = u32::MAX;

/// The cheapest known way to a cell: its cost, above four bits for the last step.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node(pub u64);

impl Node {
    pub const UNREACHED: Self = Self(u64::MAX);
    /// For the start, and the exit of a link.
    const NO_STEP: u64 = 8;

    #[inline(always)]
    pub const fn new(cost: u64, arrival: Option<Direction>) -> Self {
        Self(
            cost << 4
                | if let Some(direction) = arrival { direction as u64 } else { Self::NO_STEP },
        )
    }

    /// The way that goes on in the direction of this number, into a cell that costs `factor` times as
    /// much as plain ground. `plain` has the cost of that step on plain ground, and no low bits.
    #[inline(always)]
    pub fn then(self, direction: usize, plain: Self, factor: u8) -> Self {
        Self((self.0 & !15 | direction as u64) + plain.0 * u64::from(factor))
    }

    #[inline(always)]
    pub fn cost(self) -> u64 {
        self.0 >> 4
    }

    #[inline(always)]
    pub fn is_cheaper_than(self, other: Self) -> bool {
        self.0 | 15 < other.0
    }

    #[inline(always)]
    pub fn arrival(self) -> Option<Direction> {
        (self.0 & Self::NO_STEP == 0).then_some(Direction::ALL[(self.0 % 8) as usize])
    }
}

#[derive(Clone, Default)]
pub(crate) struct Nodes {
    tiling: Tiling,
    /// For each tile of the map, where it begins in `nodes`.
    directory: Vec<u32>,
    /// The top left cell of each tile in `nodes`.
    pub corners: Vec<Cell>,
    pub nodes: Vec<Node>,
}

impl Nodes {
    pub fn reset(&mut self, width: u16, height: u16) {
        for corner in self.corners.drain(..) {
            self.directory[self.tiling.tile(corner)] = NO_TILE;
        }
        self.tiling = Tiling::new(width, height);
        self.directory.resize(self.tiling.count, NO_TILE);
        self.nodes.clear();
    }

    #[inline(always)]
    pub fn at(&mut self, cell: Cell) -> Node {
        let index = self.index(cell);
        self.nodes[index]
    }

    /// Where the node of `cell` is. Its tile is added if need be.
    #[inline(always)]
    pub fn index(&mut self, cell: Cell) -> usize {
        let tile = self.tiling.tile(cell);
        if self.directory[tile] == NO_TILE {
            self.add_tile(tile, cell);
        }
        self.directory[tile] as usize + Tiling::place(cell)
    }

    /// Each tile's top left cell and its nodes, in the order in which they were reached.
    pub fn tiles(&self) -> impl Iterator<Item = (Cell, &[Node])> {
        self.corners.iter().copied().zip(self.nodes.chunks(TILE_AREA))
    }

    #[cold]
    fn add_tile(&mut self, tile: usize, cell: Cell) {
        self.directory[tile] = self.nodes.len() as u32;
        self.nodes.resize(self.nodes.len() + TILE_AREA, Node::UNREACHED);
        self.corners.push(Tiling::corner(cell));
    }
}
