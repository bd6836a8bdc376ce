//! Workloads that take one call for each entity, or whose components own memory.

use super::passes::random_get;
use crate::adapter::script::{Script, write_turnover};
use crate::adapter::{Owners, Spawned};
use crate::checksum::{self, Sum};
use crate::components::{A, body};
use crate::engines::on_engines;
use crate::random::shuffled;
use crate::side::Ways;
use crate::{Row, Scale, Side};

macro_rules! contest {
    ($($side:tt)*) => { Ok(on_engines!([bevy_ecs::world::World, hecs::World] $($side)*)) };
}

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let (few, rows) = (scale.of(10_000), scale.of(100_000));
    let (calls, commands) = ((2 * few, "call"), (2 * (rows / 10), "command"));
    vec![
        Row::new(
            "World::get 10,000",
            (few, "get"),
            move || contest!(W => random_get::<W>(few, |_, _| W::world_get())),
        ),
        Row::new(
            "Immediate spawn, despawn",
            calls,
            move || contest!(W => spawn_despawn(few, W::spawn_despawn())),
        ),
        Row::new(
            "Immediate spawn, despawn: owning",
            calls,
            move || contest!(W => spawn_despawn(few, W::spawn_despawn_owners())),
        ),
        Row::new(
            "Deferred add, remove: 10%, owning",
            commands,
            move || contest!(W => add_remove::<W>(rows)),
        ),
        Row::new(
            "Deferred despawn, spawn: 10%, owning",
            commands,
            move || contest!(W => replace::<W>(rows)),
        ),
    ]
}

fn spawn_despawn<World: Owners>(rows: usize, ways: Ways<World, Spawned<World>>) -> Side {
    let spawned = Spawned { bodies: (0..rows).map(body).collect(), entities: Vec::new() };
    Side::new(World::ENGINE, ways, World::empty(), spawned, bodies_and_names)
}

fn add_remove<World: Owners>(rows: usize) -> Side {
    let (world, entities) = World::of_bodies(rows);
    let named = shuffled(rows, 0).into_iter().take(rows / 10).map(|row| entities[row]).collect();
    Side::new(World::ENGINE, World::add_remove_names(), world, named, bodies_and_names)
}

fn replace<World: Owners>(rows: usize) -> Side {
    let (mut world, ways) = (World::empty(), World::replace_owners());
    (0..rows).for_each(|row| _ = world.spawn_owner(body(row)));
    Side::prepared(World::ENGINE, ways, world, Script::new(), write_turnover, bodies_and_names)
}

fn bodies_and_names<World: Owners, Input>(world: &mut World, _: &Input) -> u64 {
    let mut named = Sum::default();
    world.each_named(|position, name, stock| {
        named.add(position, A((name.0.len() + stock.map_or(0, |it| it.0.len() + 1)) as u32))
    });
    checksum::sequence([named.0, checksum::bodies(world)])
}
