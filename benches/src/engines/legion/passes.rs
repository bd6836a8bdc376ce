use legion::storage::PackOptions;
use legion::systems::{Builder, ParallelRunnable};
use legion::{
    Entity, EntityStore, GroupSource, IntoQuery, Read, Resources, Schedule, SystemBuilder, World,
    WorldOptions, Write, any,
};

use crate::adapter::{Lookups, Passes, RunCount};
use crate::components::{Goal, Mass, Position, Velocity};
use crate::kernels::{Integrate, Kernel, Shift, Spin, steer, steer_slices, steering};
use crate::side::Ways;

type Rows<K> = (Write<<K as Kernel>::Written>, Read<<K as Kernel>::Read>);
type Boids<'a> = (&'a mut Position, &'a mut Velocity, &'a Goal, &'a Mass);

impl Passes for World {
    fn iterate(&mut self) -> Ways<Self> {
        // A packed group lays the two columns of all archetypes end to end.
        let groups = vec![<(Position, Velocity)>::to_group()];
        let mut packed = Self::new(WorldOptions { groups });
        packed.move_from(self, &any());
        packed.pack(PackOptions::force());
        *self = packed;

        let [mut a, mut b] = [(); 2].map(|()| Rows::<Integrate>::query());
        Ways::<Self>::new()
            .way("for_each", move |world, ()| {
                a.for_each_mut(world, |(position, velocity)| position.0 += velocity.0)
            })
            .way("iter_chunks", move |world, ()| {
                for chunk in b.iter_chunks_mut(world) {
                    let (positions, velocities) = chunk.into_components();
                    Integrate::apply_to_slices(positions, velocities);
                }
            })
    }

    fn steer(&mut self) -> Ways<Self> {
        let (mut a, mut b, rules) = (Boids::query(), Boids::query(), steering());
        Ways::<Self>::new()
            .way("for_each", move |world, ()| {
                a.for_each_mut(world, |(position, velocity, goal, mass)| {
                    steer!(position, velocity, goal, mass, rules)
                })
            })
            .way("iter_chunks", move |world, ()| {
                for chunk in b.iter_chunks_mut(world) {
                    let (positions, velocities, goals, masses) = chunk.into_components();
                    steer_slices(positions, velocities, goals, masses, &rules);
                }
            })
    }

    fn parallel<K: Kernel>(&mut self) -> Ways<Self> {
        let [mut a, mut b] = [(); 2].map(|()| Rows::<K>::query());
        Ways::<Self>::new()
            .way("par_for_each", move |world, ()| {
                a.par_for_each_mut(world, |(written, read)| K::apply(written, read))
            })
            .way("iter_chunks on rayon", move |world, ()| {
                for (written, read) in b.iter_chunks_mut(world).map(|it| it.into_components()) {
                    K::apply_on_rayon(written, read);
                }
            })
    }

    fn three_systems(&mut self) -> Ways<Self> {
        let (mut whole, mut split) = (Schedule::builder(), Schedule::builder());
        whole.add_system(system::<Integrate>(Integrate::apply_to_slices));
        whole.add_system(system::<Spin>(Spin::apply_to_slices));
        whole.add_system(system::<Shift>(Shift::apply_to_slices));
        split.add_system(system::<Integrate>(Integrate::apply_on_rayon));
        split.add_system(system::<Spin>(Spin::apply_on_rayon));
        split.add_system(system::<Shift>(Shift::apply_on_rayon));
        let ways = Ways::new().way("parallel systems", execute(whole));
        ways.way("parallel systems and passes", execute(split))
    }

    fn empty_systems(&mut self, counts: &[RunCount]) -> Ways<Self, Vec<RunCount>> {
        let system =
            |count: RunCount| SystemBuilder::new("empty").build(move |_, _, _, _| count.raise());
        let (mut local, mut parallel) = (Schedule::builder(), Schedule::builder());
        for count in counts {
            local.add_thread_local(system(count.clone()));
            parallel.add_system(system(count.clone()));
        }
        Ways::new().way("one thread", execute(local)).way("parallel systems", execute(parallel))
    }

    fn random_get(&mut self, _: &[Entity]) -> Ways<Self, Lookups<Self>> {
        let mut positions = <&Position>::query();
        Ways::<Self, Lookups<Self>>::new()
            .way("Query::get", move |world, (entities, total)| {
                total.add(entities.iter().map(|&entity| *positions.get(world, entity).unwrap()))
            })
            .way("entry_ref", |world, (entities, total)| {
                let entries = entities.iter().map(|&entity| world.entry_ref(entity).unwrap());
                total.add(entries.map(|entry| *entry.into_component().unwrap()))
            })
    }
}

fn system<K: Kernel>(apply: fn(&mut [K::Written], &[K::Read])) -> impl ParallelRunnable {
    SystemBuilder::new("pass").with_query(Rows::<K>::query()).build(move |_, world, (), rows| {
        for (written, read) in rows.iter_chunks_mut(world).map(|it| it.into_components()) {
            apply(written, read);
        }
    })
}

fn execute<Input>(mut systems: Builder) -> impl FnMut(&mut World, &mut Input) {
    let (mut schedule, mut resources) = (systems.build(), Resources::default());
    move |world, _| schedule.execute(world, &mut resources)
}
