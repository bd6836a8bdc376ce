//! Making anchors for a storage's entities, and finding them again.

use super::anchors::Anchor;
use super::storage::Storage;
use crate::Entity;

impl Storage {
    /// Notes an entity, if it is alive.
    pub(crate) fn anchor(&self, entity: Entity) -> Option<Anchor> {
        let anchor = self.anchor_of(entity)?;
        let mut anchors = self.anchors.lock();
        if anchors.len() > 2 * self.entities.alive() {
            anchors.retain(|it| self.entities.location(it.entity).is_some());
        }
        anchors.insert(anchor.clone());
        Some(anchor)
    }

    /// Whether the anchor's entity is alive here, and is the one that it was made for.
    pub(crate) fn holds(&self, anchor: &Anchor) -> bool {
        self.entities.place(anchor.entity).is_some() && self.anchors.lock().contains(anchor)
    }

    /// Takes on the anchors of `source`, whose image this has just become. A prefab may be younger
    /// than a snapshot, so its own stay where their entities are still as they were.
    pub(crate) fn copy_anchors(&mut self, source: &Self) {
        let mut anchors = self.anchors.lock();
        anchors.retain(|it| self.anchor_of(it.entity).as_ref() == Some(it));
        anchors.extend(source.anchors.lock().iter().cloned());
    }

    #[cfg(feature = "serde")]
    pub(crate) fn living_anchors(&self) -> Vec<Anchor> {
        let anchors = self.anchors.lock();
        anchors.iter().filter(|it| self.entities.location(it.entity).is_some()).cloned().collect()
    }

    fn anchor_of(&self, entity: Entity) -> Option<Anchor> {
        let archetype =
            self.archetype_of(self.chunks[self.entities.location(entity)?.chunk()].group);
        let components = self.registry.by_name(&archetype.components).into_iter();
        let components = components.map(|it| self.registry.name(it).to_owned()).collect();
        Some(Anchor { entity, components })
    }
}
