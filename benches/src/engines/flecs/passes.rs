use flecs_ecs::prelude::*;

use crate::THREADS;
use crate::adapter::{Lookups, Passes, RunCount};
use crate::components::{Goal, Mass, Position, Velocity};
use crate::kernels::{Integrate, Kernel, Shift, Spin, steer, steer_slices, steering};
use crate::side::Ways;

type Rows<'a, K> = (&'a mut <K as Kernel>::Written, &'a <K as Kernel>::Read);
type Boids<'a> = (&'a mut Position, &'a mut Velocity, &'a Goal, &'a Mass);
type Refs<'a> = Vec<CachedRef<'a, Position>>;

self_cell::self_cell!(
    /// References, with a handle to the world that they borrow.
    struct CachedRefs {
        owner: World,
        #[covariant]
        dependent: Refs,
    }
);

impl Passes for World {
    fn iterate(&mut self) -> Ways<Self> {
        let [a, b] = [(); 2].map(|()| self.query::<Rows<Integrate>>().set_cached().build());
        Ways::new()
            .way("each", move |_, ()| a.each(|(position, velocity)| position.0 += velocity.0))
            .way("run", move |_, ()| b.run(by_table::<Integrate>))
    }

    fn steer(&mut self) -> Ways<Self> {
        let [a, b] = [(); 2].map(|()| self.query::<Boids>().set_cached().build());
        let rules = steering();
        Ways::new()
            .way("each", move |_, ()| {
                a.each(|(position, velocity, goal, mass)| {
                    steer!(position, velocity, goal, mass, rules)
                })
            })
            .way("run", move |_, ()| {
                b.run(|mut table| {
                    while table.next() {
                        let mut positions = table.field_mut::<Position>(0);
                        let mut velocities = table.field_mut::<Velocity>(1);
                        let (goals, masses) = (table.field::<Goal>(2), table.field::<Mass>(3));
                        steer_slices(
                            positions.as_mut_slice(),
                            velocities.as_mut_slice(),
                            goals.as_slice(),
                            masses.as_slice(),
                            &rules,
                        );
                    }
                })
            })
    }

    fn parallel<K: Kernel>(&mut self) -> Ways<Self> {
        self.set_threads(THREADS as i32);
        let each = pipeline(self, &|phase| {
            self.system::<Rows<K>>()
                .kind(phase)
                .par_each(|(written, read)| K::apply(written, read));
        });
        let run = pipeline(self, &|phase| add_split::<K>(self, phase));
        Ways::new().way("par_each", each).way("par_run", run)
    }

    fn three_systems(&mut self) -> Ways<Self> {
        self.set_threads(THREADS as i32);
        let whole = [add_whole::<Integrate>, add_whole::<Spin>, add_whole::<Shift>];
        let split = [add_split::<Integrate>, add_split::<Spin>, add_split::<Shift>];
        let [whole, split] = [whole, split].map(|systems| {
            pipeline(self, &|phase| systems.iter().for_each(|add| add(self, phase)))
        });
        Ways::new().way("one thread", whole).way("parallel passes", split)
    }

    fn empty_systems(&mut self, counts: &[RunCount]) -> Ways<Self, Vec<RunCount>> {
        let run = pipeline(self, &|phase| {
            for count in counts {
                let count = count.clone();
                self.system::<()>().kind(phase).run(move |_| count.raise());
            }
        });
        Ways::new().way("pipeline", run)
    }

    /// flecs has no views. What it offers instead is a cached reference for each entity.
    fn random_get(&mut self, entities: &[Entity]) -> Ways<Self, Lookups<Self>> {
        let mut refs = CachedRefs::new(self.clone(), |world| {
            entities.iter().map(|&entity| CachedRef::new(world, entity, Position::id())).collect()
        });
        Ways::<Self, Lookups<Self>>::new()
            .way("get", |world, (entities, total)| {
                let views = entities.iter().map(|&entity| world.entity_from_id(entity));
                total.add(views.map(|entity| entity.get::<&Position>(|position| *position)))
            })
            .way("cloned", |world, (entities, total)| {
                total.add(entities.iter().map(|&it| world.entity_from_id(it).cloned::<&Position>()))
            })
            .way("CachedRef", move |_, (_, total)| {
                refs.with_dependent_mut(|_, refs| {
                    total.add(refs.iter_mut().map(|it| it.get(|position| *position)))
                })
            })
    }
}

pub(super) fn by_table<K: Kernel>(mut table: TableIter) {
    while table.next() {
        let (mut written, read) = (table.field_mut::<K::Written>(0), table.field::<K::Read>(1));
        K::apply_to_slices(written.as_mut_slice(), read.as_slice());
    }
}

fn add_whole<K: Kernel>(world: &World, phase: Entity) {
    world.system::<Rows<K>>().kind(phase).run(by_table::<K>);
}

fn add_split<K: Kernel>(world: &World, phase: Entity) {
    world.system::<Rows<K>>().kind(phase).par_run(by_table::<K>);
}

/// Runs the systems that `add_systems` puts in the phase that it is given.
fn pipeline<Input>(
    world: &World,
    add_systems: &dyn Fn(Entity),
) -> impl FnMut(&mut World, &mut Input) + use<Input> {
    let phase = world.entity().id();
    add_systems(phase);
    let pipeline = world.pipeline().with(flecs::system::System::id()).with(phase).build().id();
    move |world, _| world.run_pipeline(pipeline)
}
