//! Finding what a world holds and a schema lacks, before that makes a save which does not load.

use std::collections::BTreeSet;

use super::schema::Schema;
use crate::types::descriptor::Descriptor;
use crate::types::names::without_paths;
use crate::{SaveError, World};

impl Schema {
    /// Checks that it has every type that a save of `world` would hold. The world of an `App` does
    /// this at each save.
    ///
    /// ```
    /// # use throng::{Schema, prelude::*};
    /// #[derive(Component)]
    /// struct Tree;
    ///
    /// let mut world = World::new();
    /// world.spawn(Tree);
    /// assert!(Schema::new().check(&world).unwrap_err().to_string().contains("Tree"));
    /// assert!(Schema::new().component::<Tree>().check(&world).is_ok());
    /// ```
    pub fn check(&self, world: &World) -> Result<(), SaveError> {
        let (storage, parts, catalog) = (&world.storage, &world.parts, &self.catalog);
        let mut missing = BTreeSet::new();
        let mut check = |kind, held: &Descriptor, rust_name, entry: Entry<'_>| {
            if self.lacks(held, entry) {
                missing.insert(match held.key().record() {
                    Some(_) => format!(
                        "app.define_component(&description)?; // Of `{}`.",
                        held.stable_name()
                    ),
                    None => format!("app.register_{kind}::<{}>();", without_paths(rust_name)),
                });
            }
        };

        let archetypes = storage.live_chunks().map(|(_, it)| storage.archetype_of(it.group));
        let components: BTreeSet<_> = archetypes.flat_map(|it| &it.components).collect();
        for info in components.into_iter().map(|&it| &storage.registry[it]) {
            let entry = |name: &str| Some(catalog.components.get(name)?.descriptor);
            check("component", info.descriptor, (info.rust_name)(), &entry);
        }
        for held in storage.relations.others().map(|it| it.info.descriptor) {
            let entry = |name: &str| Some(catalog.relations.get(name)?.descriptor);
            check("relation", held, (held.rust_name)(), &entry);
        }
        let resources = parts.resources.iter().map(|it| it.1);
        let values = resources.chain(parts.systems.locals.0.values().map(|it| &**it));
        for held in values.map(|it| it.descriptor).filter(|it| !it.transient) {
            check("resource", held, (held.rust_name)(), &|name| catalog.resources.get(name));
        }
        // An empty queue needs no entry.
        for (info, ..) in parts.events.state().iter().filter_map(|it| it.1.readable().next()) {
            let entry = |name: &str| Some(catalog.events.get(name)??.descriptor);
            check("event", info.descriptor, (info.rust_name)(), &entry);
        }
        if missing.is_empty() {
            Ok(())
        } else {
            Err(SaveError::NotInSchema(missing.into_iter().collect()))
        }
    }

    /// Another type of the same name will not do. One that is discarded needs no entry, and one that
    /// is renamed needs that of its new name.
    fn lacks(&self, held: &Descriptor, entry: Entry<'_>) -> bool {
        let saved = held.stable_name();
        self.catalog.current_name(&saved).is_some_and(|name| {
            entry(name).is_none_or(|listed| name == saved && listed.key() != held.key())
        })
    }
}

/// Looks a name up among the schema's types of one kind.
type Entry<'a> = &'a dyn Fn(&str) -> Option<&'static Descriptor>;
