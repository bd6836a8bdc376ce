//! An entity's parent and children.

use crate::{Entity, World};

impl World {
    /// The entity's parent; `None` if it has none or is dead.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.hierarchy.parent(entity).filter(|_| self.contains(entity))
    }

    /// The entity's children, in the order in which they were attached; none if it is dead.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> + use<'_> {
        self.hierarchy
            .children(self.hierarchy.first_child(entity).filter(|_| self.contains(entity)))
    }
}
