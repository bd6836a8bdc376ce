//! The components and systems. They take macroquad's vectors, and know nothing of its window.

use macroquad::math::{Vec2, vec2};
use serde::{Deserialize, Serialize};
use throng::prelude::*;

pub const TICKS_PER_SECOND: u32 = 60;
/// Lengths are in pixels, and speeds in pixels a tick.
pub const ARENA: Vec2 = vec2(960.0, 640.0);
pub const PLAYER_RADIUS: f32 = 10.0;
pub const WASP_RADIUS: f32 = 8.0;
pub const SHOT_RADIUS: f32 = 5.0;

const PLAYER_SPEED: f32 = 3.5;
const WASP_SPEED: f32 = 1.6;
const SHOT_SPEED: f32 = 9.0;
/// A turn by the golden angle, which spreads any number of wasps evenly.
const GOLDEN_TURN: Vec2 = vec2(-0.737_369, 0.675_49);

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Player;

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Wasp;

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Shot;

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Controls {
    pub heading: Vec2,
    /// Where to fire, if at all.
    pub target: Option<Vec2>,
}

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Score(pub usize);

/// The direction from which the last wasp came.
#[derive(Resource, Clone, Serialize, Deserialize)]
struct Hive(Vec2);

#[derive(Event, Clone, Serialize, Deserialize)]
struct Swatted;

pub fn world() -> World {
    let mut world = World::new();
    world.insert_resource(Score(0));
    world.insert_resource(Hive(Vec2::X));
    world.spawn((Player, Body { position: ARENA / 2.0, velocity: Vec2::ZERO }));
    world
}

pub fn schedule() -> Schedule {
    Schedule::new()
        .add(hatch.run_if(every(30)))
        .add(steer)
        .add(fire.run_if(every(5)))
        .add(chase)
        .add(fly)
        .add(swat)
        .add(keep_score)
        .add(sting)
        .add(drop_stray_shots)
}

/// Each brood is larger than those of ten seconds ago.
fn hatch(tick: CurrentTick, mut hive: ResMut<Hive>, mut commands: Commands) {
    for _ in 0..1 + tick.0 / u64::from(10 * TICKS_PER_SECOND) {
        hive.0 = GOLDEN_TURN.rotate(hive.0).normalize();
        let position = (ARENA + hive.0 * ARENA.length()) / 2.0;
        commands.spawn((Wasp, Body { position, velocity: hive.0.perp() * WASP_SPEED }));
    }
}

fn steer(mut players: Query<&mut Body, With<Player>>, controls: Res<Controls>) {
    players.for_each(|body| {
        let goal = body.position + controls.heading.normalize_or_zero() * PLAYER_SPEED;
        body.velocity = goal.clamp(Vec2::ZERO, ARENA) - body.position;
    });
}

fn fire(players: Query<&Body, With<Player>>, controls: Res<Controls>, mut commands: Commands) {
    for &Body { position, .. } in players.iter() {
        if let Some(aim) = controls.target.and_then(|it| (it - position).try_normalize()) {
            commands.spawn((Shot, Body { position, velocity: aim * SHOT_SPEED }));
        }
    }
}

fn chase(
    mut wasps: Query<&mut Body, (With<Wasp>, Without<Player>)>,
    players: Query<&Body, With<Player>>,
) {
    let Ok(prey) = players.single() else { return };
    wasps.par_for_each(|wasp| {
        let wanted = (prey.position - wasp.position).normalize_or_zero() * WASP_SPEED;
        wasp.velocity = wasp.velocity.lerp(wanted, 0.03);
    });
}

fn fly(mut bodies: Query<&mut Body>) {
    bodies.par_for_each(|body| body.position += body.velocity);
}

fn swat(
    mut wasps: Query<(Entity, &Body), With<Wasp>>,
    shots: Query<&Body, With<Shot>>,
    mut commands: Commands,
    mut swatted: EventWriter<Swatted>,
) {
    wasps.par_for_each_with((&mut commands, &mut swatted), |(commands, swatted), (wasp, body)| {
        if shots.iter().any(|shot| is_within(shot, body, SHOT_RADIUS + WASP_RADIUS)) {
            commands.despawn(wasp);
            swatted.send(Swatted);
        }
    });
}

fn keep_score(mut swatted: EventReader<Swatted>, mut score: ResMut<Score>) {
    score.0 += swatted.read().count();
}

fn sting(
    players: Query<(Entity, &Body), With<Player>>,
    wasps: Query<&Body, With<Wasp>>,
    mut commands: Commands,
) {
    for (player, body) in players.iter() {
        if wasps.iter().any(|wasp| is_within(wasp, body, WASP_RADIUS + PLAYER_RADIUS)) {
            commands.despawn(player);
        }
    }
}

fn drop_stray_shots(shots: Query<(Entity, &Body), With<Shot>>, mut commands: Commands) {
    for (shot, body) in shots.iter() {
        if body.position != body.position.clamp(Vec2::ZERO, ARENA) {
            commands.despawn(shot);
        }
    }
}

fn is_within(one: &Body, other: &Body, distance: f32) -> bool {
    one.position.distance_squared(other.position) < distance * distance
}
