//! Finding what a world holds and a schema lacks, before that makes a save which does not load.

use std::collections::BTreeSet;

use super::schema::Schema;
use crate::types::catalog::ByName;
use crate::types::descriptor::Descriptor;
use crate::types::names::without_paths;
use crate::{LoadError, SaveError, World};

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

        let archetypes = storage.live_chunks().map(|(_, it)| storage.archetype_of(it.group));
        let components: BTreeSet<_> = archetypes.flat_map(|it| &it.components).collect();
        for info in components.into_iter().map(|&it| &storage.registry[it]) {
            if self.lacks(&catalog.components, info.descriptor) {
                missing.insert(("component", without_paths((info.rust_name)())));
            }
        }
        for descriptor in storage.relations.others().map(|it| it.info.descriptor) {
            if self.lacks(&catalog.relations, descriptor) {
                missing.insert(("relation", without_paths((descriptor.rust_name)())));
            }
        }
        let resources = parts.resources.iter().map(|it| it.1);
        let values = resources.chain(parts.systems.locals.0.values().map(|it| &**it));
        for descriptor in values.map(|it| it.descriptor).filter(|it| !it.transient) {
            if self.lacks(&catalog.resources, descriptor) {
                missing.insert(("resource", without_paths((descriptor.rust_name)())));
            }
        }
        // An empty queue needs no entry.
        for (info, ..) in parts.events.state().iter().filter_map(|it| it.1.readable().next()) {
            if self.lacks(&catalog.events, info.descriptor) {
                missing.insert(("event", without_paths((info.rust_name)())));
            }
        }
        if missing.is_empty() {
            Ok(())
        } else {
            Err(SaveError::NotInSchema(missing.into_iter().collect()))
        }
    }

    /// It asks as a load does, so a type that it discards is not lacking.
    fn lacks<T: Copy>(&self, types: &ByName<T>, descriptor: &Descriptor) -> bool {
        let found = self.catalog.find(types, &descriptor.saved_type());
        matches!(found, Err(LoadError::UnknownType { .. }))
    }
}
