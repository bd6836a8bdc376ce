use super::world::{Plain, only};
use crate::adapter::script::{Edit, Script};
use crate::adapter::{Ecs, Lookups, Owners, Passes, Spawned};
use crate::components::{Body, Name, Position, Stock};
use crate::side::Ways;

/// Stands for an empty name, with or without an empty stock.
#[derive(Clone, Copy)]
struct Named {
    has_stock: bool,
}

impl Owners for Plain {
    fn spawn_owner(&mut self, body: Body) -> usize {
        let entity = self.spawn_body(body);
        self.column()[entity] = Some(Named { has_stock: true });
        entity
    }

    fn each_named(&mut self, mut visit: impl FnMut(Position, &Name, Option<&Stock>)) {
        let (name, stock) = Default::default();
        self.each_with(|_, it, Named { has_stock }| visit(it, &name, has_stock.then_some(&stock)));
    }

    fn spawn_despawn() -> Ways<Self, Spawned<Self>> {
        spawn_despawn(Self::spawn_body)
    }

    fn spawn_despawn_owners() -> Ways<Self, Spawned<Self>> {
        spawn_despawn(Self::spawn_owner)
    }

    fn add_remove_names() -> Ways<Self, Vec<usize>> {
        let set = |name: Option<Named>| {
            move |world: &mut Self, all: &mut Vec<usize>| {
                all.iter().for_each(|&entity| world.column()[entity] = name)
            }
        };
        Ways::new().round_trip("plain", set(Some(Named { has_stock: false })), set(None))
    }

    fn replace_owners() -> Ways<Self, Script<Self>> {
        only(|world, script: &mut Script<Self>| {
            for &(entity, edit) in &script.edits {
                assert!(matches!(edit, Edit::Despawn), "the script only despawns");
                world.destroy(entity);
            }
            script.spawns.iter().for_each(|&body| _ = world.spawn_owner(body));
        })
    }

    fn world_get() -> Ways<Self, Lookups<Self>> {
        Self::empty().random_get(&[])
    }
}

fn spawn_despawn(spawn: fn(&mut Plain, Body) -> usize) -> Ways<Plain, Spawned<Plain>> {
    Ways::<Plain, Spawned<Plain>>::new().round_trip(
        "plain",
        move |world, all| all.entities.extend(all.bodies.iter().map(|&it| spawn(world, it))),
        |world, all| all.entities.drain(..).for_each(|entity| world.destroy(entity)),
    )
}
