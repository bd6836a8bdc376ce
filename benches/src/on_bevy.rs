//! The workloads on bevy_ecs.

use bevy_ecs::prelude::*;
use bevy_ecs::world::CommandQueue;

use crate::data::{self, Goal, MarkedBody, Marker, Mass, Position, Steering, Velocity, steer};
use crate::{AddRemove, CHANGED, Contender, ITERATED, Workload};

type Boids<'w, 's> =
    Query<'w, 's, (&'static mut Position, &'static mut Velocity, &'static Goal, &'static Mass)>;

pub(crate) fn contenders(workload: Workload) -> Vec<Contender> {
    match workload {
        Workload::Iterate => {
            let mut world = World::new();
            world.spawn_batch((0..ITERATED).map(data::body));
            let query = world.query::<(&mut Position, &Velocity)>();
            vec![Contender::new(
                "bevy_ecs (contiguous)",
                (world, query),
                integrate,
                |(world, _)| motion(world),
            )]
        }
        Workload::Steer => vec![
            steering("bevy_ecs (for_each)", steer_each),
            steering("bevy_ecs (contiguous)", steer_slices),
        ],
        Workload::AddRemoveAll | Workload::AddRemoveScattered => vec![
            Deferred::<false>::contender("bevy_ecs (commands)", workload),
            Deferred::<true>::contender("bevy_ecs (insert_batch)", workload),
        ],
    }
}

fn integrate((world, query): &mut (World, QueryState<(&'static mut Position, &'static Velocity)>)) {
    for (mut positions, velocities) in query.contiguous_iter_mut(world).expect("the query is dense")
    {
        for (position, velocity) in positions.bypass_change_detection().iter_mut().zip(velocities) {
            position.0 += velocity.0;
        }
    }
}

fn steering<Marker>(
    name: &'static str,
    system: impl IntoSystem<(), (), Marker> + 'static,
) -> Contender {
    let mut world = World::new();
    world.spawn_batch((0..ITERATED).map(data::boid));
    world.insert_resource(data::steering());
    let mut schedule = Schedule::default();
    schedule.add_systems(system);
    Contender::new(
        name,
        (world, schedule),
        |(world, schedule)| schedule.run(world),
        |(world, _)| motion(world),
    )
}

fn steer_each(mut boids: Boids, rules: Res<Steering>) {
    boids.iter_mut().for_each(|(mut position, mut velocity, goal, mass)| {
        steer!(position, velocity, goal, mass, rules)
    });
}

fn steer_slices(mut boids: Boids, rules: Res<Steering>) {
    for (mut positions, mut velocities, goals, masses) in
        boids.contiguous_iter_mut().expect("the query is dense")
    {
        let moving = positions
            .bypass_change_detection()
            .iter_mut()
            .zip(velocities.bypass_change_detection());
        for ((position, velocity), (goal, mass)) in moving.zip(goals.iter().zip(masses)) {
            steer!(position, velocity, goal, mass, rules);
        }
    }
}

fn motion(world: &mut World) -> u64 {
    data::checksum(world.query::<(&Position, &Velocity)>().iter(world).map(data::motion))
}

struct Deferred<const BATCHED: bool>(World, CommandQueue);

impl<const BATCHED: bool> AddRemove for Deferred<BATCHED> {
    type Entity = Entity;

    fn new() -> (Self, Vec<Entity>) {
        let mut world = World::new();
        let entities = world.spawn_batch((0..CHANGED).map(data::body)).collect();
        (Self(world, CommandQueue::default()), entities)
    }

    fn add(&mut self, targets: &[(Entity, Marker)]) {
        let mut commands = Commands::new(&mut self.1, &self.0);
        if BATCHED {
            commands.insert_batch(targets.to_vec());
        } else {
            targets.iter().for_each(|&(entity, marker)| _ = commands.entity(entity).insert(marker));
        }
        self.1.apply(&mut self.0);
    }

    fn remove(&mut self, targets: &[(Entity, Marker)]) {
        let mut commands = Commands::new(&mut self.1, &self.0);
        targets.iter().for_each(|&(entity, _)| _ = commands.entity(entity).remove::<Marker>());
        self.1.apply(&mut self.0);
    }

    fn checksum(&mut self) -> u64 {
        data::checksum(self.0.query::<MarkedBody>().iter(&self.0).map(data::marked_body))
    }
}
