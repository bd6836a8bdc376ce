//! The search for the cheapest way in which agents can shuffle along, to clear a cell for a walker.

use smallvec::SmallVec;

use crate::prelude::*;

/// The most steps in a shuffle.
pub(super) const REACH: u16 = 6;

/// What one step of a shuffle comes to.
pub(super) enum Link {
    /// Whoever is on the next cell has to move too.
    Onward(i32),
    /// It ends the shuffle.
    Last(i32),
}

/// Steps from one cell to the next, and what they cost those who take them.
pub(super) struct Shuffle {
    pub(super) steps: SmallVec<[Direction; 8]>,
    pub(super) cost: i32,
}

#[derive(Clone, Copy)]
struct Node {
    cell: Cell,
    step: Direction,
    parent: u16,
    depth: u16,
    cost: i32,
    is_open: bool,
}

/// The cheapest shuffle that costs less than `limit`, from the cell that the step `entry` leads to.
/// `link` is given a cell, the step into it, and a step on from it.
pub(super) fn find_shuffle(
    (start, entry): (Cell, Direction),
    mut limit: i32,
    link: impl Fn(Cell, Direction, Direction) -> Option<Link>,
) -> Option<Shuffle> {
    let root = Node { cell: start, step: entry, parent: 0, depth: 0, cost: 0, is_open: true };
    let (mut nodes, mut best) = (SmallVec::<[Node; 32]>::from_slice(&[root]), None);
    while let Some(parent) =
        (0..nodes.len()).filter(|&it| nodes[it].is_open).min_by_key(|&it| nodes[it].cost)
        && nodes[parent].cost < limit
    {
        nodes[parent].is_open = false;
        let from = nodes[parent];
        for step in Direction::ALL {
            let cell = from.cell.step(step);
            let node = |cost| Node {
                cell,
                step,
                parent: parent as u16,
                depth: from.depth + 1,
                cost: from.cost + cost,
                is_open: true,
            };
            match link(from.cell, from.step, step) {
                Some(Link::Last(cost)) if from.cost + cost < limit => {
                    (limit, best) = (from.cost + cost, Some(node(cost)))
                }
                Some(Link::Onward(cost)) if from.cost + cost < limit && from.depth + 1 < REACH => {
                    match nodes.iter_mut().find(|it| it.cell == cell) {
                        Some(known) if known.is_open && from.cost + cost < known.cost => {
                            *known = node(cost)
                        }
                        Some(_) => {}
                        None => nodes.push(node(cost)),
                    }
                }
                _ => {}
            }
        }
    }
    let back = |it: &Node| Some(nodes[usize::from(it.parent)]).filter(|it| it.depth > 0);
    let mut steps: SmallVec<_> =
        std::iter::successors(Some(best?), back).map(|it| it.step).collect();
    steps.reverse();
    Some(Shuffle { steps, cost: limit })
}
