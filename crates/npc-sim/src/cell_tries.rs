//! Finding things by position, in tries that follow each change in logarithmic time.
//!
//! Each is a binary trie over the Morton code of a cell, and then a number that tells the things on
//! one cell apart. Its shape depends on its contents alone, so one that is rebuilt after a load gives
//! the same answers in the same order.

use throng_nav::Cell;

/// The nodes of any number of tries. The caller keeps their roots.
#[derive(Clone, Debug)]
pub(crate) struct CellTries<T> {
    nodes: Vec<Node<T>>,
    unused: Vec<u32>,
}

/// Names a trie that is not empty, until that changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Root(u32);

#[derive(Clone, Copy)]
pub(crate) struct Circle {
    pub(crate) centre: Cell,
    pub(crate) radius: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node<T> {
    /// The keys below differ from this in their `low_bits` at most.
    key: u64,
    low_bits: u32,
    /// The corners of the rectangle around the leaves below.
    min: Cell,
    max: Cell,
    below: Below<T>,
}

#[derive(Clone, Copy, Debug)]
enum Below<T> {
    Leaf(T),
    Children([u32; 2]),
}

impl<T> Default for CellTries<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), unused: Vec::new() }
    }
}

impl<T: Copy> CellTries<T> {
    /// The trie must not have this number on this cell.
    pub(crate) fn insert(&mut self, root: Option<Root>, cell: Cell, number: u32, value: T) -> Root {
        let (key, below) = (key_of(cell, number), Below::Leaf(value));
        let leaf = self.store(Node { key, low_bits: 0, min: cell, max: cell, below });
        Root(root.map_or(leaf, |root| self.attach(root.0, leaf)))
    }

    /// Returns what is left. Does nothing if the trie lacks this number on this cell.
    pub(crate) fn remove(&mut self, root: Root, cell: Cell, number: u32) -> Option<Root> {
        self.detach(root.0, key_of(cell, number)).map(Root)
    }

    /// Shows `visit` values within the circle, near ones early, each with its octile cost from the
    /// centre. It returns the cost from which on it wants no more.
    pub(crate) fn search(
        &self,
        root: Root,
        area: Circle,
        mut visit: impl FnMut(u32, Cell, T) -> u32,
    ) {
        self.descend(root.0, area, u32::MAX, &mut visit);
    }

    fn descend(
        &self,
        at: u32,
        area: Circle,
        limit: u32,
        visit: &mut impl FnMut(u32, Cell, T) -> u32,
    ) -> u32 {
        let nearest_cell = |at: u32| {
            let (Node { min, max, .. }, Cell { x, y }) = (self.nodes[at as usize], area.centre);
            Cell::new(x.clamp(min.x, max.x), y.clamp(min.y, max.y))
        };
        let cell = nearest_cell(at);
        let cost = cell.octile_cost(area.centre);
        if cost >= limit || !is_within(area.centre, cell, area.radius) {
            return limit;
        }
        match self.nodes[at as usize].below {
            Below::Leaf(value) => visit(cost, cell, value),
            Below::Children(mut children) => {
                let [first, second] = children.map(|it| nearest_cell(it).octile_cost(area.centre));
                if second < first {
                    children.reverse();
                }
                children.into_iter().fold(limit, |limit, it| self.descend(it, area, limit, visit))
            }
        }
    }

    /// Returns the node that takes the place of `at`.
    fn attach(&mut self, at: u32, leaf: u32) -> u32 {
        let (node, key) = (self.nodes[at as usize], self.nodes[leaf as usize].key);
        let low_bits = u64::BITS - (node.key ^ key).leading_zeros();
        match node.below {
            Below::Children(mut children) if low_bits <= node.low_bits => {
                let child = &mut children[side_of(key, node.low_bits)];
                *child = self.attach(*child, leaf);
                self.nodes[at as usize] = self.parent_of(children, node.low_bits);
                at
            }
            _ => {
                let mut children = [at; 2];
                children[side_of(key, low_bits)] = leaf;
                self.store(self.parent_of(children, low_bits))
            }
        }
    }

    /// Returns the node that takes the place of `at`, if any is left.
    fn detach(&mut self, at: u32, key: u64) -> Option<u32> {
        let node = self.nodes[at as usize];
        let replacement = match node.below {
            Below::Leaf(_) if node.key != key => return Some(at),
            Below::Leaf(_) => None,
            Below::Children(mut children) => {
                let side = side_of(key, node.low_bits);
                if let Some(child) = self.detach(children[side], key) {
                    children[side] = child;
                    self.nodes[at as usize] = self.parent_of(children, node.low_bits);
                    return Some(at);
                }
                Some(children[1 - side])
            }
        };
        self.unused.push(at);
        replacement
    }

    fn parent_of(&self, children: [u32; 2], low_bits: u32) -> Node<T> {
        let [one, other] = children.map(|child| self.nodes[child as usize]);
        Node {
            key: one.key,
            low_bits,
            min: Cell::new(one.min.x.min(other.min.x), one.min.y.min(other.min.y)),
            max: Cell::new(one.max.x.max(other.max.x), one.max.y.max(other.max.y)),
            below: Below::Children(children),
        }
    }

    fn store(&mut self, node: Node<T>) -> u32 {
        let Some(at) = self.unused.pop() else {
            self.nodes.push(node);
            return self.nodes.len() as u32 - 1;
        };
        self.nodes[at as usize] = node;
        at
    }
}

pub(crate) fn is_within(centre: Cell, cell: Cell, radius: u32) -> bool {
    let [dx, dy] = [centre.x.abs_diff(cell.x), centre.y.abs_diff(cell.y)].map(u64::from);
    dx * dx + dy * dy <= u64::from(radius).pow(2)
}

fn key_of(cell: Cell, number: u32) -> u64 {
    u64::from(cell.morton_code()) << 32 | u64::from(number)
}

/// The highest of the low bits tells a node's children apart.
fn side_of(key: u64, low_bits: u32) -> usize {
    (key >> (low_bits - 1) & 1) as usize
}
