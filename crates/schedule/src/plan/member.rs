//! The systems and sets of a schedule, as far as their places are concerned.

use std::any::TypeId;
use std::collections::HashMap;

use crate::config::{Label, Ordering};

/// In the order of adding; a set counts from its first mention.
#[derive(Default)]
pub(crate) struct Members {
    pub(crate) all: Vec<Member>,
    sets: HashMap<&'static str, usize>,
    systems_by_name: HashMap<&'static str, Vec<usize>>,
    systems_by_function: HashMap<TypeId, Vec<usize>>,
}

/// A system or a set.
#[derive(Default)]
pub(crate) struct Member {
    pub(crate) name: &'static str,
    /// The members that are its sets.
    pub(crate) sets: Vec<usize>,
    pub(crate) order: Ordering,
    /// The node that runs it; `None` for a set.
    pub(crate) node: Option<usize>,
    /// The nodes of its run conditions.
    pub(crate) conditions: Vec<usize>,
    pub(crate) may_be_empty: bool,
}

impl Members {
    pub(crate) fn add_system(
        &mut self,
        name: &'static str,
        function: TypeId,
        node: usize,
        sets: &[&'static str],
    ) -> usize {
        let mut sets: Vec<_> = sets.iter().map(|set| self.set(set)).collect();
        sets.sort_unstable();
        sets.dedup();
        let index = self.all.len();
        self.all.push(Member { name, sets, node: Some(node), ..Member::default() });
        self.systems_by_name.entry(name).or_default().push(index);
        self.systems_by_function.entry(function).or_default().push(index);
        index
    }

    /// The set of this name, which is added if it is new.
    pub(crate) fn set(&mut self, name: &'static str) -> usize {
        *self.sets.entry(name).or_insert_with(|| {
            self.all.push(Member { name, ..Member::default() });
            self.all.len() - 1
        })
    }

    /// All that a constraint of `constrained` points at. Panics if that is nothing.
    #[track_caller]
    pub(crate) fn resolve(&self, constrained: &Member, label: &Label) -> Vec<usize> {
        let (systems, set, hint) = match label.function_type {
            Some(function) => (self.systems_by_function.get(&function), None, ""),
            None => (
                self.systems_by_name.get(label.name),
                self.sets.get(label.name),
                " (a string means a set or a `named` system; pass a function without quotes)",
            ),
        };
        let found: Vec<_> = systems.into_iter().flatten().chain(set).copied().collect();
        assert!(
            !found.is_empty(),
            "`{}` is ordered against `{}`, which is not in the schedule; add it, or remove the \
             constraint{hint}",
            constrained.name,
            label.name
        );
        found
    }

    /// Panics on a set whose constraints apply to nothing. An empty one that another constraint
    /// points at still passes its order on.
    #[track_caller]
    pub(crate) fn refuse_empty_sets(&self) {
        let (mut is_joined, mut is_pointed_at) =
            (vec![false; self.all.len()], vec![false; self.all.len()]);
        for member in &self.all {
            member.sets.iter().for_each(|&set| is_joined[set] = true);
            let labels = member.order.after.iter().chain(&member.order.before);
            labels
                .filter_map(|it| self.sets.get(it.name))
                .for_each(|&set| is_pointed_at[set] = true);
        }
        for (index, set) in self.all.iter().enumerate().filter(|it| it.1.node.is_none()) {
            let is_ordered = !set.order.after.is_empty() || !set.order.before.is_empty();
            let needs_members = !set.conditions.is_empty() || (is_ordered && !is_pointed_at[index]);
            assert!(
                is_joined[index] || set.may_be_empty || !needs_members,
                "the set `{}` has constraints, but no system is in it; check the name in `in_set`, \
                 or allow that with `Set::may_be_empty`",
                set.name
            );
        }
    }
}
