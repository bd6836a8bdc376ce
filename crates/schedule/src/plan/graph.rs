//! The constraints of a schedule as a graph.

use super::member::Members;

/// Each member has two vertices, its start and its end, so that an empty set still links others.
pub(crate) struct Graph<'a> {
    members: &'a Members,
    /// For each vertex, those that have to come earlier.
    pub(crate) predecessors: Vec<Vec<(usize, Link)>>,
}

/// Why one vertex comes before another, which decides who moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Link {
    /// A member's start and end, or a set and its member.
    Structure,
    /// The later one says so.
    After,
    /// The earlier one says so.
    Before,
}

pub(crate) fn start(member: usize) -> usize {
    2 * member
}

pub(crate) fn end(member: usize) -> usize {
    2 * member + 1
}

impl<'a> Graph<'a> {
    /// Panics if a constraint points at nothing, or applies to nothing.
    #[track_caller]
    pub(crate) fn new(members: &'a Members) -> Self {
        let mut predecessors = vec![Vec::new(); 2 * members.all.len()];
        for (index, member) in members.all.iter().enumerate() {
            predecessors[end(index)].push((start(index), Link::Structure));
            for &set in &member.sets {
                predecessors[start(index)].push((start(set), Link::Structure));
                predecessors[end(set)].push((end(index), Link::Structure));
            }
            predecessors[start(index)]
                .extend(member.follows.iter().map(|&it| (end(it), Link::After)));
            for label in &member.order.after {
                let earlier = members.resolve(member, label).into_iter();
                predecessors[start(index)].extend(earlier.map(|it| (end(it), Link::After)));
            }
            for label in &member.order.before {
                for later in members.resolve(member, label) {
                    predecessors[start(later)].push((end(index), Link::Before));
                }
            }
        }
        let mut earlier = Vec::from_iter((0..members.all.len()).filter(|&it| {
            members.all[it].node().is_some() && members.all[it].scope.phase.is_none()
        }));
        for &phase in members.phases.values() {
            predecessors[start(phase)].extend(earlier.iter().map(|&it| (end(it), Link::After)));
            earlier = vec![phase];
        }
        members.refuse_empty_sets();
        Self { members, predecessors }
    }

    pub(crate) fn starts_system(&self, vertex: usize) -> bool {
        vertex == start(vertex / 2) && self.members.all[vertex / 2].node().is_some()
    }

    /// Panics over the cycle that keeps `stuck` waiting. `is_stuck` holds for all that wait on one.
    #[track_caller]
    pub(crate) fn report_cycle(&self, stuck: usize, is_stuck: impl Fn(usize) -> bool) -> ! {
        let mut path = vec![stuck];
        let first = loop {
            let before = &self.predecessors[path[path.len() - 1]];
            let earlier = before.iter().find(|it| is_stuck(it.0)).expect("it waits for one").0;
            match path.iter().position(|&it| it == earlier) {
                Some(first) => break first,
                None => path.push(earlier),
            }
        };
        let mut members: Vec<_> = path[first..].iter().rev().map(|vertex| vertex / 2).collect();
        members.dedup();
        if members.len() == 1 || members.first() != members.last() {
            members.push(members[0]);
        }
        let names: Vec<_> = members.iter().map(|&it| self.members.all[it].to_string()).collect();
        panic!(
            "the ordering constraints form a cycle: {}; remove one of its `before` or `after` \
             constraints, or a `chain` or an `in_set`",
            names.join(" -> ")
        );
    }
}
