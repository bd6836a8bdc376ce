//! A small game with a little of everything.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

#[derive(Component, Clone, Hash, Serialize, Deserialize)]
pub struct Name(pub String);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Health {
    pub now: u8,
    pub armour: f32,
}

#[derive(Component, Clone, Hash, Serialize, Deserialize)]
pub struct Bag {
    pub coins: Vec<u64>,
}

#[derive(Component, Clone, Hash, Serialize, Deserialize)]
pub struct Cursed(pub u8);

#[derive(Relation, Clone, Hash, Serialize, Deserialize)]
pub struct Likes;

#[derive(Resource, Clone, Default, Hash, Serialize, Deserialize)]
pub struct Weather {
    pub rain: u32,
    pub puddles: u64,
}

/// Ada, Bo and Cy have the indices 0 to 2. Ada likes Bo, whose child is Cy.
pub fn village() -> App {
    let mut app = App::new();
    app.init_resource::<Weather>().add_systems(Tick, (poison, heal, curse, pour));
    app.register_component::<Name>().register_component::<Bag>().register_component::<Cursed>();
    app.register_relation::<Likes>();
    let world = app.world_mut();
    let [ada, bo, cy] = [("Ada", 100), ("Bo", 50), ("Cy", 20)]
        .map(|(name, now)| world.spawn((Name(name.into()), Health { now, armour: 0.1 })));
    world.insert(ada, Bag { coins: vec![1, 2] }).unwrap();
    world.relate(ada, Likes, bo).unwrap();
    world.insert(cy, ChildOf(bo)).unwrap();
    app
}

pub fn villager(world: &World, name: &str) -> Entity {
    world.query::<(Entity, &Name)>().iter().find(|it| it.1.0 == name).unwrap().0
}

fn poison(tick: CurrentTick, mut all: Query<&mut Health>) {
    all.for_each(|health| {
        assert!(health.now > 0, "the dead cannot be poisoned");
        health.now -= u8::from(tick.0 == 7 || tick.0 == 40);
    });
}

/// It borrows what `poison` changes, in every tick.
fn heal(tick: CurrentTick, mut all: Query<&mut Health>) {
    all.for_each(|health| health.now += 3 * u8::from(tick.0 == 20));
}

fn curse(tick: CurrentTick, all: Query<Entity, With<Health>>, mut commands: Commands) {
    all.iter().filter(|_| tick.0 == 50).for_each(|villager| commands.insert(villager, Cursed(3)));
}

fn pour(mut weather: ResMut<Weather>) {
    weather.puddles = weather.puddles.wrapping_mul(31).wrapping_add(weather.rain.into());
}
