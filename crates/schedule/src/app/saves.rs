//! An app's schema, and its saves.

use std::io::{Read, Write};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use throng_storage::__private::WorldInternals;
use throng_storage::{
    ComponentDescription, ComponentType, LoadError, ReflectError, SaveError, Schema, World,
};

use super::definition::App;
use super::states::{DespawnOnExit, NextState, Progress, State, States};
use crate::registry::Registry;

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

    /// Changes the schema, as for a plugin's renames and migrations.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Resource, serde::Serialize, serde::Deserialize)]
    /// struct Gold(u8);
    /// #[derive(Resource, serde::Serialize, serde::Deserialize)]
    /// #[resource(version = 2)]
    /// struct Cents(u32);
    ///
    /// fn money(app: &mut App) {
    ///     app.insert_resource(Cents(0)).edit_schema(|schema| {
    ///         schema.rename("Gold", "Cents").migrate(1, |gold: u8| Cents(100 * u32::from(gold)))
    ///     });
    /// }
    ///
    /// let (mut save, mut patched) = (Vec::new(), App::new());
    /// App::new().insert_resource(Gold(3)).save(&mut save)?;
    /// patched.add_plugin(money).load(&save[..])?;
    /// assert_eq!(patched.world().resource::<Cents>().0, 300);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn edit_schema(&mut self, edit: impl FnOnce(Schema) -> Schema) -> &mut Self {
        self.with_schema(|schema| *schema = edit(std::mem::take(schema)));
        self
    }

    fn with_schema<R>(&mut self, edit: impl FnOnce(&mut Schema) -> R) -> R {
        let schema = Arc::into_inner(std::mem::take(&mut self.schema));
        let mut schema = schema.expect("only a save borrows it");
        let result = edit(&mut schema);
        self.schema = Arc::new(schema);
        Registry::of(WorldInternals(&mut self.world).schedules()).schema =
            Some(Arc::downgrade(&self.schema) as _);
        result
    }

    /// Defines a run-time component in the schema, as for a mod; see [`Schema::define`]. Other plugins
    /// find it with [`Schema::component_type`].
    ///
    /// ```
    /// # use throng::prelude::*;
    /// use throng::{ComponentDescription, FieldType};
    ///
    /// let mut app = App::new();
    /// let mana = app.define_component(&ComponentDescription::new("Mana").field("now", FieldType::U8, 9))?;
    /// assert_eq!(app.schema().component_type("Mana")?, mana);
    /// # Ok::<(), throng::ReflectError>(())
    /// ```
    pub fn define_component(
        &mut self,
        description: &ComponentDescription,
    ) -> Result<ComponentType, ReflectError> {
        self.with_schema(|schema| schema.define(description))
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
