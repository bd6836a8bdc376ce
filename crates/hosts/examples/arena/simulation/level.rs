//! The level, from a **text scene**.

use throng::Scene;
use throng::prelude::*;

use super::screens::Screen;

pub fn plugin(app: &mut App) {
    let scene = Scene::from_toml(include_str!("../data/level.toml"), app.schema())
        .unwrap_or_else(|error| panic!("level.toml: {error}"));
    app.insert_resource(Level(scene)).add_systems(OnEnter(Screen::Match), spawn_level);
}

/// Every app reads the file for itself, so this stays out of snapshots, hashes and saves.
#[derive(Resource)]
#[resource(transient)]
struct Level(Scene);

fn spawn_level(level: Res<Level>, mut commands: Commands) {
    for entity in commands.merge(&level.0).roots() {
        commands.insert(entity, DespawnOnExit(Screen::Match));
    }
}
