//! The nodes and the steps of a square of cells, and a row of such tiles.
//!
//! Copies of a field share rows and tiles until they write to them. To borrow a shared value mutably
//! takes a locked instruction, which would cost a third of a visit. So the contents are atomics that are
//! only ever loaded and stored, by the one field that holds the tile, and a plain load of the
//! reference count decides whether to copy first.
//!
//! Steps lie apart from nodes, a byte each, since agents read nothing else.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicU8, AtomicU64, fence};

use super::node::Node;
use crate::geometry::{Cell, Direction};

pub(crate) const SIDE: u16 = 32;
pub(crate) const AREA: usize = SIDE as usize * SIDE as usize;

pub(crate) struct Tile {
    nodes: [AtomicU64; AREA],
    /// Where agents go, as in [`Tile::step_codes`]. It outlasts the distance, so that they keep going
    /// during a repair.
    steps: [AtomicU8; AREA],
}

/// It ends at its last tile.
#[derive(Clone, Default)]
pub(crate) struct TileRow(Arc<[Option<Arc<Tile>>]>);

/// A node that goes back into its tile when this is dropped.
pub(crate) struct NodeMut<'a> {
    node: Node,
    place: &'a AtomicU64,
}

/// Tiles that can be read and written by cell.
pub(crate) trait Nodes {
    fn tile(&self, cell: Cell) -> Option<&Tile>;

    /// The tile that holds `cell`, added if need be, and shared with no other field.
    fn own_tile(&mut self, cell: Cell) -> &Tile;

    #[inline]
    fn node(&self, cell: Cell) -> Node {
        self.tile(cell).map_or(Node::BLANK, |tile| load(&tile.nodes[offset(cell)]))
    }

    #[inline(always)]
    fn node_mut(&mut self, cell: Cell) -> NodeMut<'_> {
        let place = &self.own_tile(cell).nodes[offset(cell)];
        NodeMut { node: load(place), place }
    }

    #[inline]
    fn step(&self, cell: Cell) -> Option<Direction> {
        let code = self.tile(cell)?.steps[offset(cell)].load(Relaxed);
        code.checked_sub(1).map(|number| Direction::ALL[usize::from(number % 8)])
    }

    #[inline(always)]
    fn set(&mut self, cell: Cell, node: Node, step: Option<Direction>) {
        let tile = self.own_tile(cell);
        tile.nodes[offset(cell)].store(node.0, Relaxed);
        tile.steps[offset(cell)].store(step.map_or(0, |step| 1 + step as u8), Relaxed);
    }

    /// The nodes around `cell`, in the order of the directions.
    #[inline(always)]
    fn neighbours(&self, cell: Cell) -> [Node; 8] {
        match self.tile(cell) {
            Some(tile) if is_inner(cell.x) && is_inner(cell.y) => {
                const ROW: usize = SIDE as usize;
                const OFFSETS: [usize; 8] =
                    [ROW + 2, 2 * ROW + 2, 2 * ROW + 1, 2 * ROW, ROW, 0, 1, 2];
                let block = &tile.nodes[offset(cell) - ROW - 1..][..2 * ROW + 3];
                std::array::from_fn(|direction| load(&block[OFFSETS[direction]]))
            }
            _ => self.neighbours_across_tiles(cell),
        }
    }

    #[inline(never)]
    fn neighbours_across_tiles(&self, cell: Cell) -> [Node; 8] {
        Direction::ALL.map(|direction| self.node(cell.step(direction)))
    }
}

/// One tile that is the field's own, for work that stays inside it.
pub(crate) struct OwnTile<'a>(pub &'a Tile);

impl Nodes for OwnTile<'_> {
    #[inline(always)]
    fn tile(&self, _: Cell) -> Option<&Tile> {
        Some(self.0)
    }

    #[inline(always)]
    fn own_tile(&mut self, _: Cell) -> &Tile {
        self.0
    }
}

impl Tile {
    pub fn nodes(&self) -> [Node; AREA] {
        self.nodes.each_ref().map(load)
    }

    /// For each cell 0, or 1 plus the number of its step's direction.
    pub fn step_codes(&self) -> [u8; AREA] {
        self.steps.each_ref().map(|code| code.load(Relaxed))
    }

    #[cfg(feature = "serde")]
    pub fn fill(&self, nodes: impl Iterator<Item = Node>, codes: impl Iterator<Item = u8>) {
        self.nodes.iter().zip(nodes).for_each(|(place, node)| place.store(node.0, Relaxed));
        self.steps.iter().zip(codes).for_each(|(place, code)| place.store(code, Relaxed));
    }

    fn blank() -> Self {
        let nodes = [const { AtomicU64::new(Node::BLANK.0) }; AREA];
        Self { nodes, steps: [const { AtomicU8::new(0) }; AREA] }
    }
}

impl Clone for Tile {
    fn clone(&self) -> Self {
        let nodes = std::array::from_fn(|offset| self.nodes[offset].load(Relaxed).into());
        Self { nodes, steps: std::array::from_fn(|offset| self.steps[offset].load(Relaxed).into()) }
    }
}

impl TileRow {
    /// The tile of the cells in column `x`.
    #[inline]
    pub fn tile(&self, x: u16) -> Option<&Tile> {
        self.0.get(usize::from(x / SIDE))?.as_deref()
    }

    /// As [`Nodes::own_tile`]. What it adds is counted in `bytes`, as on a 64-bit platform.
    #[inline(always)]
    pub fn own_tile(&mut self, x: u16, bytes: &mut usize) -> &Tile {
        let tile = self.0.get(usize::from(x / SIDE)).and_then(Option::as_ref);
        if Arc::strong_count(&self.0) > 1 || tile.is_none_or(|tile| Arc::strong_count(tile) > 1) {
            self.add_or_copy((x / SIDE).into(), bytes);
        }
        // Whoever gave the tile up has finished reading it.
        fence(Acquire);
        self.tile(x).expect("the tile was just added")
    }

    /// Each tile, with the column of its first cells.
    pub fn iter(&self) -> impl Iterator<Item = (u16, &Tile)> {
        self.0.iter().zip(0..).filter_map(|(tile, index)| Some((index * SIDE, tile.as_deref()?)))
    }

    #[cold]
    fn add_or_copy(&mut self, index: usize, bytes: &mut usize) {
        if index >= self.0.len() {
            *bytes += (index + 1 - self.0.len()) * 8;
            self.0 = (0..=index).map(|index| self.0.get(index).cloned().flatten()).collect();
        }
        Arc::make_mut(Arc::make_mut(&mut self.0)[index].get_or_insert_with(|| {
            *bytes += size_of::<Tile>();
            Arc::new(Tile::blank())
        }));
    }
}

impl Deref for NodeMut<'_> {
    type Target = Node;

    #[inline(always)]
    fn deref(&self) -> &Node {
        &self.node
    }
}

impl DerefMut for NodeMut<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Node {
        &mut self.node
    }
}

impl Drop for NodeMut<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.place.store(self.node.0, Relaxed);
    }
}

/// Whether the coordinates on both sides of this one belong to the same tiles.
#[inline(always)]
pub(crate) fn is_inner(coordinate: u16) -> bool {
    (1..SIDE - 1).contains(&(coordinate % SIDE))
}

#[inline(always)]
fn load(place: &AtomicU64) -> Node {
    Node(place.load(Relaxed))
}

#[inline]
fn offset(cell: Cell) -> usize {
    usize::from(cell.y % SIDE * SIDE + cell.x % SIDE)
}
