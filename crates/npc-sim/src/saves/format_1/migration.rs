//! Giving names to a game's own values.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;
use throng::Schema;

use super::agents::read_plans;
use super::events::read_events;
use crate::actions::{Action, Payload};
use crate::base::{Facts, Game, Globals, Records, debug_fields};
use crate::behaviour::{Rules, SchemaChange};

/// How a game's types are read from saves of format 1, for
/// [`Rules::format_1_migration`](crate::Rules::format_1_migration).
///
/// That format, of Throng's first release, holds no names. So a type whose fields or variants have
/// been added to or reordered since must be read through a copy of it as it was. Each method takes a
/// function from such a copy, most often `|old: OldFacts| old`. What it returns is loaded by name, as
/// if a later save had held it.
///
/// For the types that it names, it takes the place of a [`Migration`](crate::Migration).
#[must_use]
pub struct Format1Migration<G: Game> {
    version: u32,
    changes: Vec<SchemaChange>,
    game: PhantomData<G>,
}

impl<G: Game> Format1Migration<G> {
    /// For the saves that were made under `version` of the game, which may be the present one.
    pub fn from_version(version: u32) -> Self {
        Self { version, changes: Vec::new(), game: PhantomData }
    }

    /// Reads each agent's [`Game::Facts`].
    pub fn facts<Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        self.with(move |schema, version| {
            schema.migrate_format_1::<Facts<G>, _, _>(version, convert)
        })
    }

    /// Reads the [`Game::Globals`].
    pub fn globals<Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        self.with(move |schema, version| {
            schema.migrate_format_1::<Globals<G>, _, _>(version, convert)
        })
    }

    /// Reads the [`Game::Records`].
    pub fn records<Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        self.with(move |schema, version| {
            schema.migrate_format_1::<Records<G>, _, _>(version, convert)
        })
    }

    /// Reads each [`Game::Argument`] in the agents' plans.
    pub fn arguments<Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        self.with(move |schema, version| read_plans::<G, _, _>(schema, version, convert))
    }

    /// Reads each [`Game::Event`] that was not drained.
    pub fn events<Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        self.with(move |schema, version| read_events::<G, _, _>(schema, version, convert))
    }

    /// Reads the action `A` of each request: `.action::<Bake, _, _>(|old: OldBake| old)`. Actions have
    /// no versions, so this holds for the saves of every version of the game.
    pub fn action<A: Action<G>, Old: DeserializeOwned + 'static, Named: Serialize + 'static>(
        self,
        convert: fn(Old) -> Named,
    ) -> Self {
        let payload = move |old| super::intents::payload(convert(old));
        self.with(move |schema, _| schema.migrate_format_1::<Payload<G, A>, _, _>(1, payload))
    }

    fn with(mut self, change: impl Fn(Schema, u32) -> Schema + Send + Sync + 'static) -> Self {
        let version = self.version;
        self.changes.push(Box::new(move |schema| change(schema, version)));
        self
    }
}

impl<G: Game> Rules<G> {
    /// Opens saves of format 1 after the game's types have been added to or reordered.
    pub fn format_1_migration(mut self, migration: Format1Migration<G>) -> Self {
        self.format_1_changes.extend(migration.changes);
        self
    }
}

debug_fields!(Format1Migration, version: |it: &Self| it.version);
