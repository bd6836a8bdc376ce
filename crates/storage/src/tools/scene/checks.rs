//! What both readers check, so that a merge can neither fail halfway nor fill the memory.

use hashbrown::HashSet;

use crate::tools::save::footprint::default_budget;
use crate::tools::template::{Member, Pair};
use crate::types::info::ComponentInfo;
use crate::types::relation::RelationInfo;
use crate::{LoadError, Schema};

/// The memory that a file's values may take. A few bytes can stand for a large default.
pub(super) struct Budget {
    limit: u64,
    spent: u64,
}

impl Budget {
    /// For a file of this length.
    pub(super) fn new(schema: &Schema, length: usize) -> Self {
        Self { limit: schema.memory_limit.unwrap_or(default_budget(length as u64)), spent: 0 }
    }

    pub(super) fn spend(&mut self, info: &ComponentInfo) -> Result<(), LoadError> {
        self.spent = self.spent.saturating_add(info.layout.size() as u64);
        if self.spent > self.limit { Err(LoadError::TooLarge(self.limit)) } else { Ok(()) }
    }
}

/// A member that is its own ancestor.
pub(super) fn cycle_of_parents<V>(members: &[Member<V>]) -> Option<usize> {
    let edges = members.iter().enumerate().filter_map(|(child, it)| Some((child, it.parent?)));
    let edges: Vec<_> = edges.collect();
    edge_on_a_cycle(members.len(), &edges).map(|edge| edges[edge].0)
}

/// The position of a pair that breaks a rule of its relation, and what it does wrong.
pub(super) fn faulty_pair<V>(
    info: &RelationInfo,
    pairs: &[Pair<V>],
    members: usize,
) -> Option<(usize, &'static str)> {
    let edges: Vec<_> = pairs.iter().map(|pair| (pair.source, pair.target)).collect();
    let (mut seen, mut sources) = (HashSet::new(), HashSet::new());
    for (position, &edge) in edges.iter().enumerate() {
        if !seen.insert(edge) {
            return Some((position, "has one target twice"));
        } else if info.is_exclusive && !sources.insert(edge.0) {
            return Some((position, "has a second target, and is exclusive"));
        }
    }
    let edge = info.is_acyclic.then(|| edge_on_a_cycle(members, &edges))??;
    Some((edge, "forms a cycle, and is acyclic"))
}

/// Searches depth first, with no recursion.
fn edge_on_a_cycle(nodes: usize, edges: &[(usize, usize)]) -> Option<usize> {
    let mut unfollowed = vec![Vec::new(); nodes];
    edges.iter().enumerate().for_each(|(edge, &(from, _))| unfollowed[from].push(edge));
    let (mut path, mut is_on_path) = (Vec::new(), vec![false; nodes]);
    for start in 0..nodes {
        path.push(start);
        while let Some(&node) = path.last() {
            let next = unfollowed[node].pop();
            is_on_path[node] = next.is_some();
            match next {
                Some(edge) if is_on_path[edges[edge].1] => return Some(edge),
                Some(edge) => path.push(edges[edge].1),
                None => path.truncate(path.len() - 1),
            }
        }
    }
    None
}
