//! What a restore and a fork do to transient data.

use throng::SnapshotError;
use throng::prelude::*;

use crate::support::*;

#[derive(Component, Resource, Default, Debug, PartialEq)]
#[component(transient)]
#[resource(transient)]
struct Texture(String);

fn texture(name: &str) -> Texture {
    Texture(name.to_owned())
}

#[test]
fn a_component_keeps_its_present_value_or_else_gets_its_default() {
    let mut world = World::new();
    let entities = world.spawn_batch((0..2 * CHUNK).map(|it| (Number(it), texture("old"))));
    let [untouched, moved, stripped, revived] = [0, 300, 301, 302].map(|it| entities[it]);
    let snapshot = world.snapshot().unwrap();
    world.query_mut::<&mut Texture>().for_each(|it| *it = texture("new"));
    world.insert(moved, Other(1)).unwrap();
    world.remove::<Texture>(stripped).unwrap();
    world.despawn(revived).unwrap();
    world.spawn(texture("successor"));

    world.restore(&snapshot).unwrap();
    let names = [untouched, moved, stripped, revived]
        .map(|it| world.get::<Texture>(it).unwrap().0.as_str());
    assert_eq!(names, ["new", "new", "", ""]);
    assert_eq!(world.fork().unwrap().get(untouched), Some(&Texture::default()));
}

#[test]
fn a_component_with_no_default_is_named() {
    #[derive(Component)]
    #[component(transient)]
    struct Handle(#[expect(dead_code)] u32);
    let mut world = World::new();
    world.spawn(Handle(1));
    assert_eq!(
        world.snapshot().err(),
        Some(SnapshotError::NotDefault(std::any::type_name::<Handle>()))
    );
}

#[test]
fn resources_and_locals_stay_as_they_are() {
    #[derive(Resource, Clone, Debug, PartialEq)]
    #[resource(transient)]
    struct Settings(u8);

    let mut world = World::new();
    world.insert_resource(texture(""));
    let mut schedule =
        Schedule::new().add(|mut mine: Local<Texture>, mut shown: ResMut<Texture>| {
            mine.0.push('x');
            shown.0 = mine.0.clone();
        });
    let snapshot = world.snapshot().unwrap();
    schedule.tick(&mut world);
    world.insert_resource(Settings(1));
    world.restore(&snapshot).unwrap();
    schedule.tick(&mut world);
    assert_eq!(
        (world.current_tick(), world.resource(), world.resource()),
        (1, &texture("xx"), &Settings(1))
    );

    let fork = world.fork().unwrap();
    assert_eq!((fork.get_resource::<Texture>(), fork.get_resource()), (None, Some(&Settings(1))));
}
