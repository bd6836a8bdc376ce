//! The nodes of one A* search, and the order in which they are expanded.
//!
//! Storage follows the size of the search, not of the map, so a short search stays within a
//! few cache lines. Queue entries are totally ordered, so neither capacity nor an earlier
//! search can affect the result.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::geometry::{Cell, Direction};

const INITIAL_SLOTS: usize = 64;
const SLOTS_PER_NODE: usize = 4;
const VACANT: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct Frontier {
    pub nodes: Vec<Node>,
    /// An open-addressed table from cell to node index. Its length is a power of two.
    slots: Vec<u32>,
    /// An improved node is queued again, and its older entry is skipped.
    queue: BinaryHeap<Reverse<Entry>>,
}

/// A cell, and the cheapest known way to it.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Node {
    pub cost: u64,
    pub cell: Cell,
    pub parent: u32,
    /// The direction of the last step. The exit of a link has none. Nor has the start, which is the
    /// first node and has no parent.
    pub arrival: Option<Direction>,
}

/// Estimated total cost, then estimated remaining cost, then node index, packed so that a
/// comparison has no branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u128);

impl Frontier {
    /// A frontier that holds `node_count` nodes without allocating. Writes nothing.
    pub fn with_capacity(node_count: usize) -> Self {
        let slot_count = (node_count * SLOTS_PER_NODE).next_power_of_two();
        Self {
            nodes: Vec::with_capacity(node_count),
            slots: Vec::with_capacity(slot_count.max(INITIAL_SLOTS)),
            queue: BinaryHeap::with_capacity(node_count * 2),
        }
    }

    /// The frontier that has these [nodes](Self::nodes), of which those [`queued`](Self::queued) wait.
    /// `None` unless they all lead back to `start`.
    #[cfg(feature = "serde")]
    pub fn of(
        start: Cell,
        nodes: Vec<Node>,
        queued: &[u32],
        estimate: impl Fn(Cell) -> u32,
    ) -> Option<Self> {
        let (first, others) = nodes.split_first()?;
        let cost_of = |index: u32| nodes.get(index as usize).map(|node| node.cost);
        let is_sound = (first.cell, first.cost, first.arrival) == (start, 0, None)
            && others.iter().all(|node| cost_of(node.parent).is_some_and(|cost| cost < node.cost))
            && queued.iter().all(|&index| cost_of(index).is_some());
        is_sound.then_some(())?;
        let entry = |&index: &u32| {
            let Node { cost, cell, .. } = nodes[index as usize];
            Reverse(Entry::new(cost, estimate(cell), index))
        };
        let queue = queued.iter().map(entry).collect();
        let slots = vec![VACANT; (nodes.len() * SLOTS_PER_NODE / 2).next_power_of_two()];
        let mut frontier = Self { nodes, slots, queue };
        frontier.double_slots();
        Some(frontier)
    }

    /// The indices of the nodes that wait to be expanded, ascending.
    pub fn queued(&self) -> Vec<u32> {
        let current = self.queue.iter().filter(|entry| entry.0.is_current(&self.nodes));
        let mut indices = Vec::from_iter(current.map(|entry| entry.0.index()));
        indices.sort_unstable();
        indices
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.queue.clear();
        self.slots.clear();
        self.slots.resize(INITIAL_SLOTS, VACANT);
    }

    pub fn node(&self, index: u32) -> Node {
        self.nodes[index as usize]
    }

    pub fn find(&self, cell: Cell) -> Option<Node> {
        self.nodes.get(self.slots[self.slot_of(cell)] as usize).copied()
    }

    /// Queues `node`, unless its cell has been reached as cheaply before.
    pub fn offer(&mut self, node: Node, remaining: u32) {
        let slot = self.slot_of(node.cell);
        let mut index = self.slots[slot];
        if index == VACANT {
            index = self.nodes.len() as u32;
            self.slots[slot] = index;
            self.nodes.push(node);
            if self.nodes.len() * SLOTS_PER_NODE > self.slots.len() {
                self.double_slots();
            }
        } else if node.cost < self.nodes[index as usize].cost {
            self.nodes[index as usize] = node;
        } else {
            return;
        }
        // Each node has one current entry at most, so this keeps to the reserved capacity.
        if self.queue.len() >= self.nodes.len() * 2 {
            self.queue.retain(|entry| entry.0.is_current(&self.nodes));
        }
        self.queue.push(Reverse(Entry::new(node.cost, remaining, index)));
    }

    /// Takes the most promising node off the queue, and returns its index.
    pub fn pop(&mut self) -> Option<u32> {
        loop {
            let Reverse(entry) = self.queue.pop()?;
            if entry.is_current(&self.nodes) {
                return Some(entry.index());
            }
        }
    }

    #[cfg(test)]
    pub fn capacities(&self) -> [usize; 3] {
        [self.nodes.capacity(), self.slots.capacity(), self.queue.capacity()]
    }

    /// The slot that holds `cell`, or the vacant one where it belongs.
    #[inline]
    fn slot_of(&self, cell: Cell) -> usize {
        let key = u64::from(cell.to_bits());
        let mut slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize;
        loop {
            slot &= self.slots.len() - 1;
            let index = self.slots[slot];
            if index == VACANT || self.nodes[index as usize].cell == cell {
                return slot;
            }
            slot += 1;
        }
    }

    #[cold]
    fn double_slots(&mut self) {
        let slot_count = self.slots.len() * 2;
        self.slots.clear();
        self.slots.resize(slot_count, VACANT);
        for (index, node) in self.nodes.iter().enumerate() {
            let slot = self.slot_of(node.cell);
            self.slots[slot] = index as u32;
        }
    }
}

impl Entry {
    fn new(cost: u64, remaining: u32, index: u32) -> Self {
        let total = cost + u64::from(remaining);
        Self(u128::from(total) << 64 | u128::from(remaining) << 32 | u128::from(index))
    }

    fn index(self) -> u32 {
        self.0 as u32
    }

    fn is_current(self, nodes: &[Node]) -> bool {
        let (total, remaining) = ((self.0 >> 64) as u64, (self.0 >> 32) as u32);
        nodes[self.index() as usize].cost + u64::from(remaining) == total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_that_keeps_improving_neither_grows_the_queue_nor_pops_twice() {
        let mut frontier = Frontier::with_capacity(2);
        let capacity = frontier.queue.capacity();
        let node = |x, cost| Node { cost, cell: Cell::new(x, 0), parent: 0, arrival: None };
        frontier.clear();
        frontier.offer(node(0, 50), 0);
        for cost in (1..100).rev() {
            frontier.offer(node(1, cost), 0);
        }
        assert_eq!(frontier.queue.capacity(), capacity);
        let popped = [frontier.pop(), frontier.pop(), frontier.pop()];
        assert_eq!(popped, [Some(1), Some(0), None]);
    }
}
