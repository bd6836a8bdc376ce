use rayon::prelude::*;
use shipyard::{EntityId, IntoIter, View, ViewMut, Workload, World};

use crate::adapter::{Lookups, Passes, RunCount};
use crate::components::{Goal, Mass, Position, Velocity};
use crate::kernels::{Integrate, Kernel, Shift, Spin, steer, steering};
use crate::side::Ways;

type Boids<'a> = (ViewMut<'a, Position>, ViewMut<'a, Velocity>, View<'a, Goal>, View<'a, Mass>);

type AddSystem = fn(Workload, RunCount) -> Workload;

macro_rules! for_each_digit {
    ($function:ident $(, $tens:ident)?) => {
        [
            $function::<0 $(, $tens)?>, $function::<1 $(, $tens)?>, $function::<2 $(, $tens)?>,
            $function::<3 $(, $tens)?>, $function::<4 $(, $tens)?>, $function::<5 $(, $tens)?>,
            $function::<6 $(, $tens)?>, $function::<7 $(, $tens)?>, $function::<8 $(, $tens)?>,
            $function::<9 $(, $tens)?>,
        ]
    };
}

impl Passes for World {
    fn iterate(&mut self) -> Ways<Self> {
        Ways::<Self>::new().way("for_each", |world, ()| world.run(whole::<Integrate>))
    }

    fn steer(&mut self) -> Ways<Self> {
        let rules = steering();
        Ways::<Self>::new().way("for_each", move |world, ()| {
            let (mut positions, mut velocities, goals, masses) = world.borrow::<Boids>().unwrap();
            let boids = (&mut positions, &mut velocities, &goals, &masses).iter();
            boids.for_each(|(position, velocity, goal, mass)| {
                steer!(position, velocity, goal, mass, rules)
            });
        })
    }

    fn parallel<K: Kernel>(&mut self) -> Ways<Self> {
        Ways::<Self>::new().way("par_iter", |world, ()| world.run(split::<K>))
    }

    fn three_systems(&mut self) -> Ways<Self> {
        let a = Workload::new("whole").with_system(whole::<Integrate>).with_system(whole::<Spin>);
        let b = Workload::new("split").with_system(split::<Integrate>).with_system(split::<Spin>);
        Ways::new()
            .way("parallel systems", run(a.with_system(whole::<Shift>)))
            .way("parallel systems and passes", run(b.with_system(split::<Shift>)))
    }

    fn empty_systems(&mut self, counts: &[RunCount]) -> Ways<Self, Vec<RunCount>> {
        let adders = for_each_digit!(ten_adders).into_iter().flat_map(|adders| adders());
        let systems = adders.zip(counts.iter().cloned());
        let workload = systems.fold(Workload::new("empty"), |all, (add, count)| add(all, count));
        Ways::new().way("workload", run(workload))
    }

    fn random_get(&mut self, _: &[EntityId]) -> Ways<Self, Lookups<Self>> {
        Ways::<Self, Lookups<Self>>::new().way("View", |world, (entities, total)| {
            let view = world.borrow::<View<Position>>().unwrap();
            total.add(entities.iter().map(|&entity| view[entity]))
        })
    }
}

fn whole<K: Kernel>(mut written: ViewMut<K::Written>, read: View<K::Read>) {
    (&mut written, &read).iter().for_each(|(written, read)| K::apply(written, read));
}

fn split<K: Kernel>(mut written: ViewMut<K::Written>, read: View<K::Read>) {
    (&mut written, &read).par_iter().for_each(|(written, read)| K::apply(written, read));
}

fn run<Input>(workload: Workload) -> impl FnMut(&mut World, &mut Input) {
    let (workload, _) = workload.build().unwrap();
    move |world, _| workload.run_with_world(world).unwrap()
}

/// shipyard tells systems apart by their type, so a hundred systems need a hundred types.
fn ten_adders<const TENS: u8>() -> [AddSystem; 10] {
    fn add<const ONES: u8, const TENS: u8>(workload: Workload, count: RunCount) -> Workload {
        workload.with_system(move || count.raise())
    }
    for_each_digit!(add, TENS)
}
