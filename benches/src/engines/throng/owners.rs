use std::convert::identity;

use throng::prelude::*;

use super::changes::deferred;
use crate::adapter::script::Script;
use crate::adapter::{Lookups, Owners, Spawned};
use crate::components::{Body, Name, Position, Stock, owner};
use crate::side::Ways;

impl Owners for World {
    fn spawn_owner(&mut self, body: Body) -> Entity {
        self.spawn(owner(body))
    }

    fn each_named(&mut self, mut visit: impl FnMut(Position, &Name, Option<&Stock>)) {
        for (&position, name, stock) in self.query::<(&Position, &Name, Option<&Stock>)>() {
            visit(position, name, stock);
        }
    }

    fn spawn_despawn() -> Ways<Self, Spawned<Self>> {
        spawn_despawn(identity)
    }

    fn spawn_despawn_owners() -> Ways<Self, Spawned<Self>> {
        spawn_despawn(owner)
    }

    fn add_remove_names() -> Ways<Self, Vec<Entity>> {
        let add = deferred(|commands, all: &Vec<Entity>| {
            all.iter().for_each(|&entity| commands.insert(entity, Name::default()))
        });
        let remove = deferred(|commands, all: &Vec<Entity>| {
            all.iter().for_each(|&entity| commands.remove::<Name>(entity))
        });
        Ways::new().round_trip("CommandBuffer", add, remove)
    }

    fn replace_owners() -> Ways<Self, Script<Self>> {
        let play = deferred(|commands, script: &Script<Self>| {
            script.edits.iter().for_each(|&(entity, _)| commands.despawn(entity));
            script.spawns.iter().for_each(|&body| _ = commands.spawn(owner(body)));
        });
        Ways::new().way("CommandBuffer", play)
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
        move |world, all| all.entities.extend(all.bodies.iter().map(|&it| world.spawn(row(it)))),
        |world, all| all.entities.drain(..).for_each(|entity| world.despawn(entity).unwrap()),
    )
}
