//! A world as plain vectors, and the simpler workloads on it.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use crate::Engine;
use crate::adapter::script::{Edit, Script, with_type};
use crate::adapter::{
    Batch, Changes, Ecs, Features, Groups, Lookups, Marks, Passes, RunCount, Tally, Writes,
};
use crate::components::{A, Body, Boid, Data, Goal, Mass, Position, Velocity};
use crate::kernels::{Integrate, Kernel, Localize, Shift, Spin, nudge, steer, steering};
use crate::side::Ways;

/// A `Vec<Option<T>>` for each type. An entity is an index, and it lives while it has a position.
#[derive(Default)]
pub(crate) struct Plain {
    columns: HashMap<TypeId, Box<dyn Any>>,
    pub(super) spawned: usize,
}

#[derive(Clone, Copy)]
struct Flag;

#[derive(Clone, Copy)]
struct Target(usize);

impl Plain {
    pub(super) fn column<T: Copy + 'static>(&mut self) -> &mut [Option<T>] {
        let column = self.columns.entry(TypeId::of::<T>());
        let column = column.or_insert_with(|| Box::new(Vec::<Option<T>>::new()));
        let column: &mut Vec<_> = column.downcast_mut().expect("it is filed under its type");
        column.resize(self.spawned, None);
        column
    }

    pub(super) fn spawn(&mut self, position: Position, velocity: Velocity) -> usize {
        let entity = self.spawned;
        self.spawned += 1;
        self.attach(entity, position);
        self.attach(entity, velocity);
        entity
    }

    pub(super) fn get<T: Data>(&mut self, entity: usize) -> T {
        self.column()[entity].expect("the entity has the component")
    }

    pub(super) fn apply<K: Kernel>(&mut self) {
        let read = self.column::<K::Read>().to_vec();
        for pair in self.column::<K::Written>().iter_mut().zip(read) {
            if let (Some(written), Some(read)) = pair {
                K::apply(written, &read);
            }
        }
    }

    pub(super) fn each_with<T: Copy + 'static>(
        &mut self,
        mut visit: impl FnMut(usize, Position, T),
    ) {
        let positions = self.column::<Position>().to_vec();
        for (entity, pair) in positions.into_iter().zip(self.column::<T>()).enumerate() {
            if let (Some(position), Some(value)) = pair {
                visit(entity, position, *value);
            }
        }
    }
}

pub(super) fn only<Input>(
    step: impl FnMut(&mut Plain, &mut Input) + 'static,
) -> Ways<Plain, Input> {
    Ways::new().way("plain", step)
}

fn set_flags<Input>(flag: Option<Flag>) -> impl FnMut(&mut Plain, &mut Input) {
    move |world, _| world.column().fill(flag)
}

impl Ecs for Plain {
    const ENGINE: Engine = Engine::Other("the reference");
    type Entity = usize;

    fn empty() -> Self {
        Self::default()
    }

    fn spawn_body(&mut self, (transform, position, rotation, velocity): Body) -> usize {
        let entity = self.spawn(position, velocity);
        self.attach(entity, transform);
        self.attach(entity, rotation);
        entity
    }

    fn spawn_boid(&mut self, (position, velocity, goal, mass): Boid) {
        let entity = self.spawn(position, velocity);
        self.attach(entity, goal);
        self.attach(entity, mass);
    }

    fn attach<T: Data>(&mut self, entity: usize, value: T) {
        self.column()[entity] = Some(value);
    }

    fn attach_tag(&mut self, entity: usize) {
        self.column()[entity] = Some(Flag);
    }

    fn destroy(&mut self, entity: usize) {
        self.column::<Position>()[entity] = None;
    }

    fn each<T: Data>(&mut self, visit: impl FnMut(usize, Position, T)) {
        self.each_with(visit);
    }

    fn each_tagged(&mut self, mut visit: impl FnMut(Position)) {
        self.each_with(|_, position, Flag| visit(position));
    }
}

impl Passes for Plain {
    fn iterate(&mut self) -> Ways<Self> {
        self.parallel::<Integrate>()
    }

    fn steer(&mut self) -> Ways<Self> {
        let rules = steering();
        only(move |world, ()| {
            for boid in 0..world.spawned {
                let (mut position, mut velocity): (Position, Velocity) =
                    (world.get(boid), world.get(boid));
                steer!(position, velocity, world.get::<Goal>(boid), world.get::<Mass>(boid), rules);
                world.attach(boid, position);
                world.attach(boid, velocity);
            }
        })
    }

    fn parallel<K: Kernel>(&mut self) -> Ways<Self> {
        only(|world, ()| world.apply::<K>())
    }

    fn three_systems(&mut self) -> Ways<Self> {
        only(|world, ()| {
            world.apply::<Integrate>();
            world.apply::<Spin>();
            world.apply::<Shift>();
        })
    }

    fn empty_systems(&mut self, _: &[RunCount]) -> Ways<Self, Vec<RunCount>> {
        only(|_, counts: &mut Vec<_>| counts.iter().for_each(RunCount::raise))
    }

    fn random_get(&mut self, _: &[usize]) -> Ways<Self, Lookups<Self>> {
        only(|world, (entities, total): &mut Lookups<Self>| {
            total.add(entities.iter().map(|&entity| world.get(entity)))
        })
    }
}

impl Changes for Plain {
    fn spawn_batch() -> Ways<Self, Batch> {
        only(|world, batch: &mut Batch| batch.rows.iter().for_each(|&it| _ = world.spawn_body(it)))
    }

    fn add_remove_now() -> Ways<Self, Marks<Self>> {
        Ways::<Self, Marks<Self>>::new().round_trip(
            "plain",
            |world, marks| marks.iter().for_each(|&(entity, mark)| world.attach(entity, mark)),
            |world, _| world.column::<A>().fill(None),
        )
    }

    fn add_remove_deferred() -> Ways<Self, Marks<Self>> {
        Self::add_remove_now()
    }

    fn play() -> Ways<Self, Script<Self>> {
        only(|world, script: &mut Script<Self>| {
            for &(entity, edit) in &script.edits {
                match edit {
                    Edit::Insert(extra, it) => with_type!(extra, T => world.attach(entity, T(it))),
                    Edit::Remove(extra) => {
                        with_type!(extra, T => world.column::<T>()[entity].take())
                    }
                    Edit::Despawn => world.destroy(entity),
                }
            }
            script.spawns.iter().for_each(|&body| _ = world.spawn_body(body));
        })
    }

    fn tag_all() -> Ways<Self> {
        Ways::new().round_trip("plain", set_flags(Some(Flag)), set_flags(None))
    }

    fn toggle(&mut self, _: &[usize]) -> Ways<Self, Vec<usize>> {
        Ways::new().round_trip("plain", set_flags(None), set_flags(Some(Flag)))
    }

    fn each_switched_on(&mut self, visit: impl FnMut(Position)) {
        self.each_tagged(visit);
    }
}

impl Features for Plain {
    fn hooks(&mut self) -> Ways<Self, Marks<Self>> {
        Ways::<Self, Marks<Self>>::new().round_trip(
            "plain",
            |world, marks| {
                for &(entity, mark) in &*marks {
                    world.attach(entity, mark);
                    Tally::added(mark);
                }
            },
            |world, _| world.column().iter_mut().filter_map(Option::take).for_each(Tally::removed),
        )
    }

    fn relations(&mut self) -> Ways<Self, Groups<Self>> {
        Ways::<Self, Groups<Self>>::new().round_trip(
            "plain",
            |world, groups| {
                groups.pairs().for_each(|(it, target)| world.column()[it] = Some(Target(target)));
                for (target, sources) in &groups.members {
                    groups.walked.add(world.get(*target), sources.iter().map(|&it| world.get(it)));
                }
            },
            |world, _| world.column::<Target>().fill(None),
        )
    }

    fn each_pair(&mut self, mut visit: impl FnMut(Position, Position)) {
        let positions = self.column::<Position>().to_vec();
        self.each_with(|_, source, Target(target)| visit(source, positions[target].unwrap()));
    }

    fn change_filter(&mut self) -> Ways<Self, Writes<Self>> {
        only(|world, writes: &mut Writes<Self>| {
            writes.advance().iter().for_each(|&it| nudge(world.column()[it].as_mut().unwrap()));
            world.apply::<Localize>();
        })
    }

    fn dynamic_query(&mut self) -> Ways<Self> {
        self.iterate()
    }
}
