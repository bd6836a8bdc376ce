//! Finding sites by position: a trie for each group of them.

use hashbrown::HashMap;

use super::site::{Site, SiteKind};
pub(super) use crate::cell_tries::is_within;
use crate::cell_tries::{CellTries, Circle, Root};
use crate::prelude::*;

#[derive(Clone, Debug, Default)]
pub(super) struct SiteIndex {
    roots: HashMap<Group, Root>,
    tries: CellTries<SiteId>,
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

impl SiteIndex {
    pub(super) fn of<'a>(sites: impl Iterator<Item = (SiteId, &'a Site)>) -> Self {
        let mut index = Self::default();
        sites.for_each(|(id, site)| index.insert(id, site));
        index
    }

    /// The site must not be in the index.
    pub(super) fn insert(&mut self, id: SiteId, site: &Site) {
        for group in groups_of(site) {
            let root = self.tries.insert(self.roots.get(&group).copied(), site.cell, id.index, id);
            self.roots.insert(group, root);
        }
    }

    /// Does nothing if the site is not in the index.
    pub(super) fn remove(&mut self, id: SiteId, site: &Site) {
        for group in groups_of(site) {
            let root = self.roots.remove(&group);
            let root = root.and_then(|root| self.tries.remove(root, site.cell, id.index));
            self.roots.extend(root.map(|root| (group, root)));
        }
    }

    /// Shows `visit` sites of the area, near ones early, each with its octile cost from the centre.
    /// It returns the cost from which on it wants no more.
    pub(super) fn search(&self, area: Area, visit: impl FnMut(u32, Cell, SiteId) -> u32) {
        if let Some(&root) = self.roots.get(&area.group) {
            self.tries.search(root, Circle { centre: area.centre, radius: area.radius }, visit);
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
}

fn groups_of(site: &Site) -> impl Iterator<Item = Group> + use<> {
    let in_place = site.place.map(|place| Group::KindIn(site.kind, place));
    [Group::All, Group::Kind(site.kind)].into_iter().chain(in_place)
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
