//! Turning a save into a world. Nothing in the file is trusted, and all is built on the side.

use std::io::Read;

use super::footprint::default_budget;
use super::format::Body;
use super::frame::MAX_LENGTH;
use super::marks::load_marks;
use super::parse::Parsed;
use super::rows::RowLoader;
use crate::encoding::save_error::corrupt;
use crate::layout::relations::all::RelationStores;
use crate::layout::relations::walk::has_cycle;
use crate::layout::storage::{Storage, WorldId};
use crate::types::catalog::Loader;
use crate::types::input::MAX_COUNT;
use crate::world::snapshot::report_vanished;
use crate::{ChildOf, Component, LoadError, Schema, World};

impl World {
    /// Replaces the state with that of a save, and reads no further than its end. An error leaves
    /// the world as it was. See [`save`](Self::save) and [`Schema`] for examples.
    ///
    /// It acts like a [`restore`](Self::restore), except that every transient component gets its
    /// default, and that a resource stays if the game set it up and the saved world never had it.
    /// Setting up ends with the world's first tick, save, load or restore.
    ///
    /// Systems carry on from the state that was saved under their names.
    pub fn load(&mut self, reader: impl Read, schema: &Schema) -> Result<(), LoadError> {
        self.check_can_load()?;
        let Parsed { mut body, parts, encoding, length } =
            Parsed::read(reader, schema.memory_limit.unwrap_or(MAX_LENGTH))?;
        let loader =
            &Loader { catalog: &schema.catalog, encoding, change_version: body.change_version };
        if body.tick > MAX_COUNT || body.change_version > MAX_COUNT {
            return Err(corrupt("its tick or change version is absurd"));
        }
        let budget = schema.memory_limit.unwrap_or(default_budget(length));
        let mut storage = RowLoader::load(&body, loader, budget, &mut self.parts.events)?;
        load_marks(&mut storage, &body, &parts.row_marks, &schema.catalog)?;
        if schema.catalog.current_name(&(ChildOf::DESCRIPTOR.name)()).is_none() {
            body.children.clear();
        }
        let living_at = |index| storage.entities.living_at(index);
        storage.relations = RelationStores::load(&parts.relations, loader, living_at)?;
        load_hierarchy(&mut storage, &body)?;
        let mut state = self.parts.load(parts, loader)?;
        self.check_systems(&mut state, schema)?;
        self.parts.claim_names(&state);

        let at_risk = self.entities_at_risk(&storage);
        report_vanished(at_risk, &storage, &mut self.parts.events);
        self.disown_cosmetics();
        self.install(Some(storage), WorldId::default(), body.tick, state, Default::default());
        Ok(())
    }
}

fn load_hierarchy(storage: &mut Storage, body: &Body) -> Result<(), LoadError> {
    for &index in &body.children {
        let child = storage.entities.living_at(index);
        match child.and_then(|child| Some((child, storage.get::<ChildOf>(child)?.0))) {
            Some((child, parent)) if storage.entities.location(parent).is_some() => {
                storage.relations.attach(child, parent, &mut storage.drops)
            }
            _ => {
                return Err(corrupt(format!(
                    "entity id {index} is listed as a child, but has no living parent"
                )));
            }
        }
    }
    let children = storage.entities.iter().filter(|&it| storage.get::<ChildOf>(it).is_some());
    let graph = storage.relations.graph::<ChildOf>();
    if children.count() != graph.map_or(0, |it| it.len()) || graph.is_some_and(has_cycle) {
        return Err(corrupt("its hierarchy has a cycle, or leaves out a child"));
    }
    Ok(())
}
