use throng::prelude::*;
use throng::{ComponentType, QueryBuilder, Relation, Sources};

use super::changes::deferred;
use crate::adapter::{Features, Groups, Marks, Tally, Writes};
use crate::components::{A, Position, Rotation, Transform, Velocity};
use crate::kernels::{Integrate, Kernel, Localize, nudge};
use crate::side::Ways;

#[derive(Component)]
#[component(on_add = tally_added, on_remove = tally_removed)]
struct Hooked(A);

#[derive(Relation)]
#[relation(exclusive)]
struct MemberOf;

impl Features for World {
    fn hooks(&mut self) -> Ways<Self, Marks<Self>> {
        let add = deferred(|commands, marks: &Marks<Self>| {
            marks.iter().for_each(|&(entity, mark)| commands.insert(entity, Hooked(mark)))
        });
        let remove = deferred(|commands, marks: &Marks<Self>| {
            marks.iter().for_each(|&(entity, _)| commands.remove::<Hooked>(entity))
        });
        Ways::new().round_trip("CommandBuffer", add, remove)
    }

    fn each_hooked(&mut self, mut visit: impl FnMut(Position, A)) {
        for (&position, hooked) in self.query::<(&Position, &Hooked)>() {
            visit(position, hooked.0);
        }
    }

    fn relations(&mut self) -> Ways<Self, Groups<Self>> {
        let mut targets = QueryState::<(&Position, Sources<MemberOf>)>::new();
        let mut positions = QueryState::<&Position>::new();
        Ways::<Self, Groups<Self>>::new().round_trip(
            "relate, unrelate",
            move |world, groups| {
                groups.pairs().for_each(|(it, target)| world.relate(it, MemberOf, target).unwrap());
                let (targets, positions) = (targets.query(world), positions.query(world));
                for &(target, _) in &groups.members {
                    let (&target, sources) = targets.get(target).unwrap();
                    groups.walked.add(target, sources.map(|it| *positions.get(it).unwrap()));
                }
            },
            |world, groups| {
                let pairs = groups.pairs().rev();
                pairs.for_each(|(it, target)| world.unrelate::<MemberOf>(it, target).unwrap())
            },
        )
    }

    fn each_pair(&mut self, mut visit: impl FnMut(Position, Position)) {
        for (&target, sources) in self.query::<(&Position, Sources<MemberOf>)>() {
            sources.for_each(|source| visit(*self.get(source).unwrap(), target));
        }
    }

    fn change_filter(&mut self) -> Ways<Self, Writes<Self>> {
        let mut transforms = QueryState::<&mut Transform>::new();
        let mut schedule = Schedule::new().add(localize);
        Ways::<Self, Writes<Self>>::new().way("Changed", move |world, writes| {
            let mut view = transforms.query_mut(world);
            writes.advance().iter().for_each(|&entity| nudge(view.get_mut(entity).unwrap()));
            schedule.tick(world);
        })
    }

    fn dynamic_query(&mut self) -> Ways<Self> {
        let (position, velocity) =
            (ComponentType::of::<Position>(), ComponentType::of::<Velocity>());
        let mut bodies = QueryBuilder::new().write(position).read(velocity).build().unwrap();
        Ways::new().way("for_each_chunk", move |world, ()| {
            bodies.query_mut(world).for_each_chunk(|mut chunk| {
                let [mut written, read] = chunk.split();
                Integrate::apply_to_slices(written.slice_mut().unwrap(), read.slice().unwrap());
            })
        })
    }
}

fn tally_added(world: &mut DeferredWorld, entity: Entity) {
    Tally::added(world.get::<Hooked>(entity).unwrap().0);
}

fn tally_removed(_: &mut DeferredWorld, _: Entity, hooked: &Hooked) {
    Tally::removed(hooked.0);
}

fn localize(mut rows: Query<(&mut Rotation, &Transform), Changed<Transform>>) {
    rows.for_each(|(rotation, transform)| Localize::apply(rotation, transform));
}
