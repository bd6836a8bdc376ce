//! The systems and sets of a schedule, as far as their places are concerned.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use throng_storage::__private::without_paths;

use crate::config::label::Label;
use crate::config::tree::{Config, Content, Ordering};
use crate::system::function::System;

/// In the order of adding; a set counts from its first mention.
#[derive(Default)]
pub(crate) struct Members {
    pub(crate) all: Vec<Member>,
    /// The set that holds the systems of each phase that has any.
    pub(crate) phases: BTreeMap<Phase, usize>,
    /// The plugin that added a node, if any did.
    pub(crate) plugins: HashMap<usize, Arc<str>>,
    sets: HashMap<Within<&'static str>, usize>,
    /// Systems and named tuples.
    by_name: HashMap<Within<&'static str>, Vec<usize>>,
    systems_by_function: HashMap<Within<TypeId>, Vec<usize>>,
}

/// Each transition has its own labels, as a separate schedule would.
type Within<T> = (Option<Arc<str>>, T);

/// A system, or a set of some kind.
pub(crate) struct Member {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    /// The members that it is directly in.
    pub(crate) sets: Vec<usize>,
    pub(crate) order: Ordering,
    /// The members that come just before it in chains.
    pub(crate) follows: Vec<usize>,
    /// The nodes of its run conditions.
    pub(crate) conditions: Vec<usize>,
    pub(crate) scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// With the node that runs it.
    System(usize),
    Set {
        may_be_empty: bool,
    },
    /// Unless it was given a name, it has that of the member that it `goes_by`.
    Tuple {
        goes_by: Option<usize>,
    },
}

/// Who added a member, and to which part of the tick.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub(crate) plugin: Option<Arc<str>>,
    pub(crate) phase: Option<Phase>,
    /// The transition that it runs in, such as `OnEnter(Screen Menu)`.
    pub(crate) transition: Option<Arc<str>>,
}

/// The steps of a change of state. They follow all other systems, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Begin,
    Exit,
    Switch,
    Enter,
    End,
}

impl Members {
    /// `add_node` takes each system and run condition, and returns its node.
    pub(crate) fn add(
        &mut self,
        config: Config,
        scope: &Scope,
        add_node: &mut dyn FnMut(System) -> usize,
    ) {
        let phase = scope.phase.map(|phase| self.phase(phase));
        let mut nodes = Vec::new();
        let member = self.add_tree(config, scope, &mut |system| {
            nodes.push(add_node(system));
            nodes[nodes.len() - 1]
        });
        if let Some(plugin) = &scope.plugin {
            self.plugins.extend(nodes.into_iter().map(|node| (node, plugin.clone())));
        }
        self.all[member].sets.extend(phase);
    }

    fn add_tree(
        &mut self,
        Config { content, sets, order, conditions }: Config,
        scope: &Scope,
        add_node: &mut dyn FnMut(System) -> usize,
    ) -> usize {
        let sets: Vec<_> = sets.iter().map(|set| self.set(set, scope)).collect();
        let index = match content {
            Content::System(system) => {
                let (name, function) = (system.name, system.function_type);
                let index = self.push(name, Kind::System(add_node(*system)), scope);
                self.by_name.entry(scope.label(name)).or_default().push(index);
                self.systems_by_function.entry(scope.label(function)).or_default().push(index);
                index
            }
            Content::Set { name, may_be_empty } => {
                let index = self.set(name, scope);
                if may_be_empty {
                    self.all[index].kind = Kind::Set { may_be_empty };
                }
                index
            }
            Content::Tuple { parts, name, is_chained } => {
                let parts = parts.into_iter().map(|it| self.add_tree(it, scope, add_node));
                let parts: Vec<_> = parts.collect();
                for pair in parts.windows(2).filter(|_| is_chained) {
                    self.all[pair[1]].follows.push(pair[0]);
                }
                self.add_tuple(&parts, name, scope)
            }
        };
        let member = &mut self.all[index];
        member.sets.extend(sets);
        member.sets.sort_unstable();
        member.sets.dedup();
        member.order.after.extend(order.after);
        member.order.before.extend(order.before);
        member.conditions.extend(conditions.into_iter().map(add_node));
        index
    }

    fn add_tuple(&mut self, parts: &[usize], name: Option<&'static str>, scope: &Scope) -> usize {
        // The choice must not depend on the order, as the keys of its conditions come from it.
        let first = (parts.iter().map(|&it| self.namesake(it)))
            .min_by_key(|&it| (without_paths(self.all[it].name), self.all[it].name))
            .expect("a tuple is never empty");
        let kind = Kind::Tuple { goes_by: name.is_none().then_some(first) };
        let index = self.push(name.unwrap_or(self.all[first].name), kind, scope);
        name.into_iter()
            .for_each(|name| self.by_name.entry(scope.label(name)).or_default().push(index));
        parts.iter().for_each(|&part| self.all[part].sets.push(index));
        index
    }

    /// The member whose name this one has: itself, unless it is a tuple with no name of its own.
    pub(crate) fn namesake(&self, member: usize) -> usize {
        if let Kind::Tuple { goes_by: Some(other) } = self.all[member].kind {
            other
        } else {
            member
        }
    }

    fn push(&mut self, name: &'static str, kind: Kind, scope: &Scope) -> usize {
        self.all.push(Member {
            name,
            kind,
            sets: Vec::new(),
            order: Ordering::default(),
            follows: Vec::new(),
            conditions: Vec::new(),
            scope: scope.clone(),
        });
        self.all.len() - 1
    }

    /// The set of this name, which is added if it is new.
    fn set(&mut self, name: &'static str, scope: &Scope) -> usize {
        self.sets.get(&scope.label(name)).copied().unwrap_or_else(|| {
            let index = self.push(name, Kind::Set { may_be_empty: false }, scope);
            self.sets.insert(scope.label(name), index);
            index
        })
    }

    fn phase(&mut self, phase: Phase) -> usize {
        self.phases.get(&phase).copied().unwrap_or_else(|| {
            let name = match phase {
                Phase::Begin => "the start of state transitions",
                Phase::Exit => "OnExit",
                Phase::Switch => "the switch of states",
                Phase::Enter => "OnEnter",
                Phase::End => "the end of state transitions",
            };
            let index = self.push(name, Kind::Set { may_be_empty: true }, &Scope::default());
            self.phases.insert(phase, index);
            index
        })
    }

    /// All that a constraint of `constrained` points at. Panics if that is nothing.
    #[track_caller]
    pub(crate) fn resolve(&self, constrained: &Member, label: &Label) -> Vec<usize> {
        let scope = &constrained.scope;
        let (systems, set, hint) = match label.function_type {
            Some(function) => (self.systems_by_function.get(&scope.label(function)), None, ""),
            None => (
                self.by_name.get(&scope.label(label.name)),
                self.sets.get(&scope.label(label.name)),
                " (a string means a set or a `named` system; pass a function without quotes)",
            ),
        };
        let found: Vec<_> = systems.into_iter().flatten().chain(set).copied().collect();
        assert!(
            !found.is_empty(),
            "{constrained} is ordered against `{}`, which is not in {}; add it, or remove the \
             constraint{hint}",
            label.name,
            scope.transition.as_deref().unwrap_or("the schedule")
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
                .filter_map(|it| self.sets.get(&member.scope.label(it.name)))
                .for_each(|&set| is_pointed_at[set] = true);
        }
        let is_chained: HashSet<_> = (self.all.iter().enumerate())
            .flat_map(|(index, it)| it.follows.iter().flat_map(move |&other| [index, other]))
            .collect();
        for (index, set) in self.all.iter().enumerate() {
            if set.kind != (Kind::Set { may_be_empty: false }) || is_joined[index] {
                continue;
            }
            let is_ordered = set.is_ordered() || is_chained.contains(&index);
            let is_nested = set.sets.iter().any(|&it| self.passes_constraints_on(it));
            assert!(
                set.conditions.is_empty() && (is_pointed_at[index] || !(is_ordered || is_nested)),
                "the set `{}` has constraints, but no system is in it; check the name in `in_set`, \
                 or allow that with `Set::may_be_empty`",
                set.name
            );
        }
    }

    /// False for a tuple that merely lists its parts.
    fn passes_constraints_on(&self, set: usize) -> bool {
        let set = &self.all[set];
        !matches!(set.kind, Kind::Tuple { .. })
            || set.is_ordered()
            || !set.conditions.is_empty()
            || set.sets.iter().any(|&it| self.passes_constraints_on(it))
    }
}

impl Scope {
    fn label<T>(&self, label: T) -> Within<T> {
        (self.transition.clone(), label)
    }
}

impl Member {
    /// The node that runs it; `None` for a set.
    pub(crate) fn node(&self) -> Option<usize> {
        if let Kind::System(node) = self.kind { Some(node) } else { None }
    }

    fn is_ordered(&self) -> bool {
        !self.order.after.is_empty() || !self.order.before.is_empty()
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Tuple { goes_by: Some(_) } => write!(f, "the tuple with `{}`", self.name),
            _ => write!(f, "`{}`", self.name),
        }
    }
}
