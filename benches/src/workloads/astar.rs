//! A* of the `pathfinding` crate, set up for speed: four-byte nodes, integer costs, the octile
//! heuristic, and successors that are worked out beforehand and allocate nothing.

use pathfinding::directed::astar::astar;
use throng_nav::{Cell, DIAGONAL_COST, Grid, STRAIGHT_COST};

const MOVES: [(i16, i16); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// For each cell, a bit for each of the `MOVES` that it allows.
pub(super) struct Map {
    width: usize,
    moves: Vec<u8>,
}

/// A cell as one word, which is hashed in one step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node(u32);

impl Node {
    fn new(cell: Cell) -> Self {
        Self(u32::from(cell.y) << 16 | u32::from(cell.x))
    }

    fn cell(self) -> Cell {
        Cell::new(self.0 as u16, (self.0 >> 16) as u16)
    }
}

impl Map {
    pub(super) fn new(grid: &Grid) -> Self {
        let moves_from = |cell| {
            let is_open = |offset| grid.is_open(moved(cell, offset));
            let is_allowed = |(x, y)| is_open((x, y)) && is_open((x, 0)) && is_open((0, y));
            (0..8).filter(|&bit| is_allowed(MOVES[bit])).map(|bit| 1 << bit).sum::<u8>()
        };
        let cells =
            (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| Cell::new(x, y)));
        Self { width: grid.width().into(), moves: cells.map(moves_from).collect() }
    }

    /// 0 if there is no path, as in the scenarios.
    pub(super) fn length(&self, start: Cell, goal: Cell) -> f64 {
        self.search(start, goal).map_or(0.0, |(_, cost)| f64::from(cost) / f64::from(STRAIGHT_COST))
    }

    /// Every cell of a shortest path, both ends included.
    #[cfg(feature = "peers")]
    pub(super) fn path(&self, start: Cell, goal: Cell) -> Option<Vec<Cell>> {
        Some(self.search(start, goal)?.0.into_iter().map(Node::cell).collect())
    }

    fn search(&self, start: Cell, goal: Cell) -> Option<(Vec<Node>, u32)> {
        let successors = |node: &Node| {
            let cell = node.cell();
            let allowed = self.moves[usize::from(cell.y) * self.width + usize::from(cell.x)];
            (0..8).filter(move |bit| allowed >> bit & 1 == 1).map(move |bit| {
                let cost = if bit < 4 { STRAIGHT_COST } else { DIAGONAL_COST };
                (Node::new(moved(cell, MOVES[bit])), cost)
            })
        };
        let octile = |node: &Node| {
            let (x, y) = (node.cell().x.abs_diff(goal.x), node.cell().y.abs_diff(goal.y));
            u32::from(x.min(y)) * DIAGONAL_COST + u32::from(x.abs_diff(y)) * STRAIGHT_COST
        };
        astar(&Node::new(start), successors, octile, |&node| node == Node::new(goal))
    }
}

/// A step off the map wraps around to a cell that is not open.
fn moved(cell: Cell, (x, y): (i16, i16)) -> Cell {
    Cell::new(cell.x.wrapping_add_signed(x), cell.y.wrapping_add_signed(y))
}
