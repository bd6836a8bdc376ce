//! What a system touches, which decides what it may overlap with.

use std::any::{TypeId, type_name};

use throng_storage::__private::{Borrow, QueryAccess};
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
        self.named.resource::<R>();
        self.resources.push(borrow::<R>(writes, R::DESCRIPTOR.transient));
    }

    pub(crate) fn add_event<E: Event>(&mut self, writes: bool) {
        self.named.event::<E>();
        // To send even a transient event is to reach the simulation's systems.
        self.events.push(borrow::<E>(writes, !writes && E::DESCRIPTOR.transient));
    }

    pub(crate) fn add_local<T: Resource>(&mut self) {
        self.named.resource::<T>();
        let number = self.locals.len() as u32 + 1;
        let local = LocalType { number, type_id: TypeId::of::<T>(), name: type_name::<T>() };
        self.locals.push((!T::DESCRIPTOR.transient).then_some(local));
    }

    /// Adds all that its parameters name to a schema.
    #[cfg(feature = "serde")]
    pub(crate) fn add_types(&self, schema: throng_storage::Schema) -> throng_storage::Schema {
        let schema = self.queries.iter().fold(schema, throng_storage::Schema::query);
        self.named.0.iter().fold(schema, |schema, add| add(schema))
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
            if let Some(relation) =
                self.queries[..index].iter().find_map(|it| it.relation_conflict_with(query))
            {
                panic!(
                    "system `{system}` writes the relation `{relation}` and uses it once more; \
                     keep only the `RelationsMut`, which lists targets and sources too"
                );
            }
            if let Some(component) =
                self.queries[..index].iter().find_map(|it| it.conflict_with(query))
            {
                panic!(
                    "system `{system}` writes `{component}` in one query and uses it in another; \
                     merge the two queries, or keep them apart with `With<T>` and `Without<T>` \
                     of a component that is not enableable"
                );
            }
        }
        for (index, resource) in self.resources.iter().enumerate() {
            assert!(
                !self.resources[..index].iter().any(|it| it.conflicts_with(resource)),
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
    }

    /// Whether the order of two systems can matter. Commands never conflict: their order is fixed.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        let clash =
            |a: &[Borrow], b: &[Borrow]| a.iter().any(|a| b.iter().any(|b| a.conflicts_with(b)));
        (self.is_thread_bound && other.is_thread_bound)
            || clash(&self.resources, &other.resources)
            || clash(&self.events, &other.events)
            || self
                .queries
                .iter()
                .any(|a| other.queries.iter().any(|b| a.conflict_with(b).is_some()))
    }

    /// Whether it matters when the system last ran. A query-wide command may filter by `Changed`.
    pub(crate) fn needs_last_run(&self) -> bool {
        self.commands > 0 || self.reads_versions()
    }

    /// Whether it looks at events, or at what has changed since it last ran.
    pub(crate) fn reads_updates(&self) -> bool {
        self.reads_versions() || self.events.iter().any(|it| !it.writes)
    }

    fn reads_versions(&self) -> bool {
        self.queries.iter().any(|query| query.reads_versions)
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
        written.or((self.commands > 0).then_some("Commands"))
    }
}

fn borrow<T: 'static>(writes: bool, transient: bool) -> Borrow {
    Borrow { type_id: TypeId::of::<T>(), name: type_name::<T>(), writes, transient }
}
