//! A game that the binary has never heard of.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use throng::prelude::*;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(enableable)]
pub struct Health {
    pub now: u32,
    pub rate: f32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Bag {
    pub items: HashMap<String, Item>,
    pub seen: HashSet<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Item {
    Rope,
    Coins(Vec<u8>),
}

#[derive(Resource, Event, Clone, Serialize, Deserialize)]
pub struct Round(pub i8);

fn referee(
    mut calls: Local<u8>,
    mut rounds: EventWriter<Round>,
    _: Query<&Health, Changed<Health>>,
) {
    *calls += 1;
    rounds.send(Round(-1));
}

/// A save of a knight and his squire after one tick, and after `change`.
pub fn duel(change: impl FnOnce(&mut World, &mut Schedule, [Entity; 2])) -> Vec<u8> {
    let (mut world, mut schedule) = (World::new(), Schedule::new().add(referee));
    world.insert_resource(Round(3));
    let items = [("belt".into(), Item::Rope), ("purse\n".into(), Item::Coins(vec![5, 1]))].into();
    let knight =
        world.spawn((Health { now: 30, rate: 0.1 }, Bag { items, seen: (1..=4).collect() }));
    let squire = world.spawn((Disabled(Health { now: 9, rate: f32::INFINITY }), ChildOf(knight)));
    schedule.tick(&mut world);
    change(&mut world, &mut schedule, [knight, squire]);
    let mut save = Vec::new();
    world.save(&mut save).unwrap();
    save
}
