//! Save files.

use std::io::{Read, Write};
use std::sync::Arc;

use throng::{SaveError, SaveFile, Schema};

use super::facade::Simulation;
use crate::behaviour::Rules;
use crate::embed;
use crate::prelude::*;

impl<G: Game> Simulation<G> {
    /// Writes the state, with the map, the settings and the game's own data, but not the rules.
    ///
    /// # Errors
    /// Fails if the writer does, or if one of the game's values cannot be serialized.
    pub fn save(&self, writer: impl Write) -> Result<(), SaveError> {
        self.world().save(writer)
    }

    /// Saves to a path, which holds the earlier file or the new one, whole, at every moment.
    ///
    /// # Errors
    /// Fails as [`save`](Self::save) does, and then leaves the earlier file.
    pub fn save_to(&self, file: SaveFile) -> Result<(), SaveError> {
        file.write(self.world())
    }

    /// Reads a [save](Self::save). Under the same rules, it continues exactly as the original would.
    ///
    /// Kinds, needs, tasks and actions go by name, and so do the fields of the game's types. Agents
    /// whose domain has changed cancel their task, which ends its claim, and plan again.
    ///
    /// # Errors
    /// Nothing in the save is trusted. It is refused if it is damaged, is of another game, or holds a
    /// state that the simulation cannot go on from.
    pub fn load(rules: impl Into<Arc<Rules<G>>>, reader: impl Read) -> Result<Self, LoadError> {
        let (rules, mut world) = (rules.into(), World::new());
        world.load(reader, &embed::add_to_schema(Schema::new(), &rules))?;
        embed::after_load(&mut world, rules)?;
        Ok(Self::owning(world))
    }
}
