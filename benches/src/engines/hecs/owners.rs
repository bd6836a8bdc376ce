use std::convert::identity;

use hecs::{Bundle, CommandBuffer, Entity, World};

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
        for (&position, name, stock) in self.query_mut::<(&Position, &Name, Option<&Stock>)>() {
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
            all.iter().for_each(|&entity| commands.insert_one(entity, Name::default()))
        });
        let remove = deferred(|commands, all: &Vec<Entity>| {
            all.iter().for_each(|&entity| commands.remove_one::<Name>(entity))
        });
        Ways::new().round_trip("CommandBuffer", add, remove)
    }

    fn replace_owners() -> Ways<Self, Script<Self>> {
        let despawn = |commands: &mut CommandBuffer, script: &Script<Self>| {
            script.edits.iter().for_each(|&(entity, _)| commands.despawn(entity))
        };
        let one_by_one = deferred(move |commands, script| {
            despawn(commands, script);
            script.spawns.iter().for_each(|&body| commands.spawn(owner(body)));
        });
        let batched = deferred(move |commands, script| {
            despawn(commands, script);
            let owners = script.spawns.clone().into_iter().map(owner);
            commands.queue(|world| _ = world.spawn_batch(owners));
        });
        Ways::new().way("spawn", one_by_one).way("queued spawn_batch", batched)
    }

    fn world_get() -> Ways<Self, Lookups<Self>> {
        Ways::<Self, Lookups<Self>>::new()
            .way("get", |world, (entities, total)| {
                total.add(entities.iter().map(|&entity| *world.get::<&Position>(entity).unwrap()))
            })
            .way("query_one_mut", |world, (entities, total)| {
                total.add(entities.iter().map(|&it| *world.query_one_mut::<&Position>(it).unwrap()))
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
