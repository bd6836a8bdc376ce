//! What a save leaves out, and what it refuses to leave out.

use serde::Serialize;
use throng::prelude::*;
use throng::{SaveError, Schema};

use crate::game::{Gift, Motto, Number, Sprite, schema};
use crate::support::{check_refused, fresh_events, loaded, saved};

#[derive(Component, Resource, Event, Debug, PartialEq)]
#[component(transient)]
#[resource(transient)]
#[event(transient)]
struct Handle(u32);

#[test]
fn a_transient_component_comes_back_as_its_default() {
    let mut world = World::new();
    let entity = world.spawn(Sprite(7));
    world.load(&saved(&world)[..], &schema()).unwrap();
    assert_eq!(world.get(entity), Some(&Sprite(0)));
}

#[test]
fn a_transient_component_without_a_default_has_to_be_discarded() {
    let mut world = World::new();
    let entity = world.spawn(Handle(7));
    let (save, schema) = (saved(&world), Schema::new().component::<Handle>());
    check_refused(&save[..], &schema, "its type has no `Default`");
    assert!(loaded(&save, &schema.discard("Handle")).contains(entity));
}

#[test]
fn transient_resources_and_events_are_not_saved_and_outlast_a_load() {
    let mut world = World::new();
    world.insert_resource(Handle(1));
    world.outbox().send(Handle(2));
    let save = saved(&world);
    assert_eq!(save, saved(&World::new()));

    world.load(&save[..], &Schema::new()).unwrap();
    assert_eq!(world.resource::<Handle>(), &Handle(1));
    assert_eq!(fresh_events(&mut world, |handle: &Handle| handle.0), [2]);
}

#[test]
fn the_saved_values_of_a_type_that_has_become_transient_are_skipped() {
    let mut world = World::new();
    let entity = world.spawn(Number(1));
    world.insert_resource(Motto("old".into()));
    world.outbox().send(Gift(2));
    let schema = schema().resource::<Handle>().event::<Handle>().rename("Number", "Sprite");

    let mut world =
        loaded(&saved(&world), &schema.rename("Motto", "Handle").rename("Gift", "Handle"));
    assert_eq!(world.get(entity), Some(&Sprite(0)));
    assert_eq!(world.get_resource::<Handle>(), None);
    assert_eq!(fresh_events(&mut world, |handle: &Handle| handle.0), [0u32; 0]);
}

#[track_caller]
fn check_not_saved<R>(name: &str, build: impl FnOnce(&mut World) -> R) -> SaveError {
    let (mut world, mut bytes) = (World::new(), Vec::new());
    world.spawn(Number(1));
    let _kept = build(&mut world);
    let error = world.save(&mut bytes).unwrap_err();
    assert!(error.to_string().contains(name), "\"{error}\" lacks {name:?}");
    assert!(bytes.is_empty());
    error
}

#[test]
fn a_value_that_is_not_serializable_is_named_and_nothing_is_written() {
    #[derive(
        Component,
        SharedComponent,
        ChunkComponent,
        Resource,
        Event,
        Clone,
        Default,
        PartialEq,
        Eq,
        Hash,
    )]
    struct Socket(u8);
    #[derive(Component, Serialize)]
    #[component(track_removed)]
    struct OneWay(u8);

    let cause = "Socket` cannot be saved";
    check_not_saved(cause, |world| world.spawn(Socket(1)));
    check_not_saved(cause, |world| world.spawn(Shared(Socket(1))));
    check_not_saved(cause, |world| world.insert_resource(Socket(1)));
    check_not_saved(cause, |world| _ = world.outbox().send(Socket(1)));
    check_not_saved(cause, |world| {
        world.spawn(PerChunk::<Socket>::new());
        world.query_mut::<&mut PerChunk<Socket>>().for_each_chunk(|it| *it = Some(Socket(1)));
    });
    check_not_saved(cause, |world| {
        let mut schedule = Schedule::new().add(|_: Local<Socket>| {});
        schedule.tick(world);
        schedule
    });
    check_not_saved("OneWay` cannot be saved", |world| {
        let entity = world.spawn(OneWay(1));
        world.despawn(entity)
    });
}

#[test]
fn a_serializer_that_fails_is_named_and_nothing_is_written() {
    #[derive(Component, Serialize, serde::Deserialize)]
    enum Mood {
        Calm,
        #[serde(skip)]
        Secret,
    }
    let error = check_not_saved("Mood", |world| world.spawn_batch([Mood::Calm, Mood::Secret]));
    assert!(matches!(error, SaveError::Value(..)));
}
