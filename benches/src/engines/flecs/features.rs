use flecs_ecs::prelude::*;

use super::passes::by_table;
use crate::adapter::{Changes, Features, Groups, Marks, Tally, Walked, Writes};
use crate::components::{A, Position, Rotation, Transform, Velocity};
use crate::kernels::{Integrate, Kernel, Localize, nudge};
use crate::side::Ways;

#[derive(Component)]
struct MemberOf;

/// The same in a storage where a pair moves no row.
#[derive(Component)]
struct SparseMemberOf;

type Step = Box<dyn FnMut(&mut World, &mut Groups<World>)>;

impl Features for World {
    fn hooks(&mut self) -> Ways<Self, Marks<Self>> {
        // `on_add` runs before the value is there.
        self.component::<A>()
            .on_set(|_, mark| Tally::added(*mark))
            .on_remove(|_, mark| Tally::removed(*mark));
        Self::add_remove_deferred()
    }

    fn relations(&mut self) -> Ways<Self, Groups<Self>> {
        let dense = self.component::<MemberOf>().add_trait::<flecs::Exclusive>().id();
        let sparse = self.component::<SparseMemberOf>().add_trait::<flecs::Exclusive>();
        let sparse = sparse.add_trait::<flecs::DontFragment>().id();
        let remove_all = move |world: &mut Self, groups: &mut Groups<Self>| {
            groups.members.iter().for_each(|&(target, _)| world.remove_all((dense, target)))
        };
        Ways::new()
            .round_trip("each_child_of, remove", add_and_look_up(dense), remove(dense))
            .round_trip("query, remove", add_and_query(self, dense), remove(dense))
            .round_trip("query, remove_all", add_and_query(self, dense), remove_all)
            .round_trip("DontFragment", add_and_look_up(sparse), remove(sparse))
    }

    fn each_pair(&mut self, mut visit: impl FnMut(Position, Position)) {
        let relations =
            [self.component::<MemberOf>().id(), self.component::<SparseMemberOf>().id()];
        self.new_query::<&Position>().each_entity(|entity, &source| {
            for target in relations.into_iter().filter_map(|it| entity.target(it, 0)) {
                visit(source, target.cloned::<&Position>());
            }
        });
    }

    /// flecs detects changes by table. To hear of single entities, it has observers.
    fn change_filter(&mut self) -> Ways<Self, Writes<Self>> {
        let observer = self
            .observer::<flecs::OnSet, (&mut Rotation, &Transform)>()
            .term_at(0)
            .filter()
            .each(|(rotation, transform)| Localize::apply(rotation, transform))
            .id();
        let rows =
            self.query::<(&mut Rotation, &Transform)>().set_cached().detect_changes().build();
        Ways::<Self, Writes<Self>>::new().way("observer", write).way(
            "is_changed",
            move |world, writes| {
                world.entity_from_id(observer).disable_self();
                write(world, writes);
                world.entity_from_id(observer).enable_self();
                rows.run(|mut table| {
                    while table.next() {
                        if table.is_changed() {
                            let mut written = table.field_mut::<Rotation>(0);
                            let read = table.field::<Transform>(1);
                            Localize::apply_to_slices(written.as_mut_slice(), read.as_slice());
                        } else {
                            table.skip();
                        }
                    }
                })
            },
        )
    }

    fn dynamic_query(&mut self) -> Ways<Self> {
        let position = self.component::<Position>().id();
        let velocity = self.component::<Velocity>().id();
        let mut builder = self.query::<()>();
        let bodies =
            builder.with(position).set_inout().with(velocity).set_in().set_cached().build();
        Ways::new().way("run", move |_, ()| bodies.run(by_table::<Integrate>))
    }
}

fn add(world: &World, groups: &Groups<World>, relation: Entity) {
    groups.pairs().for_each(|(it, target)| _ = world.entity_from_id(it).add((relation, target)));
}

fn add_and_look_up(relation: Entity) -> Step {
    Box::new(move |world, groups| {
        add(world, groups, relation);
        for &(target, _) in &groups.members {
            let (target, mut sum) = (world.entity_from_id(target), 0);
            target.each_child_of(relation, |it| sum += Walked::word(it.cloned::<&Position>()));
            groups.walked.add_sum(target.cloned::<&Position>(), sum);
        }
    })
}

/// The sources of one target make up one table, so this needs no look-up for them.
fn add_and_query(world: &World, relation: Entity) -> Step {
    // It is not cached, since a cache would have to follow the tables that `remove_all` deletes.
    let sources = world.query::<&Position>().with((relation, flecs::Wildcard::ID)).build();
    Box::new(move |world, groups| {
        add(world, groups, relation);
        sources.run(|mut table| {
            while table.next() {
                let target = table.pair(1).second_id().cloned::<&Position>();
                groups.walked.add(target, table.field::<Position>(0).as_slice().iter().copied());
            }
        })
    })
}

fn remove(relation: Entity) -> Step {
    Box::new(move |world, groups| {
        let pairs = groups.pairs().rev();
        pairs.for_each(|(it, target)| _ = world.entity_from_id(it).remove((relation, target)))
    })
}

fn write(world: &mut World, writes: &mut Writes<World>) {
    for &entity in writes.advance() {
        let entity = world.entity_from_id(entity);
        entity.get::<&mut Transform>(nudge);
        entity.modified(Transform::id());
    }
}
