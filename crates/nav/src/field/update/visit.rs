//! The visit to a dirty cell, which is the one operation behind both growth and repair.
//!
//! If the cell's distance still holds, it offers that to its neighbours, as in Dijkstra's
//! algorithm. If not, it takes the best that a clean neighbour has, and its children are in
//! doubt in turn. A repair thus stops at cells that have another way of the same cost.

use crate::field::state::{Flag, Node, Tiles, UNREACHED};
use crate::geometry::{Cell, DIAGONAL_COST, Direction, Directions, STRAIGHT_COST};
use crate::grid::Grid;

/// Whoever makes the visit.
pub(crate) trait Visitor {
    /// `cell` has a new distance, or its distance is in doubt.
    fn enqueue(&mut self, node: &mut Node, cell: Cell);

    /// `cell` has a greater distance than before, or none.
    fn note_loss(&mut self, node: &mut Node, cell: Cell);
}

/// Visits `cell`, unless its entry in `bucket` is out of date.
#[inline(always)]
pub(crate) fn visit(
    grid: &Grid,
    tiles: &mut Tiles,
    (bucket, cell): (u64, Cell),
    visitor: &mut impl Visitor,
) {
    let mut node = tiles.node(cell);
    if !node.is_due(bucket) {
        return;
    }
    let (steps, around) = (grid.legal_steps(cell), tiles.neighbours(cell));
    if !is_supported(grid, cell, node, steps, &around) {
        let Some(supported) = reparent(grid, tiles, cell, visitor) else { return };
        node = supported;
    }
    node.remove(Flag::Dirty);
    tiles.set(cell, node, (node.distance() != 0).then(|| node.parent()));

    let cost = u64::from(grid.cost(cell).get());
    let offers =
        [STRAIGHT_COST, DIAGONAL_COST].map(|step| node.distance() + cost * u64::from(step));
    // All eight are compared first, without a branch to mispredict.
    let mut improved = 0;
    for (number, next) in around.iter().enumerate() {
        improved |= u8::from(offers[number % 2] < next.distance()) << number;
    }
    for direction in Directions(improved & steps.0) {
        let cell = cell.step(direction);
        let next = tiles.node_mut(cell);
        next.set(offers[usize::from(direction.is_diagonal())], direction.turned(4));
        next.insert(Flag::Dirty);
        visitor.enqueue(next, cell);
    }
}

/// Whether the cell is a goal, or the way through its parent costs no more than its distance.
#[inline(always)]
pub(crate) fn is_supported(
    grid: &Grid,
    cell: Cell,
    node: Node,
    steps: Directions,
    around: &[Node; 8],
) -> bool {
    let parent = node.parent();
    let through = around[parent as usize].distance() + u64::from(grid.step_cost(cell, parent));
    steps.contains(parent) && through <= node.distance() || node.distance() == 0
}

/// Finds the cell another parent. Returns its node if the distance has not grown.
#[inline(never)]
fn reparent(
    grid: &Grid,
    tiles: &mut Tiles,
    cell: Cell,
    visitor: &mut impl Visitor,
) -> Option<Node> {
    let around = tiles.neighbours(cell);
    let (mut distance, mut parent, mut children) = (UNREACHED, Direction::East, 0);
    for direction in grid.legal_steps(cell) {
        let next = around[direction as usize];
        let is_child =
            next.is_reached() & (next.distance() != 0) & (next.parent() == direction.turned(4));
        children |= u8::from(is_child) << direction as u8;
        let through = next.distance() + u64::from(grid.step_cost(cell, direction));
        // A dirty neighbour is passed over, as it will make its own offer.
        if (through < distance) & !next.has(Flag::Dirty) & !is_child {
            (distance, parent) = (through, direction);
        }
    }
    let node = tiles.node_mut(cell);
    let has_grown = distance > node.distance();
    node.set(distance, parent);
    if !has_grown {
        return Some(*node);
    }
    if node.is_reached() {
        visitor.enqueue(node, cell);
    } else {
        node.set_unreached();
    }
    visitor.note_loss(node, cell);
    for child in Directions(children).map(|direction| cell.step(direction)) {
        let next = tiles.node_mut(child);
        next.insert(Flag::Dirty);
        visitor.enqueue(next, child);
    }
    None
}
