//! Levels as text, in an app with states, hooks, relations and mods.

use throng::{ComponentDescription, Scene, prelude::*};

use crate::game::*;

const LEVEL: &str = r#"
    [horse]
    "DespawnOnExit<Screen>" = "Match"
    Mana = { now = 2 }

    [knight]
    Health = 4
    Rides = { horse = 1 }
"#;

#[test]
fn a_level_that_a_state_merges_is_there_once_after_each_restart() {
    let mut app = game();
    let level = Scene::from_toml(LEVEL, app.schema()).unwrap();
    app.add_systems(OnEnter(Screen::Match), move |mut commands: Commands| {
        commands.merge(&level);
    });
    for _ in 0..3 {
        go_to(&mut app, Screen::Match);
        app.tick();
        assert_eq!([app.world().len(), app.world().resource::<Census>().living], [2, 1]);
    }
}

#[test]
fn text_never_takes_a_relation_for_a_component_of_the_same_name() {
    let mut app = game();
    let level = Scene::from_toml(LEVEL, app.schema()).unwrap();
    let rides = app.define_component(&ComponentDescription::new("Rides")).unwrap();
    let (world, schema) = app.world_and_schema();
    let units = world.merge(&level).entities().to_vec();
    world.insert_by_name(schema, units[0], "Rides", rides.default_value().unwrap()).unwrap();

    let written = world.scene(units).unwrap().to_toml().unwrap_err();
    for error in [written, Scene::from_toml(LEVEL, schema).unwrap_err()] {
        assert!(
            error.to_string().contains("`Rides` is both a component and a relation"),
            "{error}"
        );
    }
}
