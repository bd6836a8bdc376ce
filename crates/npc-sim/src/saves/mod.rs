//! Save files.

mod check;
mod error;
mod format_1;
mod links;
mod migration;
mod patch;
mod schema;
#[cfg(test)]
mod tests;

use std::io::{Read, Write};
use std::sync::Arc;

use throng::{SaveError, SaveFile, Schema, World};

pub use self::error::LoadError;
pub use self::format_1::Format1Migration;
pub use self::migration::Migration;
pub(crate) use self::migration::SchemaChange;
pub(crate) use self::patch::SavedRules;
pub use self::schema::add_to_schema;
use crate::agent::Directory;
use crate::rules::InstalledRules;
use crate::{Game, Rules, Simulation, embed};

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
        world.load(reader, &add_to_schema(Schema::new(), &rules))?;
        after_load(&mut world, rules)?;
        Ok(Self::owning(world))
    }
}

/// Checks and completes the simulation in a world that `World::load` has filled.
///
/// # Errors
/// Fails as [`Simulation::load`] does. The world must then not be ticked.
pub fn after_load<G: Game>(
    world: &mut World,
    rules: impl Into<Arc<Rules<G>>>,
) -> Result<(), LoadError> {
    let rules = rules.into();
    format_1::complete(world);
    check::resources::<G>(world)?;
    world.insert_resource(Directory::of(world));
    patch::adapt_kinds(&rules, world)?;
    check::population(world, &rules)?;
    patch::adapt_to(&rules, world)?;
    check::agents(world, &rules)?;
    links::check(world, &rules)?;
    world.insert_resource(InstalledRules(rules));
    embed::after_restore(world);
    Ok(())
}
