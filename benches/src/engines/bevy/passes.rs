use bevy_ecs::batching::BatchingStrategy;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor, SystemExecutor};
use bevy_ecs::system::ScheduleSystem;

use crate::adapter::{Lookups, Passes, RunCount};
use crate::components::{Goal, Mass, Position, Velocity};
use crate::kernels::{Integrate, Kernel, Shift, Spin, steer, steer_slices, steering};
use crate::side::Ways;

type Rows<'a, K> = (&'a mut <K as Kernel>::Written, &'a <K as Kernel>::Read);
type Boids<'a> = (&'a mut Position, &'a mut Velocity, &'a Goal, &'a Mass);

impl Passes for World {
    fn iterate(&mut self) -> Ways<Self> {
        let [mut a, mut b] = [(); 2].map(|()| self.query::<Rows<Integrate>>());
        Ways::new()
            .way("contiguous_iter", move |world, ()| contiguous::<Integrate>(a.query_mut(world)))
            .way("for_each", move |world, ()| {
                b.iter_mut(world).for_each(|(mut position, velocity)| {
                    position.bypass_change_detection().0 += velocity.0
                })
            })
    }

    fn steer(&mut self) -> Ways<Self> {
        let ([mut a, mut b], rules) = ([(); 2].map(|()| self.query::<Boids>()), steering());
        Ways::new()
            .way("contiguous_iter", move |world, ()| {
                for (mut positions, mut velocities, goals, masses) in
                    a.contiguous_iter_mut(world).unwrap()
                {
                    let positions = positions.bypass_change_detection();
                    steer_slices(
                        positions,
                        velocities.bypass_change_detection(),
                        goals,
                        masses,
                        &rules,
                    );
                }
            })
            .way("for_each", move |world, ()| {
                b.iter_mut(world).for_each(|(mut position, mut velocity, goal, mass)| {
                    let position = position.bypass_change_detection();
                    let velocity = velocity.bypass_change_detection();
                    steer!(position, velocity, goal, mass, rules)
                })
            })
    }

    fn parallel<K: Kernel>(&mut self) -> Ways<Self> {
        let [mut a, mut b, mut c] = [(); 3].map(|()| self.query::<Rows<K>>());
        Ways::new()
            .way("contiguous_par_iter", move |world, ()| split::<K, 1>(a.query_mut(world)))
            .way("contiguous_par_iter, 8 batches a thread", move |world, ()| {
                split::<K, 8>(b.query_mut(world))
            })
            .way("par_iter", move |world, ()| {
                c.par_iter_mut(world).for_each(|(mut written, read)| {
                    K::apply(written.bypass_change_detection(), read)
                })
            })
    }

    fn three_systems(&mut self) -> Ways<Self> {
        let whole = [(contiguous::<Integrate>, contiguous::<Spin>, contiguous::<Shift>)];
        let halves = [(split::<Integrate, 1>, split::<Spin, 1>, split::<Shift, 1>)];
        Ways::new()
            .way("one thread", run(SingleThreadedExecutor::new(), whole))
            .way("parallel systems", run(MultiThreadedExecutor::new(), whole))
            .way("parallel passes", run(SingleThreadedExecutor::new(), halves))
            .way("parallel systems and passes", run(MultiThreadedExecutor::new(), halves))
    }

    fn empty_systems(&mut self, counts: &[RunCount]) -> Ways<Self, Vec<RunCount>> {
        let systems = || Vec::from_iter(counts.iter().cloned().map(|it| move || it.raise()));
        Ways::new()
            .way("one thread", run(SingleThreadedExecutor::new(), systems()))
            .way("parallel systems", run(MultiThreadedExecutor::new(), systems()))
    }

    fn random_get(&mut self, _: &[Entity]) -> Ways<Self, Lookups<Self>> {
        let [mut a, mut b] = [(); 2].map(|()| self.query::<&Position>());
        Ways::<Self, Lookups<Self>>::new()
            .way("Query::get", move |world, (entities, total)| {
                let view = a.query(world);
                total.add(entities.iter().map(|&entity| *view.get(entity).unwrap()))
            })
            .way("iter_many", move |world, (entities, total)| {
                total.add(b.iter_many(world, &*entities).map(|position| *position.unwrap()))
            })
    }
}

pub(super) fn contiguous<K: Kernel>(mut rows: Query<Rows<K>>) {
    for (mut written, read) in rows.contiguous_iter_mut().unwrap() {
        K::apply_to_slices(written.bypass_change_detection(), read);
    }
}

fn split<K: Kernel, const BATCHES_PER_THREAD: usize>(mut rows: Query<Rows<K>>) {
    // bevy_ecs 0.20.1 has a mistaken debug assertion that a contiguous batch is a whole table.
    let batches = match cfg!(debug_assertions) {
        true => BatchingStrategy::fixed(1 << 30),
        false => BatchingStrategy::new().batches_per_thread(BATCHES_PER_THREAD),
    };
    let rows = rows.contiguous_par_iter_mut().unwrap().batching_strategy(batches);
    rows.for_each(|(mut written, read)| {
        K::apply_to_slices(written.bypass_change_detection(), read)
    });
}

pub(super) fn run<Marker, Input, S: IntoScheduleConfigs<ScheduleSystem, Marker>>(
    executor: impl SystemExecutor + 'static,
    systems: impl IntoIterator<Item = S>,
) -> impl FnMut(&mut World, &mut Input) {
    let mut schedule = Schedule::default();
    schedule.set_executor(executor);
    systems.into_iter().for_each(|systems| _ = schedule.add_systems(systems));
    move |world, _| schedule.run(world)
}
