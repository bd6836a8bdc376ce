//! Which of a world's resources outlast a load that does not hold them.

use serde::{Deserialize, Serialize};
use throng::Schema;
use throng::prelude::*;

use crate::support::saved;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Weather(u8);

fn schema() -> Schema {
    Schema::new().resource::<Weather>()
}

fn with_weather(weather: u8) -> World {
    let mut world = World::new();
    world.insert_resource(Weather(weather));
    world
}

fn weather_after_loading(mut world: World, save: &[u8], schema: Schema) -> Option<u8> {
    world.load(save, &schema).unwrap();
    world.get_resource::<Weather>().map(|it| it.0)
}

#[test]
fn one_that_the_game_set_up_stays_if_the_saved_world_never_had_it() {
    let (old, mut world) = (saved(&World::new()), with_weather(1));
    Schedule::new().tick(&mut world);
    world.insert_resource(Weather(2));
    world.load(&old[..], &schema()).unwrap();
    assert_eq!(weather_after_loading(world.fork().unwrap(), &old, schema()), Some(2));
    assert_eq!(weather_after_loading(world, &old, schema()), Some(2));

    let stormy = saved(&with_weather(9));
    assert_eq!(weather_after_loading(with_weather(1), &stormy, schema()), Some(9));
    assert_eq!(
        weather_after_loading(with_weather(1), &stormy, schema().discard("Weather")),
        Some(1)
    );
}

#[test]
fn one_that_arose_in_play_goes() {
    let old = saved(&World::new());
    let beginnings: [&dyn Fn(&mut World); 3] =
        [&|world| _ = Schedule::new().tick(world), &|world| _ = saved(world), &|world| {
            world.load(&old[..], &schema()).unwrap()
        }];
    for begin in beginnings {
        let mut world = World::new();
        begin(&mut world);
        world.insert_resource(Weather(1));
        assert_eq!(weather_after_loading(world, &old, schema()), None);
    }
}

#[test]
fn one_that_the_saved_world_had_removed_goes() {
    let mut world = with_weather(9);
    world.remove_resource::<Weather>();
    let mut resumed = World::new();
    resumed.load(&saved(&world)[..], &schema()).unwrap();
    for world in [world.fork().unwrap(), resumed, world] {
        assert_eq!(weather_after_loading(with_weather(1), &saved(&world), schema()), None);
    }
}

#[test]
fn a_restore_forgets_a_removal_that_it_undoes() {
    let mut world = World::new();
    let snapshot = world.snapshot().unwrap();
    Schedule::new().tick(&mut world);
    world.insert_resource(Weather(9));
    world.remove_resource::<Weather>();
    world.restore(&snapshot).unwrap();
    assert_eq!(weather_after_loading(with_weather(1), &saved(&world), schema()), Some(1));
}
