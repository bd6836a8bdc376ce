//! A* of the `pathfinding` crate, set up for speed: four-byte nodes, integer costs, the octile
//! heuristic, and successors that are worked out beforehand and allocate nothing.

use pathfinding::directed::astar::astar;
use throng_nav::{Cell, DIAGONAL_COST, Grid, Hops, NavMap, STRAIGHT_COST};

use super::ground::cells;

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
        Self { width: grid.width().into(), moves: cells(grid).map(moves_from).collect() }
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
        let estimate = |node: &Node| octile(node.cell(), goal);
        astar(
            &Node::new(start),
            |&node| self.steps(node),
            estimate,
            |&node| node == Node::new(goal),
        )
    }

    #[inline(always)]
    fn steps(&self, node: Node) -> impl Iterator<Item = (Node, u32)> + use<> {
        let allowed = self.moves[self.index(node)];
        (0..8).filter(move |bit| allowed >> bit & 1 == 1).map(move |bit| {
            let cost = if bit < 4 { STRAIGHT_COST } else { DIAGONAL_COST };
            (Node::new(moved(node.cell(), MOVES[bit])), cost)
        })
    }

    #[inline(always)]
    fn index(&self, node: Node) -> usize {
        usize::from(node.cell().y) * self.width + usize::from(node.cell().x)
    }
}

/// The same with costs. If it has links, they are lifts between square floors that lie side by side.
pub(super) struct WeightedMap {
    map: Map,
    costs: Vec<u8>,
    hops: Hops,
    height: u16,
}

impl WeightedMap {
    pub(super) fn new(map: &NavMap) -> Self {
        let grid = map.grid();
        let costs = cells(grid).map(|cell| grid.cost(cell).get()).collect();
        Self { map: Map::new(grid), costs, hops: map.hops().clone(), height: grid.height() }
    }

    pub(super) fn cost(&self, start: Cell, goal: Cell) -> Option<u32> {
        let steps = |&node: &Node| {
            let factor = |next| u32::from(self.costs[self.map.index(next)]);
            self.map.steps(node).map(move |(next, cost)| (next, cost * factor(next)))
        };
        let is_goal = |&node: &Node| node == Node::new(goal);
        if self.hops.is_empty() {
            return Some(astar(&Node::new(start), steps, |it| octile(it.cell(), goal), is_goal)?.1);
        }
        let moves = |node: &Node| {
            let hops = self.hops.leaving(node.cell()).iter();
            steps(node).chain(hops.map(|hop| (Node::new(hop.to), hop.cost)))
        };
        let on_floor = |Cell { x, y }| Cell::new(x % self.height, y);
        Some(
            astar(
                &Node::new(start),
                moves,
                |it| octile(on_floor(it.cell()), on_floor(goal)),
                is_goal,
            )?
            .1,
        )
    }
}

#[inline(always)]
fn octile(from: Cell, to: Cell) -> u32 {
    let (x, y) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    u32::from(x.min(y)) * DIAGONAL_COST + u32::from(x.abs_diff(y)) * STRAIGHT_COST
}

/// A step off the map wraps around to a cell that is not open.
fn moved(cell: Cell, (x, y): (i16, i16)) -> Cell {
    Cell::new(cell.x.wrapping_add_signed(x), cell.y.wrapping_add_signed(y))
}
