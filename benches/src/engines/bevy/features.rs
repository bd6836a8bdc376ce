use bevy_ecs::prelude::*;
use bevy_ecs::relationship::Relationship;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_ecs::system::ScheduleSystem;
use bevy_ecs::world::FilteredEntityMut;

use super::passes::{contiguous, run};
use crate::adapter::{Changes, Features, Groups, Marks, Tally, Writes};
use crate::components::{A, Position, Rotation, Transform, Velocity};
use crate::kernels::{Integrate, Kernel, Localize, nudge};
use crate::side::Ways;

#[derive(Component)]
#[relationship(relationship_target = Members)]
struct MemberOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = MemberOf)]
struct Members(Vec<Entity>);

/// The same in a storage where a pair moves no row.
#[derive(Component)]
#[component(storage = "SparseSet")]
#[relationship(relationship_target = SparseMembers)]
struct SparseMemberOf(Entity);

#[derive(Component)]
#[component(storage = "SparseSet")]
#[relationship_target(relationship = SparseMemberOf)]
struct SparseMembers(Vec<Entity>);

type Step = fn(&mut World, &mut Groups<World>);
type ChangedRows<'w, 's> =
    Query<'w, 's, (&'static mut Rotation, &'static Transform), Changed<Transform>>;

impl Features for World {
    fn hooks(&mut self) -> Ways<Self, Marks<Self>> {
        self.register_component_hooks::<A>()
            .on_add(|world, hook| Tally::added(*world.get(hook.entity).unwrap()))
            .on_remove(|world, hook| Tally::removed(*world.get(hook.entity).unwrap()));
        Self::add_remove_deferred()
    }

    fn relations(&mut self) -> Ways<Self, Groups<Self>> {
        let names = ["insert_batch, remove", "add_related, detach_all_related"];
        let sparse_names =
            ["sparse-set insert_batch, remove", "sparse-set add_related, detach_all_related"];
        let ways = relation_ways::<MemberOf>(self, Ways::new(), names);
        relation_ways::<SparseMemberOf>(self, ways, sparse_names)
    }

    fn each_pair(&mut self, mut visit: impl FnMut(Position, Position)) {
        let mut sources = self.query::<(&Position, AnyOf<(&MemberOf, &SparseMemberOf)>)>();
        for (&source, (dense, sparse)) in sources.iter(self) {
            let targets = dense.map(|it| it.0).into_iter().chain(sparse.map(|it| it.0));
            targets.for_each(|target| visit(source, *self.get(target).unwrap()));
        }
    }

    fn change_filter(&mut self) -> Ways<Self, Writes<Self>> {
        Ways::new()
            .way("Changed", write_and_run(self, localize))
            .way("Changed, par_iter", write_and_run(self, localize_in_parallel))
            .way("contiguous ticks", write_and_run(self, localize_by_ticks))
    }

    /// Access by id gives pointers, so safe code names the types: for each row, or once.
    fn dynamic_query(&mut self) -> Ways<Self> {
        let position = self.register_component::<Position>();
        let velocity = self.register_component::<Velocity>();
        let mut bodies =
            QueryBuilder::<FilteredEntityMut>::new(self).mut_id(position).ref_id(velocity).build();
        let mut typed = bodies.transmute::<(&mut Position, &Velocity)>(&*self);
        Ways::new()
            .way("FilteredEntityMut", move |world, ()| {
                bodies.iter_mut(world).for_each(|mut body| {
                    let velocity = *body.get::<Velocity>().unwrap();
                    body.get_mut::<Position>().unwrap().bypass_change_detection().0 += velocity.0
                })
            })
            .way("transmute, contiguous_iter", move |world, ()| {
                contiguous::<Integrate>(typed.query_mut(world))
            })
    }
}

fn relation_ways<R: Relationship>(
    world: &mut World,
    ways: Ways<World, Groups<World>>,
    [by_source, by_target]: [&'static str; 2],
) -> Ways<World, Groups<World>> {
    let mut and_walk = |add: Step| {
        let mut targets = world.query::<(&Position, &R::RelationshipTarget)>();
        let mut positions = world.query::<&Position>();
        move |world: &mut World, groups: &mut Groups<World>| {
            add(world, groups);
            let (targets, positions) = (targets.query(world), positions.query(world));
            for &(target, _) in &groups.members {
                let (&target, sources) = targets.get(target).unwrap();
                groups.walked.add(target, sources.iter().map(|it| *positions.get(it).unwrap()));
            }
        }
    };
    let insert = and_walk(|world, groups| {
        world.insert_batch(groups.pairs().map(|(it, to)| (it, <R as Relationship>::from(to))));
        // The targets get their lists through commands, which this call leaves queued.
        world.flush()
    });
    let add_related = and_walk(|world, groups| {
        for (target, sources) in &groups.members {
            world.entity_mut(*target).add_related::<R>(sources);
        }
    });
    // A target searches its list from the end.
    let remove: Step = |world, groups| {
        groups.pairs().rev().for_each(|(source, _)| _ = world.entity_mut(source).remove::<R>())
    };
    let detach: Step = |world, groups| {
        for &(target, _) in groups.members.iter().rev() {
            world.entity_mut(target).detach_all_related::<R>();
        }
    };
    ways.round_trip(by_source, insert, remove).round_trip(by_target, add_related, detach)
}

fn write_and_run<Marker, S: IntoScheduleConfigs<ScheduleSystem, Marker>>(
    world: &mut World,
    system: S,
) -> impl FnMut(&mut World, &mut Writes<World>) + use<Marker, S> {
    let mut transforms = world.query::<&mut Transform>();
    let mut run_system = run(SingleThreadedExecutor::new(), [system]);
    move |world, writes| {
        let mut view = transforms.query_mut(&mut *world);
        writes.advance().iter().for_each(|&entity| nudge(&mut view.get_mut(entity).unwrap()));
        run_system(world, &mut ())
    }
}

fn localize(mut rows: ChangedRows) {
    rows.iter_mut().for_each(localize_row);
}

fn localize_in_parallel(mut rows: ChangedRows) {
    rows.par_iter_mut().for_each(localize_row);
}

#[inline]
fn localize_row((mut rotation, transform): (Mut<Rotation>, &Transform)) {
    Localize::apply(rotation.bypass_change_detection(), transform);
}

fn localize_by_ticks(mut rows: Query<(&mut Rotation, Ref<Transform>)>) {
    for (mut rotations, transforms) in rows.contiguous_iter_mut().unwrap() {
        let (last_run, this_run) = (transforms.last_run_tick(), transforms.this_run_tick());
        let rotations = rotations.bypass_change_detection();
        for (row, tick) in transforms.changed_ticks_slice().iter().enumerate() {
            if tick.is_newer_than(last_run, this_run) {
                Localize::apply(&mut rotations[row], &transforms[row]);
            }
        }
    }
}
