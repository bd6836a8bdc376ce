use std::mem;

use legion::storage::Component;
use legion::systems::CommandBuffer;
use legion::world::Entry;
use legion::{Entity, IntoQuery, IntoSoa, Resources, World, component};

use crate::adapter::script::{Edit, Script, with_type};
use crate::adapter::{Batch, Changes, Ecs, Marks};
use crate::components::{A, Columns, Position, Tag};
use crate::side::Ways;

impl Changes for World {
    fn spawn_batch() -> Ways<Self, Batch> {
        Ways::<Self, Batch>::new()
            .way("extend", |world, batch| _ = world.extend(batch.rows.iter().copied()))
            .way("extend with columns", |world, batch| {
                let Columns { transforms, positions, rotations, velocities } =
                    mem::take(&mut batch.columns);
                world.extend((transforms, positions, rotations, velocities).into_soa());
            })
    }

    fn add_remove_now() -> Ways<Self, Marks<Self>> {
        Ways::<Self, Marks<Self>>::new().round_trip(
            "entry",
            |world, marks| marks.iter().for_each(|&(entity, mark)| world.attach(entity, mark)),
            |world, marks| {
                marks.iter().for_each(|&(it, _)| world.entry(it).unwrap().remove_component::<A>())
            },
        )
    }

    fn add_remove_deferred() -> Ways<Self, Marks<Self>> {
        let add = deferred(|commands, marks: &Marks<Self>| {
            marks.iter().for_each(|&(entity, mark)| commands.add_component(entity, mark))
        });
        let remove = deferred(|commands, marks: &Marks<Self>| {
            marks.iter().for_each(|&(entity, _)| commands.remove_component::<A>(entity))
        });
        Ways::new().round_trip("CommandBuffer", add, remove)
    }

    fn play() -> Ways<Self, Script<Self>> {
        let play = deferred(|commands, script: &Script<Self>| {
            for &(entity, edit) in &script.edits {
                match edit {
                    Edit::Insert(extra, value) => {
                        with_type!(extra, T => commands.add_component(entity, T(value)))
                    }
                    Edit::Remove(extra) => {
                        with_type!(extra, T => commands.remove_component::<T>(entity))
                    }
                    Edit::Despawn => commands.remove(entity),
                }
            }
            commands.extend(script.spawns.clone());
        });
        Ways::new().way("CommandBuffer", play)
    }

    fn tag_all() -> Ways<Self> {
        Ways::<Self>::new().round_trip(
            "entry",
            |world, ()| for_all::<Position>(world, |mut entry| entry.add_component(Tag)),
            |world, ()| for_all::<Tag>(world, |mut entry| entry.remove_component::<Tag>()),
        )
    }

    /// legion has neither enable bits nor sparse storage.
    fn toggle(&mut self, _: &[Entity]) -> Ways<Self, Vec<Entity>> {
        Ways::new()
    }

    fn each_switched_on(&mut self, _: impl FnMut(Position)) {}
}

fn deferred<Input>(
    record: impl Fn(&mut CommandBuffer, &Input),
) -> impl FnMut(&mut World, &mut Input) {
    let (mut buffer, mut resources) = (None, Resources::default());
    move |world, input| {
        let commands = buffer.get_or_insert_with(|| CommandBuffer::new(world));
        record(commands, input);
        commands.flush(world, &mut resources);
    }
}

/// Goes from the last row to the first, which leaves no gap to fill.
fn for_all<T: Component>(world: &mut World, change: impl Fn(Entry)) {
    let entities: Vec<_> = Entity::query().filter(component::<T>()).iter(world).copied().collect();
    entities.into_iter().rev().for_each(|entity| change(world.entry(entity).unwrap()));
}
