use bevy_ecs::prelude::*;
use bevy_ecs::world::CommandQueue;

use crate::adapter::script::{Edit, Script, with_type};
use crate::adapter::{Batch, Changes, Marks};
use crate::components::{A, Position, Tag};
use crate::side::Ways;

/// bevy has no enable bits; it recommends this storage for what is often added and removed.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct Switch;

impl Changes for World {
    fn spawn_batch() -> Ways<Self, Batch> {
        Ways::<Self, Batch>::new()
            .way("spawn_batch", |world, batch| _ = world.spawn_batch(batch.rows.iter().copied()))
    }

    fn add_remove_now() -> Ways<Self, Marks<Self>> {
        let add = |world: &mut Self, marks: &mut Marks<Self>| {
            marks.iter().for_each(|&(entity, mark)| _ = world.entity_mut(entity).insert(mark))
        };
        let add_batch =
            |world: &mut Self, marks: &mut Marks<Self>| world.insert_batch(marks.iter().copied());
        let remove = |world: &mut Self, marks: &mut Marks<Self>| {
            marks.iter().for_each(|&(entity, _)| _ = world.entity_mut(entity).remove::<A>())
        };
        Ways::new().round_trip("insert", add, remove).round_trip("insert_batch", add_batch, remove)
    }

    fn add_remove_deferred() -> Ways<Self, Marks<Self>> {
        let add = |commands: &mut Commands, marks: &Marks<Self>| {
            marks.iter().for_each(|&(entity, mark)| _ = commands.entity(entity).insert(mark))
        };
        let add_batch =
            |commands: &mut Commands, marks: &Marks<Self>| commands.insert_batch(marks.clone());
        let remove = |commands: &mut Commands, marks: &Marks<Self>| {
            marks.iter().for_each(|&(entity, _)| _ = commands.entity(entity).remove::<A>())
        };
        let ways = Ways::new().round_trip("insert", deferred(add), deferred(remove));
        ways.round_trip("insert_batch", deferred(add_batch), deferred(remove))
    }

    fn play() -> Ways<Self, Script<Self>> {
        let one_by_one = deferred(|commands, script: &Script<Self>| {
            record_edits(commands, script);
            script.spawns.iter().for_each(|&body| _ = commands.spawn(body));
        });
        let batched = deferred(|commands, script: &Script<Self>| {
            record_edits(commands, script);
            commands.spawn_batch(script.spawns.clone());
        });
        Ways::new().way("spawn", one_by_one).way("spawn_batch", batched)
    }

    fn tag_all() -> Ways<Self> {
        // Going from the last row to the first leaves no gap to fill.
        Ways::<Self>::new().round_trip(
            "insert_batch",
            |world, ()| {
                let entities = all_with::<Position>(world);
                world.insert_batch(entities.into_iter().rev().map(|entity| (entity, Tag)))
            },
            |world, ()| {
                let entities = all_with::<Tag>(world).into_iter().rev();
                entities.for_each(|entity| _ = world.entity_mut(entity).remove::<Tag>())
            },
        )
    }

    fn toggle(&mut self, entities: &[Entity]) -> Ways<Self, Vec<Entity>> {
        self.insert_batch(entities.iter().map(|&entity| (entity, Switch)));
        Ways::<Self, Vec<Entity>>::new().round_trip(
            "sparse-set remove, insert_batch",
            |world, all| all.iter().for_each(|&it| _ = world.entity_mut(it).remove::<Switch>()),
            |world, all| world.insert_batch(all.iter().map(|&entity| (entity, Switch))),
        )
    }

    fn each_switched_on(&mut self, visit: impl FnMut(Position)) {
        self.query_filtered::<&Position, With<Switch>>().iter(self).copied().for_each(visit);
    }
}

pub(super) fn deferred<Input>(
    record: impl Fn(&mut Commands, &Input),
) -> impl FnMut(&mut World, &mut Input) {
    let mut queue = CommandQueue::default();
    move |world, input| {
        record(&mut Commands::new(&mut queue, world), input);
        queue.apply(world);
    }
}

fn record_edits(commands: &mut Commands, script: &Script<World>) {
    for &(entity, edit) in &script.edits {
        let mut entity = commands.entity(entity);
        match edit {
            Edit::Insert(extra, value) => with_type!(extra, T => entity.insert(T(value))),
            Edit::Remove(extra) => with_type!(extra, T => entity.remove::<T>()),
            Edit::Despawn => entity.despawn(),
        }
    }
}

fn all_with<T: Component>(world: &mut World) -> Vec<Entity> {
    world.query_filtered::<Entity, With<T>>().iter(world).collect()
}
