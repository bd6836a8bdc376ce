//! The workloads on hecs.

use hecs::{CommandBuffer, Entity, PreparedQuery, World};

use crate::data::{self, Goal, MarkedBody, Marker, Mass, Position, Velocity, steer};
use crate::{AddRemove, CHANGED, Contender, ITERATED, Workload};

pub(crate) fn contenders(workload: Workload) -> Vec<Contender> {
    match workload {
        Workload::Iterate => vec![
            Contender::new(
                "hecs (prepared query)",
                (world_of(data::body), PreparedQuery::<(&mut Position, &Velocity)>::new()),
                |(world, query)| {
                    query.query_mut(world).for_each(|(position, velocity)| position.0 += velocity.0)
                },
                |(world, _)| motion(world),
            ),
            Contender::new("hecs (columns)", world_of(data::body), integrate_columns, motion),
        ],
        Workload::Steer => vec![Contender::new(
            "hecs",
            (world_of(data::boid), data::steering()),
            |(world, rules)| {
                let boids = world.query_mut::<(&mut Position, &mut Velocity, &Goal, &Mass)>();
                boids.into_iter().for_each(|(position, velocity, goal, mass)| {
                    steer!(position, velocity, goal, mass, rules)
                });
            },
            |(world, _)| motion(world),
        )],
        Workload::AddRemoveAll | Workload::AddRemoveScattered => {
            vec![Deferred::contender("hecs", workload)]
        }
    }
}

fn world_of<B: hecs::Bundle + 'static>(row: fn(usize) -> B) -> World {
    let mut world = World::new();
    world.spawn_batch((0..ITERATED).map(row));
    world
}

fn integrate_columns(world: &mut World) {
    for archetype in world.archetypes() {
        if let (Some(mut positions), Some(velocities)) =
            (archetype.get::<&mut Position>(), archetype.get::<&Velocity>())
        {
            for (position, velocity) in positions.iter_mut().zip(velocities.iter()) {
                position.0 += velocity.0;
            }
        }
    }
}

fn motion(world: &mut World) -> u64 {
    data::checksum(world.query_mut::<(&Position, &Velocity)>().into_iter().map(data::motion))
}

struct Deferred(World, CommandBuffer);

impl AddRemove for Deferred {
    type Entity = Entity;

    fn new() -> (Self, Vec<Entity>) {
        let mut world = World::new();
        let entities = world.spawn_batch((0..CHANGED).map(data::body)).collect();
        (Self(world, CommandBuffer::new()), entities)
    }

    fn add(&mut self, targets: &[(Entity, Marker)]) {
        targets.iter().for_each(|&(entity, marker)| self.1.insert_one(entity, marker));
        self.1.run_on(&mut self.0);
    }

    fn remove(&mut self, targets: &[(Entity, Marker)]) {
        targets.iter().for_each(|&(entity, _)| self.1.remove_one::<Marker>(entity));
        self.1.run_on(&mut self.0);
    }

    fn checksum(&mut self) -> u64 {
        data::checksum(self.0.query_mut::<MarkedBody>().into_iter().map(data::marked_body))
    }
}
