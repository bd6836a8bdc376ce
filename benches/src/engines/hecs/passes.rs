use hecs::{Entity, PreparedQuery, World};
use rayon::prelude::*;

use crate::THREADS;
use crate::adapter::{Lookups, Passes, RunCount};
use crate::components::{Goal, Mass, Position, Velocity};
use crate::kernels::{Integrate, Kernel, Shift, Spin, steer, steer_slices, steering};
use crate::side::Ways;

type Boids<'a> = (&'a mut Position, &'a mut Velocity, &'a Goal, &'a Mass);

impl Passes for World {
    fn iterate(&mut self) -> Ways<Self> {
        let mut prepared = PreparedQuery::<(&mut Position, &Velocity)>::new();
        Ways::<Self>::new()
            .way("PreparedQuery", move |world, ()| {
                prepared.query_mut(world).for_each(|(position, velocity)| position.0 += velocity.0)
            })
            .way("query_mut", |world, ()| {
                for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
                    position.0 += velocity.0;
                }
            })
            .way("columns", |world, ()| columns::<Integrate>(world, Integrate::apply_to_slices))
    }

    fn steer(&mut self) -> Ways<Self> {
        let (mut prepared, rules) = (PreparedQuery::<Boids>::new(), steering());
        Ways::<Self>::new()
            .way("PreparedQuery", move |world, ()| {
                prepared.query_mut(world).for_each(|(position, velocity, goal, mass)| {
                    steer!(position, velocity, goal, mass, rules)
                })
            })
            .way("query_mut", move |world, ()| {
                for (position, velocity, goal, mass) in world.query_mut::<Boids>() {
                    steer!(position, velocity, goal, mass, rules);
                }
            })
            .way("columns", move |world, ()| {
                for archetype in world.archetypes() {
                    if let Some(mut positions) = archetype.get::<&mut Position>()
                        && let Some(mut velocities) = archetype.get::<&mut Velocity>()
                        && let Some(goals) = archetype.get::<&Goal>()
                        && let Some(masses) = archetype.get::<&Mass>()
                    {
                        steer_slices(&mut positions, &mut velocities, &goals, &masses, &rules);
                    }
                }
            })
    }

    fn parallel<K: Kernel>(&mut self) -> Ways<Self> {
        Ways::<Self>::new()
            .way("iter_batched", |world, ()| batched::<K>(world, 1))
            .way("iter_batched, 8 batches a thread", |world, ()| batched::<K>(world, 8))
            .way("columns", |world, ()| split_columns::<K>(world))
    }

    /// hecs has no scheduler, so its users call or join their systems by hand.
    fn three_systems(&mut self) -> Ways<Self> {
        fn whole<K: Kernel>(world: &World) {
            columns::<K>(world, K::apply_to_slices);
        }
        const WHOLE: [fn(&World); 3] = [whole::<Integrate>, whole::<Spin>, whole::<Shift>];
        const SPLIT: [fn(&World); 3] =
            [split_columns::<Integrate>, split_columns::<Spin>, split_columns::<Shift>];
        Ways::<Self>::new()
            .way("one thread", |world, ()| WHOLE.iter().for_each(|system| system(world)))
            .way("parallel systems", |world, ()| WHOLE.par_iter().for_each(|system| system(world)))
            .way("parallel passes", |world, ()| SPLIT.iter().for_each(|system| system(world)))
    }

    fn empty_systems(&mut self, _: &[RunCount]) -> Ways<Self, Vec<RunCount>> {
        Ways::new()
    }

    fn random_get(&mut self, _: &[Entity]) -> Ways<Self, Lookups<Self>> {
        let mut prepared = PreparedQuery::<&Position>::new();
        Ways::<Self, Lookups<Self>>::new()
            .way("PreparedView", move |world, (entities, total)| {
                let view = prepared.view_mut(world);
                total.add(entities.iter().map(|&entity| *view.get(entity).unwrap()))
            })
            .way("view_mut", |world, (entities, total)| {
                let view = world.view_mut::<&Position>();
                total.add(entities.iter().map(|&entity| *view.get(entity).unwrap()))
            })
    }
}

fn columns<K: Kernel>(world: &World, visit: impl Fn(&mut [K::Written], &[K::Read])) {
    for archetype in world.archetypes() {
        if let Some(mut written) = archetype.get::<&mut K::Written>()
            && let Some(read) = archetype.get::<&K::Read>()
        {
            visit(&mut written, &read);
        }
    }
}

fn split_columns<K: Kernel>(world: &World) {
    columns::<K>(world, K::apply_on_rayon);
}

fn batched<K: Kernel>(world: &mut World, batches_per_thread: usize) {
    let size = world.len().div_ceil((THREADS * batches_per_thread) as u32);
    let batches = world.query_mut::<(&mut K::Written, &K::Read)>().into_iter_batched(size);
    let batches: Vec<_> = batches.collect();
    batches.into_par_iter().for_each(|it| it.for_each(|(written, read)| K::apply(written, read)));
}
