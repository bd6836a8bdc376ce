use std::convert::identity;

use bevy_ecs::prelude::*;

use super::changes::deferred;
use crate::adapter::script::Script;
use crate::adapter::{Lookups, Owners, Spawned};
use crate::components::{Body, Name, Position, Stock, owner};
use crate::side::Ways;

impl Owners for World {
    fn spawn_owner(&mut self, body: Body) -> Entity {
        self.spawn(owner(body)).id()
    }

    fn each_named(&mut self, mut visit: impl FnMut(Position, &Name, Option<&Stock>)) {
        let mut rows = self.query::<(&Position, &Name, Option<&Stock>)>();
        rows.iter(self).for_each(|(&position, name, stock)| visit(position, name, stock));
    }

    fn spawn_despawn() -> Ways<Self, Spawned<Self>> {
        spawn_despawn(identity)
    }

    fn spawn_despawn_owners() -> Ways<Self, Spawned<Self>> {
        spawn_despawn(owner)
    }

    fn add_remove_names() -> Ways<Self, Vec<Entity>> {
        let add = |commands: &mut Commands, all: &Vec<Entity>| {
            all.iter().for_each(|&entity| _ = commands.entity(entity).insert(Name::default()))
        };
        let add_batch = |commands: &mut Commands, all: &Vec<Entity>| {
            commands.insert_batch(all.clone().into_iter().map(|entity| (entity, Name::default())))
        };
        let remove = |commands: &mut Commands, all: &Vec<Entity>| {
            all.iter().for_each(|&entity| _ = commands.entity(entity).remove::<Name>())
        };
        let ways = Ways::new().round_trip("insert", deferred(add), deferred(remove));
        ways.round_trip("insert_batch", deferred(add_batch), deferred(remove))
    }

    fn replace_owners() -> Ways<Self, Script<Self>> {
        let despawn = |commands: &mut Commands, script: &Script<Self>| {
            script.edits.iter().for_each(|&(entity, _)| commands.entity(entity).despawn())
        };
        let one_by_one = deferred(move |commands, script| {
            despawn(commands, script);
            script.spawns.iter().for_each(|&body| _ = commands.spawn(owner(body)));
        });
        let batched = deferred(move |commands, script| {
            despawn(commands, script);
            commands.spawn_batch(script.spawns.clone().into_iter().map(owner));
        });
        Ways::new().way("spawn", one_by_one).way("spawn_batch", batched)
    }

    fn world_get() -> Ways<Self, Lookups<Self>> {
        Ways::<Self, Lookups<Self>>::new().way("World::get", |world, (entities, total)| {
            total.add(entities.iter().map(|&entity| *world.get(entity).unwrap()))
        })
    }
}

fn spawn_despawn<B: Bundle>(row: impl Fn(Body) -> B + 'static) -> Ways<World, Spawned<World>> {
    Ways::<World, Spawned<World>>::new().round_trip(
        "spawn, despawn",
        move |world, all| {
            all.entities.extend(all.bodies.iter().map(|&it| world.spawn(row(it)).id()))
        },
        |world, all| all.entities.drain(..).for_each(|entity| _ = world.despawn(entity)),
    )
}
