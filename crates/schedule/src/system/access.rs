//! What a system touches, which decides what it may overlap with.

use std::any::{TypeId, type_name};

use throng_storage::__private::{Borrow, QueryAccess};
#[cfg(feature = "serde")]
use throng_storage::Schema;
use throng_storage::{Event, Resource};

use super::named::NamedTypes;

#[derive(Default)]
pub struct Access {
    pub(crate) queries: Vec<QueryAccess>,
    resources: Vec<Borrow>,
    events: Vec<Borrow>,
    pub(crate) named: NamedTypes,
    pub(crate) commands: usize,
    pub(crate) hosts: usize,
    /// Its `Local`s; `None` for a transient one.
    pub(crate) locals: Vec<Option<LocalType>>,
    /// Whether it has to run on the thread that called `tick`.
    pub(crate) is_thread_bound: bool,
    /// Whether one of its resources tracks its changes.
    tracks_resources: bool,
    /// For each `ParamSet`: where its first member begins, and where each member ends.
    sets: Vec<Vec<Counts>>,
    /// What it borrows of the cosmetic world. Its commands and hosts are also counted above.
    pub(crate) cosmetic: Option<Box<Access>>,
}

/// How many borrows have been declared.
#[derive(Clone, Copy, Default)]
struct Counts {
    queries: usize,
    resources: usize,
}

/// How much a system keeps in the world, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keeps {
    /// Only its last run, in case a query-wide command filters by `Changed`. Systems may share it.
    LastRunForCommands,
    /// Places among transient events, which no save holds.
    Transient,
    /// `Local`s, places among events, or changes yet to be seen.
    State,
}

#[derive(Clone, Copy)]
pub(crate) struct LocalType {
    /// Among its system's `Local`s, from 1.
    pub(crate) number: u32,
    pub(crate) type_id: TypeId,
    pub(crate) name: &'static str,
}

impl Access {
    pub(crate) fn add_resource<R: Resource>(&mut self, writes: bool) {
        self.named.resource::<R>(false);
        self.resources.push(borrow::<R>(writes, R::DESCRIPTOR.transient));
        self.tracks_resources |= R::DESCRIPTOR.tracks_changes;
    }

    pub(crate) fn add_event<E: Event>(&mut self, writes: bool) {
        self.named.event::<E>();
        // To send even a transient event is to reach the simulation's systems.
        self.events.push(borrow::<E>(writes, !writes && E::DESCRIPTOR.transient));
    }

    pub(crate) fn add_local<T: Resource>(&mut self) {
        self.named.resource::<T>(true);
        let number = self.locals.len() as u32 + 1;
        let local = LocalType { number, type_id: TypeId::of::<T>(), name: type_name::<T>() };
        self.locals.push((!T::DESCRIPTOR.transient).then_some(local));
    }

    /// Adds all that its parameters name to a schema.
    #[cfg(feature = "serde")]
    pub(crate) fn add_types(&self, schema: Schema, is_read_only: bool) -> Schema {
        let schema = self.queries.iter().fold(schema, Schema::query);
        self.named.add_to(schema, is_read_only)
    }

    /// Declares parameters of which only one is held at a time.
    pub(crate) fn add_one_at_a_time(&mut self, members: &[fn(&mut Self)]) {
        let counts = |it: &Self| (it.counts(), it.cosmetic.as_ref().map(|it| it.counts()));
        let mut bounds = vec![counts(self)];
        for declare in members {
            declare(self);
            bounds.push(counts(self));
        }
        self.sets.push(bounds.iter().map(|it| it.0).collect());
        if let Some(cosmetic) = &mut self.cosmetic {
            cosmetic.sets.push(bounds.iter().map(|it| it.1.unwrap_or_default()).collect());
        }
    }

    fn counts(&self) -> Counts {
        Counts { queries: self.queries.len(), resources: self.resources.len() }
    }

    /// The borrows before the one at `index` that can be held together with it.
    fn held_with<'a, T>(
        &'a self,
        borrows: &'a [T],
        index: usize,
        count: fn(&Counts) -> usize,
    ) -> impl Iterator<Item = &'a T> {
        let are_apart = move |bounds: &Vec<Counts>, earlier| {
            let member = |index| bounds.partition_point(|it| count(it) <= index);
            0 < member(earlier) && member(earlier) < member(index) && member(index) < bounds.len()
        };
        let earlier = (0..index).filter(move |&it| !self.sets.iter().any(|set| are_apart(set, it)));
        earlier.map(|it| &borrows[it])
    }

    /// Declares a parameter of the cosmetic world.
    pub(crate) fn add_cosmetic(&mut self, declare: fn(&mut Self)) {
        let cosmetic = self.cosmetic.get_or_insert_default();
        let (commands, hosts) = (cosmetic.commands, cosmetic.hosts);
        declare(cosmetic);
        self.commands += cosmetic.commands - commands;
        self.hosts += cosmetic.hosts - hosts;
        self.is_thread_bound |= cosmetic.is_thread_bound;
    }

    /// Panics if the system's parameters cannot all be held at once. Soundness rests on this.
    #[track_caller]
    pub(crate) fn check(&self, system: &str) {
        for (index, query) in self.queries.iter().enumerate() {
            if let Some(component) = query.inner_conflict() {
                panic!(
                    "system `{system}` borrows `{component}` mutably and once more in one query; \
                     keep only the mutable borrow"
                );
            }
            let earlier = || self.held_with(&self.queries, index, |it| it.queries);
            if let Some(relation) = earlier().find_map(|it| it.relation_conflict_with(query)) {
                panic!(
                    "system `{system}` writes the relation `{relation}` and uses it once more; \
                     keep only the `RelationsMut`, which lists targets and sources too"
                );
            }
            if let Some(component) = earlier().find_map(|it| it.conflict_with(query)) {
                panic!(
                    "system `{system}` writes `{component}` in one query and uses it in another; \
                     merge the two queries, or keep them apart with `With<T>` and `Without<T>` \
                     of a component that is not enableable, or put them in a `ParamSet`"
                );
            }
        }
        for (index, resource) in self.resources.iter().enumerate() {
            assert!(
                !self
                    .held_with(&self.resources, index, |it| it.resources)
                    .any(|it| it.conflicts_with(resource)),
                "system `{system}` borrows the resource `{}` mutably and once more; \
                 keep only the `ResMut`",
                resource.name
            );
        }
        assert!(self.commands <= 1, "system `{system}` takes `Commands` twice; use one");
        assert!(
            self.hosts <= 1,
            "system `{system}` takes `NonSend` twice; lend one struct that holds all it needs"
        );
        if let Some(cosmetic) = &self.cosmetic {
            assert!(
                cosmetic.cosmetic.is_none(),
                "system `{system}` nests `Cosmetic`; keep the outer one"
            );
            cosmetic.check(system);
        }
    }

    /// The Rust name of a type for which the order of two systems can matter. Commands never conflict:
    /// their order is fixed.
    pub(crate) fn conflict_with(&self, other: &Self) -> Option<&'static str> {
        let clash = |ours: &[Borrow], theirs: &[Borrow]| {
            ours.iter().find(|a| theirs.iter().any(|b| a.conflicts_with(b))).map(|it| it.name)
        };
        let in_queries = |a: &QueryAccess| other.queries.iter().find_map(|b| a.conflict_with(b));
        (self.is_thread_bound && other.is_thread_bound)
            .then_some("NonSend")
            .or_else(|| clash(&self.resources, &other.resources))
            .or_else(|| clash(&self.events, &other.events))
            .or_else(|| self.cosmetic.as_ref()?.conflict_with(other.cosmetic.as_ref()?))
            .or_else(|| self.queries.iter().find_map(in_queries))
    }

    /// Whether it matters when the system last ran. A query-wide command may filter by `Changed`.
    pub(crate) fn needs_last_run(&self) -> bool {
        self.commands > 0 || self.reads_versions()
    }

    /// Whether it looks at events, or at what has changed since it last ran.
    pub(crate) fn reads_updates(&self) -> bool {
        self.reads_versions()
            || self.events.iter().any(|it| !it.writes)
            || self.cosmetic.as_ref().is_some_and(|it| it.reads_updates())
    }

    fn reads_versions(&self) -> bool {
        self.tracks_resources || self.queries.iter().any(|query| query.reads_versions)
    }

    /// How much the system keeps in the world, if anything.
    pub(crate) fn keeps(&self) -> Option<Keeps> {
        let readers = self.events.iter().filter(|it| !it.writes);
        let readers = readers.map(|it| if it.transient { Keeps::Transient } else { Keeps::State });
        let has_state = self.locals.iter().any(Option::is_some) || self.reads_versions();
        let commands = (self.commands > 0).then_some(Keeps::LastRunForCommands);
        readers.chain(has_state.then_some(Keeps::State)).chain(commands).max()
    }

    /// The Rust name of each type that it borrows or keeps, with whether it is written.
    pub(crate) fn types(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let locals = self.locals.iter().flatten().map(|it| (it.name, true));
        self.borrows().map(|it| (it.name, it.writes)).chain(locals)
    }

    fn borrows(&self) -> impl Iterator<Item = &Borrow> {
        let components = self.queries.iter().flat_map(QueryAccess::borrows);
        components.chain(&self.resources).chain(&self.events)
    }

    /// Something that the system can change and that is part of the simulation's state.
    pub(crate) fn state_written(&self) -> Option<&'static str> {
        let written = self.borrows().find(|it| it.writes && !it.transient).map(|it| it.name);
        let cosmetic_commands = self.cosmetic.as_ref().map_or(0, |it| it.commands);
        written.or((self.commands > cosmetic_commands).then_some("Commands"))
    }
}

fn borrow<T: 'static>(writes: bool, transient: bool) -> Borrow {
    Borrow { type_id: TypeId::of::<T>().into(), name: type_name::<T>(), writes, transient }
}
