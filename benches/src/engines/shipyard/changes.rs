use shipyard::{AddComponent, Delete, EntityId, IntoIter, View, ViewMut, World};

use crate::adapter::script::Script;
use crate::adapter::{Batch, Changes, Ecs, Marks};
use crate::components::{A, Position, Tag};
use crate::side::Ways;

impl Changes for World {
    fn spawn_batch() -> Ways<Self, Batch> {
        Ways::<Self, Batch>::new().way("bulk_add_entity", |world, batch| {
            _ = world.bulk_add_entity(batch.rows.iter().copied())
        })
    }

    fn add_remove_now() -> Ways<Self, Marks<Self>> {
        Ways::<Self, Marks<Self>>::new().round_trip(
            "ViewMut",
            |world, marks| {
                let mut view = world.borrow::<ViewMut<A>>().unwrap();
                marks.iter().for_each(|&(entity, mark)| view.add_component_unchecked(entity, mark))
            },
            |world, marks| {
                let mut view = world.borrow::<ViewMut<A>>().unwrap();
                marks.iter().for_each(|&(entity, _)| _ = view.delete(entity))
            },
        )
    }

    /// shipyard has no command buffer.
    fn add_remove_deferred() -> Ways<Self, Marks<Self>> {
        Ways::new()
    }

    fn play() -> Ways<Self, Script<Self>> {
        Ways::new()
    }

    fn tag_all() -> Ways<Self> {
        Ways::<Self>::new().round_trip(
            "add, clear",
            |world, ()| {
                let (positions, mut tags) =
                    world.borrow::<(View<Position>, ViewMut<Tag>)>().unwrap();
                positions.iter().ids().for_each(|entity| tags.add_component_unchecked(entity, Tag))
            },
            |world, ()| world.borrow::<ViewMut<Tag>>().unwrap().clear(),
        )
    }

    fn toggle(&mut self, entities: &[EntityId]) -> Ways<Self, Vec<EntityId>> {
        entities.iter().for_each(|&entity| self.attach_tag(entity));
        Ways::<Self, Vec<EntityId>>::new().round_trip(
            "delete, add",
            |world, entities| {
                let mut tags = world.borrow::<ViewMut<Tag>>().unwrap();
                entities.iter().for_each(|&entity| _ = tags.delete(entity))
            },
            |world, entities| {
                let mut tags = world.borrow::<ViewMut<Tag>>().unwrap();
                entities.iter().for_each(|&entity| tags.add_component_unchecked(entity, Tag))
            },
        )
    }

    fn each_switched_on(&mut self, visit: impl FnMut(Position)) {
        self.each_tagged(visit);
    }
}
