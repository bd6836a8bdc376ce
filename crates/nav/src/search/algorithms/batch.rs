//! Expanding many cells of a weighted search at once.
//!
//! Whether a step improves a cell is a coin toss to the processor, and a wrong guess costs more than the
//! step. So each loop here keeps or drops an item without a branch.

use std::hint::{black_box, select_unpredictable};
use std::sync::Arc;

use super::nodes::{Node, Nodes};
use super::step_lists::list_steps;
use crate::geometry::{Cell, Direction};
use crate::map::{NavMap, TILE_AREA, TILE_SIDE, Tile, Tiling};

pub(super) const MOST_VISITS: usize = 128;
const MOST_STEPS: usize = MOST_VISITS * 8;

/// What one batch passes from loop to loop.
pub(super) struct Batch {
    pub visits: [Visit; MOST_VISITS],
    /// Each is the index of a visit above a direction.
    steps: [u16; MOST_STEPS + 8],
    pub improved: [Visit; MOST_STEPS],
}

/// A cell, and its node at the time. It is out of date if the node has changed since.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Visit {
    pub node: Node,
    /// As [`Cell::to_bits`] gives it.
    pub cell: u32,
    /// Of the node.
    pub index: u32,
}

/// The map's tiles in the order of a search's own, so that the index of a node finds its cell there too.
#[derive(Clone, Default)]
pub(super) struct Ground(Vec<Arc<Tile>>);

impl Batch {
    #[inline(always)]
    pub fn new() -> Self {
        let none = Visit::default();
        Self { visits: [none; _], steps: [0; _], improved: [none; _] }
    }

    /// Returns the number of steps that are worth taking, and whether a link leaves any of the cells.
    #[inline(never)]
    pub fn choose_steps(
        &mut self,
        visit_count: usize,
        nodes: &Nodes,
        ground: &Ground,
        map: &NavMap,
    ) -> (usize, bool) {
        let (nodes, tiles) = (&nodes.nodes[..], &ground.0[..]);
        let (mut count, mut links) = (0, 0);
        for (number, visit) in (0u16..).zip(&self.visits[..visit_count]) {
            let index = visit.index as usize;
            let steps = match visit.node.arrival() {
                Some(arrival) => {
                    let steps = tiles[index / TILE_AREA].steps[index % TILE_AREA][arrival as usize];
                    links |= steps.rotate_right(arrival as u32);
                    steps
                }
                None => {
                    links = u8::MAX;
                    all_steps(map, visit.cell)
                }
            };
            let steps = select_unpredictable(nodes[index] == visit.node, steps, 0);
            count += list_steps(&mut self.steps[count % MOST_STEPS..], number, steps);
        }
        (count, links >> 4 & 1 == 1)
    }

    /// Returns the number of steps that improved a cell.
    #[inline(never)]
    pub fn take_steps(
        &mut self,
        step_count: usize,
        nodes: &mut Nodes,
        ground: &mut Ground,
        map: &NavMap,
    ) -> usize {
        let mut count = 0;
        let (mut places, mut tiles) = (&mut nodes.nodes[..], &ground.0[..]);
        for &step in &self.steps[..step_count] {
            let from = &self.visits[usize::from(step) / 8 % MOST_VISITS];
            let direction = usize::from(step) % 8;
            let step = &STEPS[direction];
            let cell = from.cell.wrapping_add(step.cell);
            let mut index = from.index.wrapping_add(step.index) as usize;
            if !Tiling::share_tile(cell, from.cell) {
                index = cross_over(nodes, ground, map, Cell::from_bits(cell));
                (places, tiles) = (&mut nodes.nodes[..], &ground.0[..]);
            }
            let factor = tiles[index / TILE_AREA].costs[index % TILE_AREA];
            let node = from.node.then(direction, step.node, factor);
            let is_cheaper = node.is_cheaper_than(places[index]);
            places[index] = select_unpredictable(is_cheaper, node, places[index]);
            self.improved[count % MOST_STEPS] = Visit { node, cell, index: index as u32 };
            count += usize::from(is_cheaper);
        }
        count
    }
}

impl Ground {
    /// Catches up with the tiles of `nodes`.
    #[inline(always)]
    pub fn cover(&mut self, nodes: &Nodes, map: &NavMap) {
        if self.0.len() < nodes.corners.len() {
            self.extend(&nodes.corners[self.0.len()..], map);
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[cold]
    fn extend(&mut self, corners: &[Cell], map: &NavMap) {
        self.0.extend(corners.iter().map(|&corner| map.successors(corner).clone()));
        // Reading all of the newest into the cache at once is quicker than line by line.
        if let Some(Tile { steps, costs }) = self.0.last().map(Arc::as_ref) {
            let lines = steps.as_flattened().iter().step_by(64).chain(costs.iter().step_by(64));
            black_box(lines.fold(0, |sum, byte| sum | byte));
        }
    }
}

#[cold]
fn all_steps(map: &NavMap, cell: u32) -> u8 {
    map.grid().legal_steps(Cell::from_bits(cell)).0
}

/// The index of a cell's node, in a tile that may be new.
#[cold]
#[inline(never)]
fn cross_over(nodes: &mut Nodes, ground: &mut Ground, map: &NavMap, cell: Cell) -> usize {
    let index = nodes.index(cell);
    ground.cover(nodes, map);
    index
}

/// What a step adds to a [`Visit`], within a tile and on plain ground.
static STEPS: [Visit; 8] = {
    let mut steps = [Visit { node: Node(0), cell: 0, index: 0 }; 8];
    let mut number = 0;
    while number < 8 {
        let direction = Direction::ALL[number];
        let (dx, dy) = direction.offset();
        steps[number] = Visit {
            node: Node((direction.cost() as u64) << 4),
            cell: (dy as i32 * 0x1_0000 + dx as i32) as u32,
            index: (dy as i32 * TILE_SIDE as i32 + dx as i32) as u32,
        };
        number += 1;
    }
    steps
};
