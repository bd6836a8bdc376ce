//! Finding sites by position, in an index that follows each change in logarithmic time.
//!
//! Each group of sites is a binary trie over the Morton code of the cell and then the site's number.
//! Its shape depends on its sites alone, so one that is rebuilt after a load gives the same answers
//! in the same order.

use hashbrown::HashMap;

use super::site::{Site, SiteKind};
use crate::prelude::*;

#[derive(Clone, Debug, Default)]
pub(super) struct SiteIndex {
    roots: HashMap<Group, u32>,
    nodes: Vec<Node>,
    unused: Vec<u32>,
}

/// The sites that one search is among.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Group {
    All,
    Kind(SiteKind),
    KindIn(SiteKind, SiteId),
}

/// The sites of a group within a circle.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) group: Group,
    pub(super) centre: Cell,
    pub(super) radius: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The keys below differ from this in their `low_bits` at most.
    key: u64,
    low_bits: u32,
    /// The corners of the rectangle around the sites below.
    min: Cell,
    max: Cell,
    below: Below,
}

#[derive(Clone, Copy, Debug)]
enum Below {
    Site(SiteId),
    Children([u32; 2]),
}

impl SiteIndex {
    pub(super) fn of<'a>(sites: impl Iterator<Item = (SiteId, &'a Site)>) -> Self {
        let mut index = Self::default();
        sites.for_each(|(id, site)| index.insert(id, site));
        index
    }

    /// The site must not be in the index.
    pub(super) fn insert(&mut self, id: SiteId, site: &Site) {
        let (key, cell) = (key_of(id, site.cell), site.cell);
        for group in groups_of(site) {
            let leaf =
                self.store(Node { key, low_bits: 0, min: cell, max: cell, below: Below::Site(id) });
            let root = self.roots.get(&group).copied();
            let root = root.map_or(leaf, |root| self.attach(root, leaf));
            self.roots.insert(group, root);
        }
    }

    /// Does nothing if the site is not in the index.
    pub(super) fn remove(&mut self, id: SiteId, site: &Site) {
        for group in groups_of(site) {
            let root = self.roots.remove(&group);
            let root = root.and_then(|root| self.detach(root, key_of(id, site.cell)));
            self.roots.extend(root.map(|root| (group, root)));
        }
    }

    /// Shows `visit` sites of the area, near ones early, each with its octile cost from the centre.
    /// It returns the cost from which on it wants no more.
    pub(super) fn search(&self, area: Area, mut visit: impl FnMut(u32, Cell, SiteId) -> u32) {
        if let Some(&root) = self.roots.get(&area.group) {
            self.descend(root, area, u32::MAX, &mut visit);
        }
    }

    /// Of the sites whose cell `suits`, the one at the least octile cost.
    pub(super) fn nearest(
        &self,
        area: Area,
        suits: impl Fn(Cell) -> bool,
    ) -> Option<(SiteId, Cell)> {
        let (mut best, mut limit) = (None, u32::MAX);
        self.search(area, |cost, cell, id| {
            if suits(cell) {
                (best, limit) = (Some((id, cell)), cost);
            }
            limit
        });
        best
    }

    fn descend(
        &self,
        at: u32,
        area: Area,
        limit: u32,
        visit: &mut impl FnMut(u32, Cell, SiteId) -> u32,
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
            Below::Site(id) => visit(cost, cell, id),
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
            Below::Site(_) if node.key != key => return Some(at),
            Below::Site(_) => None,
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

    fn parent_of(&self, children: [u32; 2], low_bits: u32) -> Node {
        let [one, other] = children.map(|child| self.nodes[child as usize]);
        Node {
            key: one.key,
            low_bits,
            min: Cell::new(one.min.x.min(other.min.x), one.min.y.min(other.min.y)),
            max: Cell::new(one.max.x.max(other.max.x), one.max.y.max(other.max.y)),
            below: Below::Children(children),
        }
    }

    fn store(&mut self, node: Node) -> u32 {
        let Some(at) = self.unused.pop() else {
            self.nodes.push(node);
            return self.nodes.len() as u32 - 1;
        };
        self.nodes[at as usize] = node;
        at
    }
}

pub(super) fn is_within(centre: Cell, cell: Cell, radius: u32) -> bool {
    let [dx, dy] = [centre.x.abs_diff(cell.x), centre.y.abs_diff(cell.y)].map(u64::from);
    dx * dx + dy * dy <= u64::from(radius).pow(2)
}

fn groups_of(site: &Site) -> impl Iterator<Item = Group> + use<> {
    let in_place = site.place.map(|place| Group::KindIn(site.kind, place));
    [Group::All, Group::Kind(site.kind)].into_iter().chain(in_place)
}

fn key_of(id: SiteId, cell: Cell) -> u64 {
    u64::from(cell.morton_code()) << 32 | u64::from(id.index)
}

/// The highest of the low bits tells a node's children apart.
fn side_of(key: u64, low_bits: u32) -> usize {
    (key >> (low_bits - 1) & 1) as usize
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::num::NonZeroU32;

    use super::*;

    #[test]
    fn an_edited_index_answers_as_a_scan_does_and_in_the_order_of_a_new_one() {
        let (random, mut index) = (&mut Random::new(1, []), SiteIndex::default());
        let mut sites = BTreeMap::new();
        for _ in 0..2000 {
            let id = SiteId { index: random.below(90), generation: NonZeroU32::MIN };
            let cell = Cell::new(random.below(12) as u16, random.below(300) as u16);
            if let Some(site) = sites.remove(&id) {
                index.remove(id, &site);
            } else {
                index.insert(id, sites.entry(id).or_insert(Site::new(SiteKind::SEAT, cell)));
            }
            let area = Area { group: Group::All, centre: cell, radius: random.below(40) };
            let listed = |index: &SiteIndex| {
                let mut ids = Vec::new();
                index.search(area, |_, _, id| {
                    ids.push(id);
                    u32::MAX
                });
                ids
            };
            let mut found = listed(&index);
            assert_eq!(found, listed(&SiteIndex::of(sites.iter().map(|(&id, site)| (id, site)))));
            found.sort_unstable();
            let near = sites.iter().filter(|(_, site)| is_within(cell, site.cell, area.radius));
            assert!(near.clone().map(|(&id, _)| id).eq(found));
            assert_eq!(
                index.nearest(area, |_| true).map(|(_, it)| it.octile_cost(cell)),
                near.map(|(_, site)| site.cell.octile_cost(cell)).min()
            );
        }
    }
}
