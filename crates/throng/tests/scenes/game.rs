//! The types that the tests share.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{Relation, Scene, Schema};

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub x: f32,
    #[serde(default)]
    pub y: f32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(enableable)]
pub struct Health(pub u32);

#[derive(Component, Clone, Debug)]
#[require(Position, Health = Health(100))]
pub struct Knight;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opens(#[entities] pub Entity);

#[derive(SharedComponent, Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Team(pub u8);

#[derive(ChunkComponent, Clone, Serialize, Deserialize)]
pub struct Bounds(pub u8);

#[derive(Component, Debug, Default, PartialEq)]
#[component(transient)]
pub struct Body(pub u32);

#[derive(Relation, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owes(pub u32);

#[derive(Relation, Clone, Debug)]
pub struct Likes;

#[derive(Relation, Clone, Debug)]
#[relation(exclusive, acyclic)]
pub struct Follows;

pub fn schema() -> Schema {
    let schema = Schema::new().component::<Position>().component::<Health>().component::<Knight>();
    let schema = schema.component::<Opens>().shared::<Team>().chunk::<Bounds>().component::<Body>();
    schema.relation::<Owes>().relation::<Likes>().relation::<Follows>()
}

pub fn bytes_of(scene: &Scene) -> Vec<u8> {
    let mut bytes = Vec::new();
    scene.write(&mut bytes).unwrap();
    bytes
}

/// The scene itself, and what its bytes and its text read as.
pub fn in_every_form(scene: Scene, schema: &Schema) -> Vec<Scene> {
    vec![
        Scene::read(&bytes_of(&scene)[..], schema).unwrap(),
        #[cfg(feature = "toml")]
        Scene::from_toml(scene.to_toml().unwrap(), schema).unwrap(),
        scene,
    ]
}

/// A world in which the first ids are taken, and the next come from the free list.
pub fn crowded() -> World {
    let mut world = World::new();
    for entity in world.spawn_batch([(); 40]).into_iter().skip(37) {
        world.despawn(entity).unwrap();
    }
    world
}

pub fn targets<R: Relation>(world: &World, source: Entity) -> Vec<Entity> {
    world.relations::<R>().targets(source).collect()
}

pub fn sources<R: Relation>(world: &World, target: Entity) -> Vec<Entity> {
    world.relations::<R>().sources(target).collect()
}

/// A castle with three children, which have every kind of component and of relation.
pub fn castle(world: &mut World) -> Entity {
    let castle = world.spawn((Shared(Team(2)), PerChunk::<Bounds>::default()));
    let knight = world.spawn((Knight, Disabled(Health(7)), Body(9)));
    let gate = world.spawn((ChildOf(castle), Position { x: 0.1, y: -2.0 }));
    let lever = world.spawn((ChildOf(castle), Opens(gate)));
    world.insert(knight, ChildOf(castle)).unwrap();
    world.relate(knight, Owes(5), lever).unwrap();
    world.relate(knight, Owes(6), gate).unwrap();
    world.relate(castle, Owes(7), gate).unwrap();
    world.relate(knight, Follows, castle).unwrap();
    castle
}

pub fn assert_is_a_castle(world: &World, castle: Entity) {
    let [gate, lever, knight] = world.children(castle).collect::<Vec<_>>()[..] else {
        panic!("three children")
    };
    assert_eq!((world.get_shared(castle), world.parent(castle)), (Some(&Team(2)), None));
    assert!(world.has::<PerChunk<Bounds>>(castle) && world.has::<Knight>(knight));
    assert_eq!(world.get(gate), Some(&Position { x: 0.1, y: -2.0 }));
    assert_eq!(world.get(lever), Some(&Opens(gate)));
    assert_eq!((world.get(knight), world.is_enabled::<Health>(knight)), (Some(&Health(7)), false));
    assert_eq!(world.get(knight), Some(&Body(0)));
    assert_eq!(targets::<Owes>(world, knight), [lever, gate]);
    assert_eq!(sources::<Owes>(world, gate), [knight, castle]);
    assert_eq!(world.relations::<Owes>().get(knight, gate), Some(&Owes(6)));
    assert_eq!(targets::<Follows>(world, knight), [castle]);
    world.check_invariants();
}
