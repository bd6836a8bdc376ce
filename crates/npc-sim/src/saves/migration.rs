//! Converting a game's own types in the saves of its earlier versions, and in those of format 1.

use std::convert::identity;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use throng::Schema;
use throng_htn::Plan;

use super::format_1;
use crate::actions::{Action, Payload};
use crate::behaviour::{CurrentPlan, Rules, SchemaChange};
use crate::event_log::{BoundedLog, EventLog};
use crate::prelude::*;

/// How the saves of one older [`Game::VERSION`] are read, for [`Rules::migration`].
///
/// Each method takes a function from a type with the fields of that version straight to the present
/// type; migrations do not chain. A type that gets no function is read as it is now.
///
/// Fields and variants go by name, so reordering them, or adding a field with a serde default, needs
/// no migration, except in [format 1](Format1Migration).
#[derive(derive_more::Debug)]
#[debug("Migration {{ version: {version}, .. }}")]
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
        self.with(move |old: Plan<Old>| CurrentPlan::<G>(old.map_arguments(convert)))
            .and(move |schema, version| format_1::read_plans::<G, _, _>(schema, version, convert))
    }

    /// Converts each [`Game::Event`] that was not drained.
    pub fn events<Old: DeserializeOwned + 'static>(self, convert: fn(Old) -> G::Event) -> Self {
        let report =
            move |(agent, old): (Entity, EventKind<Old>)| Report::<G>((agent, old.map(convert)));
        self.with(move |old: BoundedLog<Old>| EventLog::<G>(Unhashed(old.map(convert))))
            .with(report)
            .and(move |schema, version| format_1::read_events::<G, _, _>(schema, version, convert))
    }

    fn with<Old: DeserializeOwned, New: 'static>(
        self,
        convert: impl Fn(Old) -> New + Copy + Send + Sync + 'static,
    ) -> Self {
        self.and(move |schema, version| schema.migrate(version, convert))
    }

    fn and(mut self, change: impl Fn(Schema, u32) -> Schema + Send + Sync + 'static) -> Self {
        self.changes.push(Arc::new(move |schema| change(schema, self.version)));
        self
    }
}

/// How a game's types are read from saves of format 1, for [`Rules::format_1_migration`].
///
/// That format, of Throng's first release, holds no names. So a type whose fields or variants have
/// been added to or reordered since must be read through a copy of it as it was. Each method takes a
/// function from such a copy, most often `|old: OldFacts| old`. What it returns is loaded by name, as
/// if a later save had held it.
///
/// For the types that it names, it takes the place of a [`Migration`].
#[derive(derive_more::Debug)]
#[debug("Format1Migration {{ version: {}, .. }}", self.0.version)]
#[must_use]
pub struct Format1Migration<G: Game>(Migration<G>);

impl<G: Game> Format1Migration<G> {
    /// For the saves that were made under `version` of the game, which may be the present one.
    pub fn from_version(version: u32) -> Self {
        Self(Migration { version, changes: Vec::new(), game: PhantomData })
    }

    /// Reads each agent's [`Game::Facts`].
    pub fn facts<Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        self.and(move |it, version| it.migrate_format_1::<Facts<G>, _, _>(version, convert))
    }

    /// Reads the [`Game::Globals`].
    pub fn globals<Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        self.and(move |it, version| it.migrate_format_1::<Globals<G>, _, _>(version, convert))
    }

    /// Reads the [`Game::Records`].
    pub fn records<Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        self.and(move |it, version| it.migrate_format_1::<Records<G>, _, _>(version, convert))
    }

    /// Reads each [`Game::Argument`] in the agents' plans.
    pub fn arguments<Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        self.and(move |schema, version| format_1::read_plans::<G, _, _>(schema, version, convert))
    }

    /// Reads each [`Game::Event`] that was not drained.
    pub fn events<Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        self.and(move |schema, version| format_1::read_events::<G, _, _>(schema, version, convert))
    }

    /// Reads the action `A` of each request: `.action::<Bake, _, _>(|old: OldBake| old)`. Actions have
    /// no versions, so this holds for the saves of every version of the game.
    pub fn action<A: Action<G>, Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        let payload = move |old| format_1::payload(convert(old));
        self.and(move |schema, _| schema.migrate_format_1::<Payload<G, A>, _, _>(1, payload))
    }

    fn and(self, change: impl Fn(Schema, u32) -> Schema + Send + Sync + 'static) -> Self {
        Self(self.0.and(change))
    }
}

impl<G: Game> Rules<G> {
    /// Opens the saves of an older [`Game::VERSION`].
    pub fn migration(mut self, migration: Migration<G>) -> Self {
        self.schema_changes.extend(migration.changes);
        self
    }

    /// Opens saves of format 1 after the game's types have been added to or reordered.
    pub fn format_1_migration(mut self, migration: Format1Migration<G>) -> Self {
        self.format_1_changes.extend(migration.0.changes);
        self
    }
}
