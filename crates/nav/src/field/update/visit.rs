//! The visit to a dirty cell, which is the one operation behind both growth and repair.
//!
//! If the cell's distance still holds, it offers that to its neighbours, as in Dijkstra's
//! algorithm. If not, it takes the best that a clean neighbour has, and its children are in
//! doubt in turn. A repair thus stops at cells that have another way of the same cost.

use crate::field::state::{Flag, Node, Nodes, OwnTile, Tiles, UNREACHED, is_inner, open_hops};
use crate::geometry::{Cell, DIAGONAL_COST, Direction, Directions, STRAIGHT_COST};
use crate::grid::Grid;
use crate::map::NavMap;

/// Whoever makes the visit.
pub(crate) trait Visitor {
    /// `cell` has a new distance, or its distance is in doubt.
    fn enqueue(&mut self, node: &mut Node, cell: Cell);
}

/// One who also makes the visits that repair.
pub(crate) trait Repairer: Visitor {
    /// `cell` has a greater distance than before, or none.
    fn note_loss(&mut self, node: &mut Node, cell: Cell);
}

/// Visits `cell`, unless its entry in `bucket` is out of date.
#[inline(always)]
pub(crate) fn visit(
    map: &NavMap,
    tiles: &mut Tiles,
    entry @ (_, cell): (u64, Cell),
    visitor: &mut impl Repairer,
) {
    if map.hops().touches(cell) || !spread(map.grid(), tiles, entry, visitor) {
        visit_in_full(map, tiles, entry, visitor);
    }
}

/// The usual visit, to a cell that has no link. Returns false, and does nothing, if it needs a repair.
#[inline(always)]
pub(crate) fn spread(
    grid: &Grid,
    tiles: &mut impl Nodes,
    entry @ (_, cell): (u64, Cell),
    visitor: &mut impl Visitor,
) -> bool {
    // Most visits stay inside one tile, which is then looked up only once.
    if is_inner(cell.x) && is_inner(cell.y) {
        spread_over(grid, &mut OwnTile(tiles.own_tile(cell)), entry, visitor)
    } else {
        spread_over(grid, tiles, entry, visitor)
    }
}

#[inline(always)]
fn spread_over(
    grid: &Grid,
    tiles: &mut impl Nodes,
    (bucket, cell): (u64, Cell),
    visitor: &mut impl Visitor,
) -> bool {
    let node = tiles.node(cell);
    if !node.is_due(bucket) {
        return true;
    }
    let (steps, around) = (grid.legal_steps(cell), tiles.neighbours(cell));
    let is_supported = is_supported_by_step(grid, cell, node, steps, &around);
    if is_supported {
        offer(grid, tiles, (cell, node), (steps, &around), visitor);
    }
    is_supported
}

#[inline(never)]
fn visit_in_full(
    map: &NavMap,
    tiles: &mut Tiles,
    (bucket, cell): (u64, Cell),
    visitor: &mut impl Repairer,
) {
    if !tiles.node(cell).is_due(bucket)
        || !is_supported(map, tiles, cell) && !reparent(map, tiles, cell, visitor)
    {
        return;
    }
    let (grid, node, around) = (map.grid(), tiles.node(cell), tiles.neighbours(cell));
    offer(grid, tiles, (cell, node), (grid.legal_steps(cell), &around), visitor);
    for hop in open_hops(map, map.hops().entering(cell)) {
        let distance = node.distance() + u64::from(hop.cost);
        if distance < tiles.node(hop.from).distance() {
            let mut start = tiles.node_mut(hop.from);
            start.set_via_link(distance);
            start.insert(Flag::Dirty);
            visitor.enqueue(&mut start, hop.from);
        }
    }
}

/// Makes the cell clean, and offers its distance to its neighbours.
#[inline(always)]
fn offer(
    grid: &Grid,
    tiles: &mut impl Nodes,
    (cell, mut node): (Cell, Node),
    (steps, around): (Directions, &[Node; 8]),
    visitor: &mut impl Visitor,
) {
    node.remove(Flag::Dirty);
    tiles.set(cell, node, node.step());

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
        let mut next = tiles.node_mut(cell);
        next.set(offers[usize::from(direction.is_diagonal())], direction.turned(4));
        next.insert(Flag::Dirty);
        visitor.enqueue(&mut next, cell);
    }
}

/// Whether the cell is a goal, or the way through its parent or a link costs no more than its distance.
pub(crate) fn is_supported(map: &NavMap, tiles: &Tiles, cell: Cell) -> bool {
    let (grid, node) = (map.grid(), tiles.node(cell));
    if node.has(Flag::ViaLink) {
        let mut hops = open_hops(map, map.hops().leaving(cell));
        return hops
            .any(|hop| tiles.node(hop.to).distance() + u64::from(hop.cost) <= node.distance());
    }
    is_supported_by_step(grid, cell, node, grid.legal_steps(cell), &tiles.neighbours(cell))
}

#[inline(always)]
fn is_supported_by_step(
    grid: &Grid,
    cell: Cell,
    node: Node,
    steps: Directions,
    around: &[Node; 8],
) -> bool {
    let parent = node.parent();
    let through = around[parent as usize].distance() + u64::from(grid.step_cost(cell, parent));
    steps.contains(parent) && through <= node.distance() && !node.has(Flag::ViaLink)
        || node.distance() == 0
}

/// Finds the cell another parent. Returns whether its distance has not grown.
fn reparent(map: &NavMap, tiles: &mut Tiles, cell: Cell, visitor: &mut impl Repairer) -> bool {
    let (grid, hops) = (map.grid(), map.hops());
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
    let is_via_link = |tiles: &Tiles, cell| tiles.node(cell).has(Flag::ViaLink);
    let by_link = open_hops(map, hops.leaving(cell))
        .filter(|hop| !tiles.node(hop.to).has(Flag::Dirty))
        .filter(|hop| !is_via_link(tiles, hop.to) || hops.between(hop.to, cell).is_none())
        .map(|hop| tiles.node(hop.to).distance() + u64::from(hop.cost))
        .min();
    {
        let mut node = tiles.node_mut(cell);
        let old_distance = node.distance();
        match by_link {
            Some(by_link) if by_link < distance => node.set_via_link(by_link),
            _ => node.set(distance, parent),
        }
        if node.distance() <= old_distance {
            return true;
        }
        if node.is_reached() {
            visitor.enqueue(&mut node, cell);
        } else {
            node.set_unreached();
        }
        visitor.note_loss(&mut node, cell);
    }
    let mut doubt = |tiles: &mut Tiles, child| {
        let mut node = tiles.node_mut(child);
        node.insert(Flag::Dirty);
        visitor.enqueue(&mut node, child);
    };
    Directions(children).for_each(|direction| doubt(tiles, cell.step(direction)));
    for hop in hops.entering(cell) {
        if is_via_link(tiles, hop.from) {
            doubt(tiles, hop.from);
        }
    }
    false
}
