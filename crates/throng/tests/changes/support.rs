use serde::{Deserialize, Serialize};
use throng::Schema;
use throng::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Number(pub u32);

#[derive(Component, Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[component(enableable)]
pub struct Switch(pub u32);

#[derive(Component, Clone)]
pub struct Tag;

#[derive(SharedComponent, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Team(pub u8);

/// What [`watch`] saw in its last run, sorted.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Seen(pub Vec<Entity>);

pub fn watch<T: Component>(changed: Query<Entity, Changed<T>>, mut seen: ResMut<Seen>) {
    seen.0 = sorted(&changed);
}

/// Ticks a schedule with a [`watch`], and returns what that saw.
pub fn seen_by(schedule: &mut Schedule, world: &mut World) -> Vec<Entity> {
    world.insert_resource(Seen::default());
    schedule.tick(world);
    std::mem::take(&mut world.resource_mut::<Seen>().0)
}

pub fn sorted(entities: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
    let mut entities = Vec::from_iter(entities);
    entities.sort();
    entities
}

pub fn numbered(count: u32) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..count).map(|it| (Number(it), Switch(it))));
    (world, entities)
}

pub fn bump(world: &mut World, entity: Entity) {
    world.get_mut::<Number>(entity).unwrap().0 += 1;
}

pub fn schema() -> Schema {
    Schema::new().component::<Number>().component::<Switch>().component::<Tag>().shared::<Team>()
}

pub fn saved(world: &World) -> Vec<u8> {
    let mut save = Vec::new();
    world.save(&mut save).unwrap();
    save
}
