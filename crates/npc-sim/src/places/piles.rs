//! Numbered things on cells, in groups. A search sees each cell once, however many lie on it.

use std::collections::{BTreeMap, BTreeSet};

use crate::cell_tries::{CellTries, Circle, Root};
use crate::prelude::*;

#[derive(Clone, Debug)]
pub(crate) struct Piles<K> {
    things: BTreeSet<(K, Cell, u64)>,
    roots: BTreeMap<K, Root>,
    cells: CellTries<()>,
}

impl<K> Default for Piles<K> {
    fn default() -> Self {
        Self { things: BTreeSet::new(), roots: BTreeMap::new(), cells: CellTries::default() }
    }
}

impl<K: Copy + Ord> Piles<K> {
    pub(crate) fn len(&self) -> usize {
        self.things.len()
    }

    /// A thing has come or gone.
    pub(crate) fn note(&mut self, has_come: bool, group: K, cell: Cell, thing: u64) {
        if has_come { self.insert(group, cell, thing) } else { self.remove(group, cell, thing) }
    }

    pub(super) fn insert(&mut self, group: K, cell: Cell, thing: u64) {
        if self.on(group, cell).next().is_none() {
            let root = self.cells.insert(self.roots.get(&group).copied(), cell, 0, ());
            self.roots.insert(group, root);
        }
        self.things.insert((group, cell, thing));
    }

    fn remove(&mut self, group: K, cell: Cell, thing: u64) {
        if self.things.remove(&(group, cell, thing)) && self.on(group, cell).next().is_none() {
            let root = self.roots.remove(&group).and_then(|root| self.cells.remove(root, cell, 0));
            self.roots.extend(root.map(|root| (group, root)));
        }
    }

    /// The lowest number first.
    pub(crate) fn on(&self, group: K, cell: Cell) -> impl Iterator<Item = u64> {
        self.things.range((group, cell, 0)..=(group, cell, u64::MAX)).map(|it| it.2)
    }

    /// The groups that are not empty, in order.
    pub(crate) fn groups(&self) -> impl Iterator<Item = K> {
        self.roots.keys().copied()
    }

    /// The same, from `first` on.
    pub(crate) fn groups_from(&self, first: K) -> impl Iterator<Item = K> {
        self.roots.range(first..).map(|(&group, _)| group)
    }

    /// As [`CellTries::search`].
    pub(crate) fn search(&self, group: K, area: Circle, mut visit: impl FnMut(u32, Cell) -> u32) {
        if let Some(&root) = self.roots.get(&group) {
            self.cells.search(root, area, |cost, cell, ()| visit(cost, cell));
        }
    }
}
