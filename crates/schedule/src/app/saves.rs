//! Saving and loading an app.

use std::io::{Read, Write};

use serde::de::DeserializeOwned;
use throng_storage::{LoadError, SaveError, Schema, World};

use super::definition::App;
use super::states::{DespawnOnExit, NextState, Progress, State, States};

impl App {
    /// Writes the state, as [`World::save`] does. It is refused if the schema lacks a type that the
    /// world holds, and so is any other way to save [`world`](Self::world), such as a `SaveFile`.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component)]
    /// struct Tree;
    ///
    /// let mut app = App::new();
    /// app.world_mut().spawn(Tree);
    /// let error = app.save(Vec::new()).unwrap_err();
    /// assert!(error.to_string().contains("app.register_component::<"));
    /// assert!(app.register_component::<Tree>().save(Vec::new()).is_ok());
    /// ```
    pub fn save(&self, writer: impl Write) -> Result<(), SaveError> {
        // The world checks too, unless the game has put another in its place.
        self.schema.check(&self.world)?;
        self.world.save(writer)
    }

    /// Replaces the state with that of a save, as [`World::load`] does with the app's schema. A type
    /// of [`States`](crate::States) that the save lacks starts from its initial state.
    pub fn load(&mut self, reader: impl Read) -> Result<(), LoadError> {
        let simulation = std::mem::take(&mut self.simulation);
        self.edit_schema(|schema| schema.schedule(&simulation));
        self.simulation = simulation;

        let before: Vec<_> = self.states.iter().map(|it| it.address(&self.world)).collect();
        self.world.load(reader, &self.schema)?;
        // A load keeps the resources that the saved world never had, but a state that had been
        // entered would now lack all that its `OnEnter` systems made.
        for (state, before) in self.states.iter().zip(before) {
            if state.address(&self.world).is_none_or(|now| Some(now) == before) {
                state.insert_into(&mut self.world);
            }
        }
        Ok(())
    }

    /// As [`Schema::migrate`], for a type of [`States`] and all that holds one. `Old` is a copy of
    /// the type as it was in that version.
    pub fn migrate_state<Old: DeserializeOwned + 'static, New: States>(
        &mut self,
        version: u32,
        convert: fn(Old) -> New,
    ) -> &mut Self {
        let current = move |State { current, progress }| State {
            current: convert(current),
            progress: match progress {
                Progress::Initial => Progress::Initial,
                Progress::Entered => Progress::Entered,
                Progress::Exiting { to } => Progress::Exiting { to: convert(to) },
                Progress::Entering { from } => Progress::Entering { from: from.map(convert) },
            },
        };
        let next = move |NextState { pending, enters_again }| NextState {
            pending: pending.map(convert),
            enters_again,
        };
        let owner = move |old| DespawnOnExit(convert(old));
        self.edit_schema(|it| {
            it.migrate(version, current).migrate(version, next).migrate(version, owner)
        })
    }

    /// The types of the plugins that have been added so far, as for reading a scene.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The world and the schema at once.
    pub fn world_and_schema(&mut self) -> (&mut World, &Schema) {
        (&mut self.world, &self.schema)
    }
}
