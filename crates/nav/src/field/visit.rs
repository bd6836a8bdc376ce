//! The visit to a dirty cell, which is the one operation behind both growth and repair.
//!
//! If the cell's distance still holds, it offers that to its neighbours, as in Dijkstra's
//! algorithm. If not, it takes the best that a clean neighbour has, and its children are in
//! doubt in turn. A repair thus stops at cells that have another way of the same cost.

use super::node::{Flag, Node, UNREACHED};
use super::tiles::Tiles;
use crate::steps::Directions;
use crate::{Cell, Direction, Grid};

/// Whoever makes the visit.
pub(super) trait Visitor {
    /// `cell` has a new distance, or its distance is in doubt.
    fn enqueue(&mut self, node: &mut Node, cell: Cell);

    /// `cell` has a greater distance than before, or none.
    fn note_loss(&mut self, node: &mut Node, cell: Cell);
}

/// Visits `cell`, unless its entry in `bucket` is out of date.
#[inline(always)]
pub(super) fn visit(
    grid: &Grid,
    tiles: &mut Tiles,
    (bucket, cell): (u64, Cell),
    visitor: &mut impl Visitor,
) {
    let mut node = tiles.node(cell);
    if !node.is_due(bucket) {
        return;
    }
    let steps = grid.legal_steps(cell);
    if !is_supported(grid, tiles, cell, node, steps) {
        let Some(supported) = reconsider(grid, tiles, cell, steps, visitor) else { return };
        node = supported;
    }
    node.lower(Flag::Dirty);
    tiles.set(cell, node, (node.distance() != 0).then(|| node.parent()));
    let cost = u64::from(grid.cost(cell).get());
    tiles.for_each_neighbour(
        cell,
        steps,
        #[inline(always)]
        |direction, next| {
            let distance = node.distance() + cost * u64::from(direction.cost());
            if distance < next.distance() {
                next.set(distance, direction.turned(4));
                next.raise(Flag::Dirty);
                visitor.enqueue(next, cell.step(direction));
            }
        },
    );
}

/// Whether the cell is a goal, or the way through its parent costs no more than its distance.
#[inline(always)]
pub(super) fn is_supported(
    grid: &Grid,
    tiles: &Tiles,
    cell: Cell,
    node: Node,
    steps: Directions,
) -> bool {
    let parent = node.parent();
    let through =
        tiles.node(cell.step(parent)).distance() + u64::from(grid.step_cost(cell, parent));
    steps.contains(parent) && through <= node.distance() || node.distance() == 0
}

/// Finds the cell another parent. Returns its node if the distance has not grown.
fn reconsider(
    grid: &Grid,
    tiles: &mut Tiles,
    cell: Cell,
    steps: Directions,
    visitor: &mut impl Visitor,
) -> Option<Node> {
    let is_child = |direction: Direction, next: Node| {
        next.is_reached() && next.distance() != 0 && next.parent() == direction.turned(4)
    };
    // A dirty neighbour is passed over, as it will make its own offer.
    let (mut distance, mut parent) = (UNREACHED, Direction::East);
    tiles.for_each_neighbour(cell, steps, |direction, next| {
        let through = next.distance() + u64::from(grid.step_cost(cell, direction));
        if through < distance && !next.has(Flag::Dirty) && !is_child(direction, *next) {
            (distance, parent) = (through, direction);
        }
    });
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
    tiles.for_each_neighbour(cell, steps, |direction, next| {
        if is_child(direction, *next) {
            next.raise(Flag::Dirty);
            visitor.enqueue(next, cell.step(direction));
        }
    });
    None
}
