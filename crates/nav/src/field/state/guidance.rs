//! What a field tells an agent.

use super::goals::Goals;
use super::node::{Flag, Node};
use super::tile::Nodes;
use super::tiles::Tiles;
use crate::building::Hop;
use crate::geometry::{Cell, Direction};
use crate::map::NavMap;

/// What a [`FlowField`](crate::FlowField) tells an agent to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guidance {
    /// The walk ends here: the cell is an open goal, or the way goes on over the link that
    /// [`FlowField::hop_from`](crate::FlowField::hop_from) names.
    Arrived,
    /// A step that is legal now. It is on a cheapest way to a goal once the field is settled.
    Step(Direction),
    /// A goal can be reached, but the way has yet to be [requested](crate::FlowField::request).
    Pending,
    /// The cell is blocked, or no way leads from it to an open goal.
    Unreachable,
}

#[inline]
pub(crate) fn guide(goals: &Goals, tiles: &Tiles, map: &NavMap, cell: Cell) -> Guidance {
    let step = tiles.step(cell);
    if !goals.are_reachable(map, cell) {
        return Guidance::Unreachable;
    }
    match step {
        Some(step) if map.grid().legal_steps(cell).contains(step) => Guidance::Step(step),
        None if goals.contains(cell) || hop_from(tiles, map, cell).is_some() => Guidance::Arrived,
        _ => Guidance::Pending,
    }
}

/// The hop by which the way from `cell` goes on, unless that is in doubt.
pub(crate) fn hop_from(tiles: &Tiles, map: &NavMap, cell: Cell) -> Option<Hop> {
    let hops = map.hops().leaving(cell);
    let is_via_link = |node: Node| node.has(Flag::ViaLink) && !node.has(Flag::Dirty);
    if hops.is_empty() || !is_via_link(tiles.node(cell)) {
        return None;
    }
    let reached = open_hops(map, hops).filter(|hop| tiles.node(hop.to).is_reached());
    reached.min_by_key(|hop| tiles.node(hop.to).distance() + u64::from(hop.cost))
}

/// Those of `hops` that can be taken.
pub(crate) fn open_hops(map: &NavMap, hops: &[Hop]) -> impl Iterator<Item = Hop> {
    hops.iter().copied().filter(|hop| map.grid().is_open(hop.from) && map.grid().is_open(hop.to))
}
