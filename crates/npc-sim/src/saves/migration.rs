//! Converting a game's own types in the saves of its earlier versions.

use std::convert::identity;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use throng::Schema;
use throng_htn::Plan;

use super::format_1;
use crate::behaviour::{CurrentPlan, Rules, SchemaChange};
use crate::event_log::{BoundedLog, EventLog};
use crate::prelude::*;

/// How the saves of one older [`Game::VERSION`] are read, for
/// [`Rules::migration`](crate::Rules::migration).
///
/// Each method takes a function from a type with the fields of that version straight to the present
/// type; migrations do not chain. A type that gets no function is read as it is now.
///
/// Fields and variants go by name, so reordering them, or adding a field with a serde default, needs
/// no migration, except in [format 1](crate::Format1Migration).
#[must_use]
pub struct Migration<G: Game> {
    version: u32,
    /// A later change replaces an earlier one for the same type.
    changes: Vec<SchemaChange>,
    game: PhantomData<G>,
}

impl<G: Game> Migration<G> {
    /// For the saves that were made under `version`. It converts nothing yet.
    ///
    /// # Panics
    /// Unless that is below [`Game::VERSION`].
    #[track_caller]
    pub fn from_version(version: u32) -> Self {
        assert!(
            version < G::VERSION,
            "`{}` is at version {}, so no save needs a migration from version {version}; raise \
             `Game::VERSION`",
            G::NAME,
            G::VERSION,
        );
        Self { version, changes: Vec::new(), game: PhantomData }
            .facts(identity)
            .globals(identity)
            .records(identity)
            .arguments(identity)
            .events(identity)
    }

    /// Converts each agent's [`Game::Facts`].
    pub fn facts<Old: DeserializeOwned + 'static>(self, convert: fn(Old) -> G::Facts) -> Self {
        self.with(move |old| Facts::<G>(convert(old)))
    }

    /// Converts the [`Game::Globals`].
    pub fn globals<Old: DeserializeOwned + 'static>(self, convert: fn(Old) -> G::Globals) -> Self {
        self.with(move |old| Globals::<G>(convert(old)))
    }

    /// Converts the [`Game::Records`].
    pub fn records<Old: DeserializeOwned + 'static>(self, convert: fn(Old) -> G::Records) -> Self {
        self.with(move |old| Records::<G>(convert(old)))
    }

    /// Converts each [`Game::Argument`] in the agents' plans, which then go on.
    pub fn arguments<Old: DeserializeOwned + Copy + Default + 'static>(
        self,
        convert: fn(Old) -> G::Argument,
    ) -> Self {
        let version = self.version;
        self.with(move |old: Plan<Old>| CurrentPlan::<G>(old.map_arguments(convert)))
            .and(move |schema| format_1::read_plans::<G, _, _>(schema, version, convert))
    }

    /// Converts each [`Game::Event`] that was not drained.
    pub fn events<Old: DeserializeOwned + 'static>(self, convert: fn(Old) -> G::Event) -> Self {
        let version = self.version;
        let report =
            move |(agent, old): (Entity, EventKind<Old>)| Report::<G>((agent, old.map(convert)));
        self.with(move |old: BoundedLog<Old>| EventLog::<G>(Unhashed(old.map(convert))))
            .with(report)
            .and(move |schema| format_1::read_events::<G, _, _>(schema, version, convert))
    }

    fn with<Old: DeserializeOwned, New: 'static>(
        self,
        convert: impl Fn(Old) -> New + Copy + Send + Sync + 'static,
    ) -> Self {
        let version = self.version;
        self.and(move |schema| schema.migrate(version, convert))
    }

    fn and(mut self, change: impl Fn(Schema) -> Schema + Send + Sync + 'static) -> Self {
        self.changes.push(Box::new(change));
        self
    }
}

impl<G: Game> Rules<G> {
    /// Opens the saves of an older [`Game::VERSION`].
    pub fn migration(mut self, migration: Migration<G>) -> Self {
        self.schema_changes.extend(migration.changes);
        self
    }
}

debug_fields!(Migration, version: |it: &Self| it.version);
