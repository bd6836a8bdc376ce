use throng::prelude::*;

use crate::adapter::script::{Edit, Script, with_type};
use crate::adapter::{Batch, Changes, Marks};
use crate::components::{A, Columns, Position, Tag};
use crate::side::Ways;

#[derive(Component)]
#[component(enableable)]
struct Switch;

impl Changes for World {
    fn spawn_batch() -> Ways<Self, Batch> {
        Ways::<Self, Batch>::new()
            .way("spawn_batch", |world, batch| _ = world.spawn_batch(batch.rows.iter().copied()))
            .way("spawn_columns", |world, Batch { columns, .. }| {
                let Columns { transforms, positions, rotations, velocities } = columns;
                world.spawn_columns((
                    &transforms[..],
                    &positions[..],
                    &rotations[..],
                    &velocities[..],
                ));
            })
    }

    fn add_remove_now() -> Ways<Self, Marks<Self>> {
        Ways::<Self, Marks<Self>>::new().round_trip(
            "insert, remove",
            |world, marks| marks.iter().for_each(|&(it, mark)| world.insert(it, mark).unwrap()),
            |world, marks| marks.iter().for_each(|&(it, _)| world.remove::<A>(it).unwrap()),
        )
    }

    fn add_remove_deferred() -> Ways<Self, Marks<Self>> {
        let add = deferred(|commands, marks: &Marks<Self>| {
            marks.iter().for_each(|&(entity, mark)| commands.insert(entity, mark))
        });
        let remove = deferred(|commands, marks: &Marks<Self>| {
            marks.iter().for_each(|&(entity, _)| commands.remove::<A>(entity))
        });
        Ways::new().round_trip("CommandBuffer", add, remove)
    }

    fn play() -> Ways<Self, Script<Self>> {
        let play = deferred(|commands, script: &Script<Self>| {
            for &(entity, edit) in &script.edits {
                match edit {
                    Edit::Insert(extra, it) => {
                        with_type!(extra, T => commands.insert(entity, T(it)))
                    }
                    Edit::Remove(extra) => with_type!(extra, T => commands.remove::<T>(entity)),
                    Edit::Despawn => commands.despawn(entity),
                }
            }
            script.spawns.iter().for_each(|&body| _ = commands.spawn(body));
        });
        Ways::new().way("CommandBuffer", play)
    }

    fn tag_all() -> Ways<Self> {
        Ways::<Self>::new().round_trip(
            "all",
            |world, ()| _ = world.all::<With<Position>>().insert(Tag),
            |world, ()| world.all::<With<Tag>>().remove::<Tag>(),
        )
    }

    fn toggle(&mut self, entities: &[Entity]) -> Ways<Self, Vec<Entity>> {
        entities.iter().for_each(|&entity| self.insert(entity, Switch).unwrap());
        let on_world = |is_on| {
            move |world: &mut Self, entities: &mut Vec<Entity>| {
                entities.iter().for_each(|&it| world.set_enabled::<Switch>(it, is_on).unwrap())
            }
        };
        let in_view = |is_on| {
            let mut switches = QueryState::<Toggle<Switch>>::new();
            move |world: &mut Self, entities: &mut Vec<Entity>| {
                let mut view = switches.query_mut(world);
                entities.iter().for_each(|&it| view.get_mut(it).unwrap().set_enabled(is_on))
            }
        };
        let ways = Ways::new().round_trip("set_enabled", on_world(false), on_world(true));
        ways.round_trip("Toggle", in_view(false), in_view(true))
    }

    fn each_switched_on(&mut self, visit: impl FnMut(Position)) {
        self.query_filtered::<&Position, With<Switch>>().iter().copied().for_each(visit);
    }
}

/// `Changes::toggle`, in a pass over the entities instead of by their handles.
pub(crate) fn toggle_in_pass(world: &mut World, entities: &[Entity]) -> Ways<World, Vec<Entity>> {
    entities.iter().for_each(|&entity| world.insert(entity, Switch).unwrap());
    let in_pass = |is_on| {
        let mut switches = QueryState::<Toggle<Switch>>::new();
        move |world: &mut World, _: &mut Vec<Entity>| {
            switches.query_mut(world).for_each(|mut switch| switch.set_enabled(is_on))
        }
    };
    Ways::new().round_trip("for_each", in_pass(false), in_pass(true))
}

pub(super) fn deferred<Input>(
    record: impl Fn(&mut CommandBuffer, &Input),
) -> impl FnMut(&mut World, &mut Input) {
    let mut commands = CommandBuffer::new();
    move |world, input| {
        record(&mut commands, input);
        commands.apply(world);
    }
}
