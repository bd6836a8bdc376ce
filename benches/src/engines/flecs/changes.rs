use flecs_ecs::prelude::*;

use crate::adapter::script::{Edit, Script, with_type};
use crate::adapter::{Batch, Changes, Marks};
use crate::components::{A, Body, Position, Tag};
use crate::side::Ways;

#[derive(Component)]
struct Switch;

impl Changes for World {
    fn spawn_batch() -> Ways<Self, Batch> {
        Ways::<Self, Batch>::new().way("entity_bulk", |world, Batch { rows, columns }| {
            world
                .entity_bulk(rows.len() as u32)
                .set(&columns.transforms)
                .set(&columns.positions)
                .set(&columns.rotations)
                .set(&columns.velocities)
                .build();
        })
    }

    fn add_remove_now() -> Ways<Self, Marks<Self>> {
        Ways::<Self, _>::new().round_trip(
            "set, remove",
            |world, marks| add(world, marks),
            |world, marks| remove(world, marks),
        )
    }

    fn add_remove_deferred() -> Ways<Self, Marks<Self>> {
        Ways::<Self, _>::new().round_trip(
            "defer",
            |world, marks| world.defer(|| add(world, marks)),
            |world, marks| world.defer(|| remove(world, marks)),
        )
    }

    fn play() -> Ways<Self, Script<Self>> {
        Ways::<Self, Script<Self>>::new().way("defer", |world, script| {
            world.defer_begin();
            for &(entity, edit) in &script.edits {
                let entity = world.entity_from_id(entity);
                match edit {
                    Edit::Insert(extra, value) => with_type!(extra, T => entity.set(T(value))),
                    Edit::Remove(extra) => with_type!(extra, T => entity.remove(T::id())),
                    Edit::Despawn => entity.destruct(),
                }
            }
            script.spawns.iter().for_each(|&body| _ = spawn(world, body));
            world.defer_end();
        })
    }

    fn tag_all() -> Ways<Self> {
        // Going from the last row to the first leaves no gap to fill.
        let tag = |world: &mut Self, (): &mut ()| {
            let mut entities = Vec::new();
            world.new_query::<&Position>().run(|mut table| {
                while table.next() {
                    entities.extend_from_slice(table.entities());
                }
            });
            entities.iter().rev().for_each(|&it| _ = world.entity_from_id(it).add(Tag::id()));
        };
        Ways::new().round_trip("add, remove_all", tag, |world, ()| world.remove_all(Tag::id()))
    }

    fn toggle(&mut self, entities: &[Entity]) -> Ways<Self, Vec<Entity>> {
        let switch = self.component::<Switch>().add_trait::<flecs::CanToggle>().id();
        entities.iter().for_each(|&it| _ = self.entity_from_id(it).add(switch).enable(switch));
        Ways::<Self, Vec<Entity>>::new().round_trip(
            "disable, enable",
            move |world, all| {
                all.iter().for_each(|&it| _ = world.entity_from_id(it).disable(switch))
            },
            move |world, all| {
                all.iter().for_each(|&it| _ = world.entity_from_id(it).enable(switch))
            },
        )
    }

    fn each_switched_on(&mut self, mut visit: impl FnMut(Position)) {
        self.query::<&Position>().with(Switch::id()).build().each(|&position| visit(position));
    }
}

fn add(world: &World, marks: &Marks<World>) {
    marks.iter().for_each(|&(entity, mark)| _ = world.entity_from_id(entity).set(mark));
}

fn remove(world: &World, marks: &Marks<World>) {
    marks.iter().for_each(|&(entity, _)| _ = world.entity_from_id(entity).remove(A::id()));
}

#[inline]
pub(super) fn spawn(world: &World, (transform, position, rotation, velocity): Body) -> Entity {
    world.entity().set(transform).set(position).set(rotation).set(velocity).id()
}
