//! All that joins a simulation to Bevy. It fits any `Game`.
//!
//! The default `Space` has Y up, as Bevy has. Each agent costs a hash look-up and a Bevy entity.

use std::collections::HashMap;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_time::prelude::*;
use bevy_transform::prelude::*;
use npc_sim::{Animation, Game, Instance, Simulation, Uuid};

#[derive(Resource)]
pub struct Crowd<G: Game>(pub Simulation<G>);

/// An entity that shows an agent. A game hangs its mesh and its animation player on it.
#[derive(Component)]
pub struct Figure {
    pub agent: Uuid,
    pub animation: Animation,
}

/// What the simulation reports, for any number of Bevy's readers.
#[derive(Message)]
pub struct Report<G: Game>(pub npc_sim::Event<G::Event>);

/// Makes Bevy's fixed step the simulation's tick. The app needs the `TimePlugin`.
pub fn add_crowd<G: Game>(app: &mut App, simulation: Simulation<G>) {
    let rate = simulation.settings().ticks_per_second;
    app.insert_resource(Time::<Fixed>::from_hz(rate.into()))
        .insert_resource(Crowd(simulation))
        .add_message::<Report<G>>()
        .add_systems(FixedUpdate, tick::<G>)
        .add_systems(Update, copy_transforms::<G>);
}

fn tick<G: Game>(mut crowd: ResMut<Crowd<G>>, mut reports: MessageWriter<Report<G>>) {
    crowd.0.tick();
    reports.write_batch(crowd.0.drain_events().map(Report));
}

/// Leaves one figure for each agent on the map, placed between the last two ticks.
fn copy_transforms<G: Game>(
    crowd: Res<Crowd<G>>,
    time: Res<Time<Fixed>>,
    mut figures: Query<(Entity, &mut Figure, &mut Transform)>,
    mut commands: Commands,
    mut instances: Local<Vec<Instance>>,
    mut unshown: Local<HashMap<Uuid, usize>>,
) {
    crowd.0.fill_instances(time.overstep_fraction(), &mut instances);
    // The order of instances changes as agents come and go, so they are matched by id.
    unshown.clear();
    unshown.extend(instances.iter().enumerate().map(|(index, it)| (it.id, index)));
    for (entity, mut figure, mut transform) in &mut figures {
        match unshown.remove(&figure.agent) {
            Some(index) => (*figure, *transform) = components(&instances[index]),
            None => commands.entity(entity).despawn(),
        }
    }
    if !unshown.is_empty() {
        for newcomer in instances.iter().filter(|it| unshown.contains_key(&it.id)) {
            commands.spawn(components(newcomer));
        }
    }
}

fn components(instance: &Instance) -> (Figure, Transform) {
    let transform = Transform::from_translation(instance.position.into())
        .with_rotation(Quat::from_array(instance.rotation));
    (Figure { agent: instance.id, animation: instance.animation }, transform)
}
