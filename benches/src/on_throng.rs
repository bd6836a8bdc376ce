//! The workloads on Throng.

use throng::prelude::*;

use crate::data::{self, Goal, MarkedBody, Marker, Mass, Position, Steering, Velocity, steer};
use crate::{AddRemove, CHANGED, Contender, ITERATED, Workload};

pub(crate) fn contenders(workload: Workload) -> Vec<Contender> {
    let mut world = World::new();
    let contender = match workload {
        Workload::Iterate => {
            world.spawn_batch((0..ITERATED).map(data::body));
            let state = (world, QueryState::<(&mut Position, &Velocity)>::new());
            Contender::new(
                "throng",
                state,
                |(world, query)| {
                    query.query_mut(world).for_each(|(position, velocity)| position.0 += velocity.0)
                },
                |(world, _)| motion(world),
            )
        }
        Workload::Steer => {
            world.spawn_batch((0..ITERATED).map(data::boid));
            world.insert_resource(data::steering());
            let state = (world, Schedule::new().add(steer_boids));
            Contender::new(
                "throng",
                state,
                |(world, schedule)| _ = schedule.tick(world),
                |(world, _)| motion(world),
            )
        }
        Workload::AddRemoveAll | Workload::AddRemoveScattered => {
            Deferred::contender("throng", workload)
        }
    };
    vec![contender]
}

fn steer_boids(
    mut boids: Query<(&mut Position, &mut Velocity, &Goal, &Mass)>,
    rules: Res<Steering>,
) {
    boids
        .for_each(|(position, velocity, goal, mass)| steer!(position, velocity, goal, mass, rules));
}

fn motion(world: &World) -> u64 {
    data::checksum(world.query::<(&Position, &Velocity)>().iter().map(data::motion))
}

struct Deferred(World, CommandBuffer);

impl AddRemove for Deferred {
    type Entity = Entity;

    fn new() -> (Self, Vec<Entity>) {
        let mut world = World::new();
        let entities = world.spawn_batch((0..CHANGED).map(data::body));
        (Self(world, CommandBuffer::new()), entities)
    }

    fn add(&mut self, targets: &[(Entity, Marker)]) {
        targets.iter().for_each(|&(entity, marker)| self.1.insert(entity, marker));
        self.1.apply(&mut self.0);
    }

    fn remove(&mut self, targets: &[(Entity, Marker)]) {
        targets.iter().for_each(|&(entity, _)| self.1.remove::<Marker>(entity));
        self.1.apply(&mut self.0);
    }

    fn checksum(&mut self) -> u64 {
        data::checksum(self.0.query::<MarkedBody>().iter().map(data::marked_body))
    }
}
