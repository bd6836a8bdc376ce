use throng::prelude::*;

use crate::adapter::{Lookups, Passes, RunCount};
use crate::components::{Goal, Mass, Position, Velocity};
use crate::kernels::{Integrate, Kernel, Shift, Spin, Steering, steer, steering};
use crate::side::Ways;

impl Passes for World {
    fn iterate(&mut self) -> Ways<Self> {
        let mut bodies = QueryState::<(&mut Position, &Velocity)>::new();
        Ways::new().way("for_each", move |world, ()| {
            bodies.query_mut(world).for_each(|(position, velocity)| position.0 += velocity.0)
        })
    }

    fn steer(&mut self) -> Ways<Self> {
        self.insert_resource(steering());
        Ways::new().way("for_each", tick(Schedule::new().add(steer_boids)))
    }

    fn parallel<K: Kernel>(&mut self) -> Ways<Self> {
        Ways::new().way("par_for_each", tick(Schedule::new().add(parallel::<K>)))
    }

    fn three_systems(&mut self) -> Ways<Self> {
        let whole =
            Schedule::new().add(serial::<Integrate>).add(serial::<Spin>).add(serial::<Shift>);
        let split =
            Schedule::new().add(parallel::<Integrate>).add(parallel::<Spin>).add(parallel::<Shift>);
        Ways::new().way("for_each", tick(whole)).way("par_for_each", tick(split))
    }

    fn empty_systems(&mut self, counts: &[RunCount]) -> Ways<Self, Vec<RunCount>> {
        let systems = counts.iter().cloned().map(|count| move || count.raise());
        Ways::new().way("schedule", tick(systems.fold(Schedule::new(), Schedule::add)))
    }

    fn random_get(&mut self, _: &[Entity]) -> Ways<Self, Lookups<Self>> {
        let mut positions = QueryState::<&Position>::new();
        Ways::<Self, Lookups<Self>>::new().way("Query::get", move |world, (entities, total)| {
            let view = positions.query(world);
            total.add(entities.iter().map(|&entity| *view.get(entity).unwrap()))
        })
    }
}

/// `Passes::iterate`, written as a `for` loop.
pub(crate) fn for_loop(_: &mut World) -> Ways<World> {
    let mut bodies = QueryState::<(&mut Position, &Velocity)>::new();
    Ways::new().way("for", move |world, ()| {
        for (position, velocity) in bodies.query_mut(world) {
            position.0 += velocity.0;
        }
    })
}

/// The tick of `Passes::parallel`, with a serial pass.
pub(crate) fn serial_tick() -> Ways<World> {
    Ways::new().way("for_each", tick(Schedule::new().add(serial::<Integrate>)))
}

pub(super) fn tick<Input>(mut schedule: Schedule) -> impl FnMut(&mut World, &mut Input) {
    move |world, _| _ = schedule.tick(world)
}

fn serial<K: Kernel>(mut rows: Query<(&mut K::Written, &K::Read)>) {
    rows.for_each(|(written, read)| K::apply(written, read));
}

fn parallel<K: Kernel>(mut rows: Query<(&mut K::Written, &K::Read)>) {
    rows.par_for_each(|(written, read)| K::apply(written, read));
}

fn steer_boids(
    mut boids: Query<(&mut Position, &mut Velocity, &Goal, &Mass)>,
    rules: Res<Steering>,
) {
    boids
        .for_each(|(position, velocity, goal, mass)| steer!(position, velocity, goal, mass, rules));
}
