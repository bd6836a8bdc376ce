use hecs::{ColumnBatchBuilder, ColumnBatchType, CommandBuffer, Component, Entity, With, World};

use crate::adapter::script::{Edit, Script, with_type};
use crate::adapter::{Batch, Changes, Marks};
use crate::components::{A, Body, Position, Tag};
use crate::side::Ways;

impl Changes for World {
    fn spawn_batch() -> Ways<Self, Batch> {
        Ways::<Self, Batch>::new()
            .way("spawn_batch", |world, batch| _ = world.spawn_batch(batch.rows.iter().copied()))
            .way("spawn_column_batch", |world, Batch { rows, columns }| {
                let mut types = ColumnBatchType::new();
                types.add_bundle::<Body>();
                let batch = types.into_batch(rows.len() as u32);
                fill(&batch, &columns.transforms);
                fill(&batch, &columns.positions);
                fill(&batch, &columns.rotations);
                fill(&batch, &columns.velocities);
                world.spawn_column_batch(batch.build().unwrap());
            })
    }

    fn add_remove_now() -> Ways<Self, Marks<Self>> {
        Ways::<Self, Marks<Self>>::new().round_trip(
            "insert_one",
            |world, marks| marks.iter().for_each(|&(it, mark)| world.insert_one(it, mark).unwrap()),
            |world, marks| marks.iter().for_each(|&(it, _)| _ = world.remove_one::<A>(it).unwrap()),
        )
    }

    fn add_remove_deferred() -> Ways<Self, Marks<Self>> {
        let add = deferred(|commands, marks: &Marks<Self>| {
            marks.iter().for_each(|&(entity, mark)| commands.insert_one(entity, mark))
        });
        let remove = deferred(|commands, marks: &Marks<Self>| {
            marks.iter().for_each(|&(entity, _)| commands.remove_one::<A>(entity))
        });
        Ways::new().round_trip("CommandBuffer", add, remove)
    }

    fn play() -> Ways<Self, Script<Self>> {
        let one_by_one = deferred(|commands, script: &Script<Self>| {
            record_edits(commands, script);
            script.spawns.iter().for_each(|&body| commands.spawn(body));
        });
        let batched = deferred(|commands, script: &Script<Self>| {
            record_edits(commands, script);
            let bodies = script.spawns.clone();
            commands.queue(|world| _ = world.spawn_batch(bodies));
        });
        Ways::new().way("spawn", one_by_one).way("queued spawn_batch", batched)
    }

    fn tag_all() -> Ways<Self> {
        Ways::<Self>::new().round_trip(
            "insert_one",
            |world, ()| for_all::<Position>(world, |world, it| world.insert_one(it, Tag).unwrap()),
            |world, ()| for_all::<Tag>(world, |world, it| _ = world.remove_one::<Tag>(it).unwrap()),
        )
    }

    /// hecs has neither enable bits nor sparse storage.
    fn toggle(&mut self, _: &[Entity]) -> Ways<Self, Vec<Entity>> {
        Ways::new()
    }

    fn each_switched_on(&mut self, _: impl FnMut(Position)) {}
}

fn fill<T: Component + Copy>(batch: &ColumnBatchBuilder, values: &[T]) {
    let mut writer = batch.writer().unwrap();
    values.iter().for_each(|&value| _ = writer.push(value));
}

pub(super) fn deferred<Input>(
    record: impl Fn(&mut CommandBuffer, &Input),
) -> impl FnMut(&mut World, &mut Input) {
    let mut commands = CommandBuffer::new();
    move |world, input| {
        record(&mut commands, input);
        commands.run_on(world);
    }
}

fn record_edits(commands: &mut CommandBuffer, script: &Script<World>) {
    for &(entity, edit) in &script.edits {
        match edit {
            Edit::Insert(extra, it) => with_type!(extra, T => commands.insert_one(entity, T(it))),
            Edit::Remove(extra) => with_type!(extra, T => commands.remove_one::<T>(entity)),
            Edit::Despawn => commands.despawn(entity),
        }
    }
}

/// Goes from the last row to the first, which leaves no gap to fill.
fn for_all<T: Component>(world: &mut World, change: impl Fn(&mut World, Entity)) {
    let entities: Vec<_> = world.query_mut::<With<Entity, &T>>().into_iter().collect();
    entities.into_iter().rev().for_each(|entity| change(world, entity));
}
