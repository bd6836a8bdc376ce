//! Which regions lead to which, by way of links.
//!
//! Regions that hops join in both directions form a group. What one-way hops add is worked out for
//! a group when it is first asked about.

use std::sync::OnceLock;

use super::regions::{RegionId, join, root};

#[derive(Clone)]
pub(super) struct Reach {
    /// The regions that have an end of a hop, sorted.
    regions: Vec<RegionId>,
    /// For each of them, the index of the first of its group.
    groups: Vec<u32>,
    /// Pairs of groups, sorted: from and to, and the same reversed.
    forwards: Vec<(u32, u32)>,
    backwards: Vec<(u32, u32)>,
    /// For each group, those that it leads to, sorted.
    onward: Vec<OnceLock<Vec<u32>>>,
}

impl Reach {
    /// Takes the regions at the start and the end of each hop that is open.
    pub fn new(hops: impl Iterator<Item = [RegionId; 2]>) -> Self {
        let hops = sorted(hops.filter(|[from, to]| from != to).map(|ends| ends.map(|it| it.0)));
        let regions = sorted(hops.iter().flatten().copied());
        let index = |region| regions.partition_point(|&other| other < region) as u32;
        let mut parents = Vec::from_iter(0..regions.len() as u32);
        for &[from, to] in hops.iter().filter(|it| hops.binary_search(&[it[1], it[0]]).is_ok()) {
            join(&mut parents, index(from), index(to));
        }
        let groups = Vec::from_iter((0..regions.len() as u32).map(|it| root(&mut parents, it)));
        let group = |region| groups[index(region) as usize];
        let pairs = hops.iter().map(|&[from, to]| (group(from), group(to)));
        let forwards = sorted(pairs.filter(|(from, to)| from != to));
        Self {
            backwards: sorted(forwards.iter().map(|&(from, to)| (to, from))),
            onward: vec![OnceLock::new(); regions.len()],
            regions: regions.into_iter().map(RegionId).collect(),
            groups,
            forwards,
        }
    }

    /// The regions must differ.
    pub fn leads(&self, from: RegionId, to: RegionId) -> bool {
        let (Some(from), Some(to)) = (self.group(from), self.group(to)) else { return false };
        from == to || self.onward(from).binary_search(&to).is_ok()
    }

    /// The other regions that `from` leads to.
    pub fn after(&self, from: RegionId) -> impl Iterator<Item = RegionId> {
        let groups = self.group(from).map(|group| self.onward(group));
        groups.into_iter().flat_map(|groups| self.members(groups)).filter(move |&it| it != from)
    }

    /// The regions with hops that are among `ends`, or lead to one of them.
    pub fn before(&self, ends: impl Iterator<Item = RegionId>) -> Vec<RegionId> {
        let ends = ends.filter_map(|region| self.group(region));
        self.members(&self.closure(&self.backwards, ends)).collect()
    }

    fn group(&self, region: RegionId) -> Option<u32> {
        let index = self.regions.binary_search_by_key(&region.0, |it| it.0).ok()?;
        Some(self.groups[index])
    }

    fn members(&self, groups: &[u32]) -> impl Iterator<Item = RegionId> {
        let all = self.regions.iter().zip(&self.groups);
        all.filter(|(_, group)| groups.binary_search(group).is_ok()).map(|(&region, _)| region)
    }

    fn onward(&self, group: u32) -> &[u32] {
        self.onward[group as usize].get_or_init(|| self.closure(&self.forwards, [group]))
    }

    /// The groups that `edges` lead to from `starts`, those included, sorted.
    fn closure(&self, edges: &[(u32, u32)], starts: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut is_seen = vec![false; self.groups.len()];
        let mut is_new = |group: &u32| !std::mem::replace(&mut is_seen[*group as usize], true);
        let mut found = Vec::from_iter(starts.into_iter().filter(&mut is_new));
        let mut next = 0;
        while let Some(&group) = found.get(next) {
            let from_here = edges[edges.partition_point(|edge| edge.0 < group)..].iter();
            let ends = from_here.take_while(|edge| edge.0 == group).map(|edge| edge.1);
            found.extend(ends.filter(&mut is_new));
            next += 1;
        }
        found.sort_unstable();
        found
    }
}

/// Without repeats.
fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}
