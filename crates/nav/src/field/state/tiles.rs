//! A node and a step for each cell, in square tiles that exist only where they are written.
//!
//! Steps lie apart from nodes, a byte each, since agents read nothing else.

use super::node::{Flag, Node};
use crate::geometry::{Cell, Direction};

pub(crate) const SIDE: u16 = 32;
pub(crate) const AREA: usize = SIDE as usize * SIDE as usize;

#[derive(Clone)]
pub(crate) struct Tiles {
    pub width: u16,
    pub height: u16,
    /// It and each of its rows end at their last tile.
    rows: Vec<Vec<Option<Box<Tile>>>>,
    /// As on a 64-bit platform.
    pub bytes: usize,
}

#[derive(Clone)]
pub(crate) struct Tile {
    pub nodes: [Node; AREA],
    /// Where agents go. It outlasts the distance, so that they keep going during a repair.
    pub steps: [Option<Direction>; AREA],
}

impl Tile {
    /// For each cell 0, or 1 plus the number of its step's direction.
    pub fn step_codes(&self) -> [u8; AREA] {
        self.steps.map(|step| step.map_or(0, |step| 1 + step as u8))
    }
}

impl Tiles {
    pub fn new(width: u16, height: u16) -> Self {
        Self { width, height, rows: Vec::new(), bytes: 0 }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    pub fn has_tile_for(&self, cell: Cell) -> bool {
        self.tile(cell).is_some()
    }

    #[inline]
    pub fn node(&self, cell: Cell) -> Node {
        self.tile(cell).map_or(Node::BLANK, |tile| tile.nodes[offset(cell)])
    }

    #[inline(always)]
    pub fn node_mut(&mut self, cell: Cell) -> &mut Node {
        &mut self.tile_mut(cell).nodes[offset(cell)]
    }

    #[inline]
    pub fn step(&self, cell: Cell) -> Option<Direction> {
        self.tile(cell)?.steps[offset(cell)]
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, node: Node, step: Option<Direction>) {
        let tile = self.tile_mut(cell);
        tile.nodes[offset(cell)] = node;
        tile.steps[offset(cell)] = step;
    }

    /// Drops the distance, the step and any request of a cell that has closed.
    pub fn forget(&mut self, cell: Cell) {
        if self.has_tile_for(cell) {
            let mut node = self.node(cell);
            node.set_unreached();
            node.remove(Flag::Requested);
            self.set(cell, node, None);
        }
    }

    /// The nodes around `cell`, in the order of the directions.
    #[inline(always)]
    pub fn neighbours(&self, cell: Cell) -> [Node; 8] {
        let is_inner = |coordinate: u16| (1..SIDE - 1).contains(&(coordinate % SIDE));
        match self.tile(cell) {
            Some(tile) if is_inner(cell.x) && is_inner(cell.y) => {
                const ROW: usize = SIDE as usize;
                const OFFSETS: [usize; 8] =
                    [ROW + 2, 2 * ROW + 2, 2 * ROW + 1, 2 * ROW, ROW, 0, 1, 2];
                let block = &tile.nodes[offset(cell) - ROW - 1..][..2 * ROW + 3];
                std::array::from_fn(|direction| block[OFFSETS[direction]])
            }
            _ => self.neighbours_across_tiles(cell),
        }
    }

    #[inline(never)]
    fn neighbours_across_tiles(&self, cell: Cell) -> [Node; 8] {
        Direction::ALL.map(|direction| self.node(cell.step(direction)))
    }

    /// Each tile and its top left cell, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, &Tile)> {
        self.rows.iter().enumerate().flat_map(|(y, row)| {
            let corner = move |x| Cell::new(x as u16 * SIDE, y as u16 * SIDE);
            row.iter().enumerate().filter_map(move |(x, tile)| Some((corner(x), tile.as_deref()?)))
        })
    }

    /// The cells of all tiles. Some may be off the map.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.iter().flat_map(|(Cell { x, y }, _)| {
            (0..AREA as u16).map(move |offset| Cell::new(x + offset % SIDE, y + offset / SIDE))
        })
    }

    #[inline]
    fn tile(&self, cell: Cell) -> Option<&Tile> {
        self.rows.get(usize::from(cell.y / SIDE))?.get(usize::from(cell.x / SIDE))?.as_deref()
    }

    /// The tile that holds `cell`, added if need be.
    #[inline(always)]
    pub fn tile_mut(&mut self, cell: Cell) -> &mut Tile {
        let (x, y) = (usize::from(cell.x / SIDE), usize::from(cell.y / SIDE));
        if !self.has_tile_for(cell) {
            self.add_tile(x, y);
        }
        self.rows[y][x].as_deref_mut().expect("the tile was just added")
    }

    #[cold]
    fn add_tile(&mut self, x: usize, y: usize) {
        let new_rows = (y + 1).saturating_sub(self.rows.len());
        self.rows.resize_with(self.rows.len() + new_rows, Vec::new);
        let row = &mut self.rows[y];
        let new_columns = (x + 1).saturating_sub(row.len());
        row.resize_with(row.len() + new_columns, || None);
        row[x] = Some(Box::new(Tile { nodes: [Node::BLANK; AREA], steps: [None; AREA] }));
        self.bytes += new_rows * 24 + new_columns * 8 + size_of::<Tile>();
    }
}

#[inline]
fn offset(cell: Cell) -> usize {
    usize::from(cell.y % SIDE * SIDE + cell.x % SIDE)
}
