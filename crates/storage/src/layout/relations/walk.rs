//! Following pairs from entity to entity, with no recursion.

use std::iter::{from_fn, successors};

use hashbrown::{HashMap, HashSet};

use super::graph::Graph;
use crate::Entity;
use crate::types::relation::End;

/// A depth-first walk that leaves each entity by the pairs of which it is the given end. Each step
/// takes constant time, and yields an entity if it comes to that for the first time.
pub(crate) fn walk(graph: &Graph, start: Entity, end: End) -> impl Iterator<Item = Option<Entity>> {
    let (mut open, mut seen) = (vec![graph.pairs(start, end)], HashSet::new());
    from_fn(move || {
        let Some((_, entity)) = open.last_mut()?.next() else { return open.pop().map(|_| None) };
        let is_new = entity != start && seen.insert(entity);
        open.extend(is_new.then(|| graph.pairs(entity, end)));
        Some(is_new.then_some(entity))
    })
}

/// Whether a new pair would close a cycle in a graph that has none.
///
/// It searches up from the target and down from the source in turn, and ends with the first search
/// that ends. So it costs the lesser of the two.
#[inline]
pub(super) fn closes_cycle(graph: &Graph, [source, target]: [Entity; 2], is_tree: bool) -> bool {
    if graph.pairs(source, End::Target).len() == 0 || graph.pairs(target, End::Source).len() == 0 {
        return source == target;
    }
    if is_tree {
        return is_in_subtree(graph, target, source);
    }
    let mut both = walk(graph, target, End::Source).zip(walk(graph, source, End::Target));
    source == target || both.any(|(above, below)| above == Some(source) || below == Some(target))
}

/// A descendant is fewer steps below `root` than that has members. This needs no memory.
fn is_in_subtree(graph: &Graph, entity: Entity, root: Entity) -> bool {
    let pair_above = |entity| graph.pairs(entity, End::Source).next();
    let ancestry = |entity| successors(Some(entity), move |&it| Some(pair_above(it)?.1));
    let members = successors(Some(root), |&member| {
        let first_child = graph.pairs(member, End::Target).next().map(|it| it.1);
        let mut above = ancestry(member).take_while(|&it| it != root);
        first_child.or_else(|| above.find_map(|it| graph.next_source(pair_above(it)?.0)))
    });
    ancestry(entity).zip(members).any(|(ancestor, _)| ancestor == root)
}

/// Takes away, one by one, the entities whose targets have all gone. A cycle is what stays.
pub(crate) fn has_cycle(graph: &Graph) -> bool {
    let counts = graph.entities().into_iter().map(|it| (it, graph.pairs(it, End::Source).len()));
    let mut targets_left: HashMap<_, _> = counts.collect();
    let mut free: Vec<_> = targets_left.extract_if(|_, left| *left == 0).map(|it| it.0).collect();
    while let Some(entity) = free.pop() {
        for (_, source) in graph.pairs(entity, End::Target) {
            let left = targets_left.get_mut(&source).expect("it has a target");
            *left -= 1;
            free.extend((*left == 0).then_some(source));
        }
    }
    targets_left.values().any(|&left| left > 0)
}
