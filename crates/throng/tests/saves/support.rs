//! Checks that several topics use.

use std::fmt::Debug;
use std::io::Read;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{LoadError, Schema};

use crate::game::{self, Gift, Name};

pub fn saved(world: &World) -> Vec<u8> {
    let mut save = Vec::new();
    world.save(&mut save).unwrap();
    save
}

#[track_caller]
pub fn loaded(save: &[u8], schema: &Schema) -> World {
    let mut world = World::new();
    world.load(save, schema).unwrap();
    world.check_invariants();
    world
}

pub fn small_save() -> Vec<u8> {
    let (world, _schedule) = game::played(10, 4);
    saved(&world)
}

pub fn hash(world: &World) -> u64 {
    world.state_hash().unwrap()
}

/// What a new reader would get.
pub fn fresh_events<E: Event, T>(world: &mut World, view: impl Fn(&E) -> T) -> Vec<T> {
    world.event_cursor::<E>().reader(world).read().map(|event| view(event)).collect()
}

/// Checks that the load fails with this in its message, and leaves a world as it was.
#[track_caller]
pub fn check_refused(reader: impl Read, schema: &Schema, cause: &str) -> LoadError {
    let mut world = World::new();
    world.spawn(Name("resident".into()));
    world.outbox().send(Gift(1));
    world.insert_resource(7u32);
    let before = hash(&world);

    let error = world.load(reader, schema).expect_err(cause);
    assert!(error.to_string().contains(cause), "\"{error}\" lacks {cause:?}");
    assert_eq!(hash(&world), before, "the world changed");
    world.check_invariants();
    error
}

#[track_caller]
pub fn assert_yields<T: Debug + PartialEq>(actual: impl Iterator<Item = T>, expected: &[T]) {
    assert_eq!(Vec::from_iter(actual), expected);
}

/// A value of any type, under one name for every kind of state.
#[derive(
    Component, ChunkComponent, Resource, Event, Debug, Default, PartialEq, Serialize, Deserialize,
)]
#[component(name = String::from("Held"))]
#[resource(name = String::from("Held"))]
#[event(name = String::from("Held"))]
#[serde(bound = "")]
pub struct Held<T: Savable>(pub T);

pub trait Savable: Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Savable for T {}
