//! Putting systems in one order that honours their constraints.

use std::any::TypeId;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::config::{Label, Ordering};

/// A system or a set, as far as its place is concerned.
pub(crate) struct Member {
    pub(crate) name: &'static str,
    /// `None` for a set.
    pub(crate) function_type: Option<TypeId>,
    pub(crate) sets: Vec<&'static str>,
    pub(crate) order: Ordering,
    /// The node that runs it; `None` for a set.
    pub(crate) node: Option<usize>,
    /// The nodes of its run conditions.
    pub(crate) conditions: Vec<usize>,
}

/// Each member has two vertices, its start and its end, so that an empty set still links others.
pub(crate) struct Graph<'a> {
    members: &'a [Member],
    pub(crate) predecessors: Vec<Vec<usize>>,
}

pub(crate) fn start(member: usize) -> usize {
    2 * member
}

pub(crate) fn end(member: usize) -> usize {
    2 * member + 1
}

impl<'a> Graph<'a> {
    /// Panics if a constraint points at nothing.
    #[track_caller]
    pub(crate) fn new(members: &'a [Member]) -> Self {
        let mut predecessors = vec![Vec::new(); 2 * members.len()];
        for (index, member) in members.iter().enumerate() {
            predecessors[end(index)].push(start(index));
            for set in sets_of(members, member) {
                predecessors[start(index)].push(start(set));
                predecessors[end(set)].push(end(index));
            }
            for label in &member.order.after {
                predecessors[start(index)]
                    .extend(resolve(members, member, label).into_iter().map(end));
            }
            for label in &member.order.before {
                for later in resolve(members, member, label) {
                    predecessors[start(later)].push(end(index));
                }
            }
        }
        Self { members, predecessors }
    }

    /// All vertices in order. Of the systems that may come next, the one added first does.
    /// Panics on a cycle.
    #[track_caller]
    pub(crate) fn sorted(&self) -> Vec<usize> {
        let mut successors = vec![Vec::new(); self.predecessors.len()];
        for (vertex, before) in self.predecessors.iter().enumerate() {
            before.iter().for_each(|&earlier| successors[earlier].push(vertex));
        }
        let mut waiting: Vec<_> = self.predecessors.iter().map(Vec::len).collect();
        let priority = |vertex: usize| {
            let starts_system =
                vertex == start(vertex / 2) && self.members[vertex / 2].node.is_some();
            Reverse((starts_system, vertex))
        };
        let mut ready: BinaryHeap<_> =
            (0..waiting.len()).filter(|&it| waiting[it] == 0).map(priority).collect();
        let mut sorted = Vec::new();
        while let Some(Reverse((_, vertex))) = ready.pop() {
            sorted.push(vertex);
            for &later in &successors[vertex] {
                waiting[later] -= 1;
                if waiting[later] == 0 {
                    ready.push(priority(later));
                }
            }
        }
        if let Some(stuck) = waiting.iter().position(|&count| count > 0) {
            self.report_cycle(stuck, &waiting);
        }
        sorted
    }

    #[track_caller]
    fn report_cycle(&self, stuck: usize, waiting: &[usize]) -> ! {
        let mut path = vec![stuck];
        let first = loop {
            let before = &self.predecessors[path[path.len() - 1]];
            let earlier = *before.iter().find(|&&it| waiting[it] > 0).expect("it waits for one");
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
        let names: Vec<_> =
            members.iter().map(|&it| format!("`{}`", self.members[it].name)).collect();
        panic!(
            "the ordering constraints form a cycle: {}; remove one of its `before` or `after` constraints",
            names.join(" -> ")
        );
    }
}

pub(crate) fn sets_of(members: &[Member], member: &Member) -> impl Iterator<Item = usize> {
    (0..members.len())
        .filter(|&it| members[it].node.is_none() && member.sets.contains(&members[it].name))
}

#[track_caller]
fn resolve(members: &[Member], constrained: &Member, label: &Label) -> Vec<usize> {
    let is_meant = |member: &Member| match label.function_type {
        Some(_) => member.function_type == label.function_type,
        None => member.name == label.name,
    };
    let found: Vec<_> = (0..members.len()).filter(|&it| is_meant(&members[it])).collect();
    let hint = match label.function_type {
        Some(_) => "",
        None => " (a string means a set or a `named` system; pass a function without quotes)",
    };
    assert!(
        !found.is_empty(),
        "`{}` is ordered against `{}`, which is not in the schedule; add it, or remove the \
         constraint{hint}",
        constrained.name,
        label.name
    );
    found
}
