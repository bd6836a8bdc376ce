//! Spawning the entities of a scene.

use super::definition::Scene;
use crate::world::batch::open::Batch;
use crate::{Entity, EntityError, World};

/// The entities that one merge of a [`Scene`] has spawned or, from a command, `Pending` handles
/// for them.
#[derive(Clone, Debug)]
pub struct Merged<Id = Entity> {
    scene: Scene,
    ids: Vec<Id>,
}

impl<Id: Copy> Merged<Id> {
    #[doc(hidden)]
    pub fn new(scene: &Scene, ids: Vec<Id>) -> Self {
        Self { scene: scene.clone(), ids }
    }

    /// All of them. For a text scene they are in the file's order. Otherwise the roots come first,
    /// as they were chosen, and then their descendants level by level.
    pub fn entities(&self) -> &[Id] {
        &self.ids
    }

    /// Those that have no parent in the scene.
    pub fn roots(&self) -> impl Iterator<Item = Id> {
        let members = self.scene.0.contents.template.members.iter();
        members.zip(&self.ids).filter(|(member, _)| member.parent.is_none()).map(|(_, &id)| id)
    }

    /// What has become of an entity of the world that the scene was taken from.
    pub fn get(&self, original: Entity) -> Option<Id> {
        self.scene.0.contents.positions.get(&original).map(|&position| self.ids[position])
    }

    /// The one that has this label in a text scene.
    pub fn labelled(&self, label: &str) -> Option<Id> {
        self.scene.0.contents.labels.get(label).map(|&position| self.ids[position])
    }
}

impl World {
    /// Spawns the entities of a [`Scene`], with new ids and with their links mapped. They get the
    /// required components that they lack. Hooks run once all of them are in place.
    ///
    /// Every value is made before anything changes, so a panic in a type's `Deserialize` or
    /// `Default` spawns nothing. So does a required [`ChildOf`](crate::ChildOf) that names a dead
    /// parent, which panics too.
    #[track_caller]
    pub fn merge(&mut self, scene: &Scene) -> Merged {
        match Batch::run(self, |batch| batch.merge(scene)) {
            Ok(ids) => Merged::new(scene, ids),
            Err(error) => panic!("a component of the scene requires what cannot be added: {error}"),
        }
    }
}

impl Batch<'_, '_> {
    /// Spawns all entities of the scene, or none.
    pub fn merge(&mut self, scene: &Scene) -> Result<Vec<Entity>, EntityError> {
        let upcoming = (0..scene.len()).map(|nth| self.world.storage.entities.upcoming(nth));
        let decoder = scene.decoder(upcoming.collect());
        scene.0.contents.template.stage(self.arena, decoder).spawn(self)
    }
}
