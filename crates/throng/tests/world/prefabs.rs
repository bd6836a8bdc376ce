//! Prefabs.

use throng::PrefabError;
use throng::prelude::*;

use crate::support::*;

#[derive(Component, Clone, Debug, PartialEq)]
struct Crew {
    #[entities]
    members: Vec<Entity>,
    #[entities]
    captain: Option<Entity>,
    built_as: Entity,
}

#[derive(Component, Clone, Debug, PartialEq)]
enum Order {
    Rest,
    Guard(u8, #[entities] Entity),
}

#[test]
fn links_inside_a_copy_point_at_that_copy_and_other_links_stay() {
    let mut world = World::new();
    let harbour = world.spawn(());
    let ship = world.spawn(ChildOf(harbour));
    let first = world.spawn((ChildOf(ship), Order::Rest));
    let second = world.spawn((ChildOf(ship), Order::Guard(7, first)));
    world
        .insert(ship, Crew { members: vec![second, harbour], captain: Some(first), built_as: ship })
        .unwrap();

    let prefab = world.prefab(ship).unwrap();
    for copy in world.instantiate_batch(&prefab, std::iter::repeat_n((), 300)).unwrap() {
        let [first, second] = world.children(copy).collect::<Vec<_>>()[..] else {
            panic!("two children")
        };
        assert_eq!(
            world.get(copy),
            Some(&Crew { members: vec![second, harbour], captain: Some(first), built_as: ship })
        );
        assert_eq!((world.get(second), world.parent(copy)), (Some(&Order::Guard(7, first)), None));
    }
}

#[test]
fn an_instance_in_another_world_has_every_kind_of_component_and_its_overrides() {
    let mut workshop = World::new();
    let original = workshop.spawn((Number(1), Tag, Disabled(Switch(2)), Shared(Team(3))));
    let prefab = workshop.prefab(original).unwrap();
    drop(workshop);

    let (mut world, mut commands) = (World::new(), CommandBuffer::new());
    let copy = commands.instantiate(&prefab, (Number(4), Other(5)));
    let copy = commands.apply(&mut world).entity(copy).unwrap();
    assert_eq!(
        world.inspect(copy).unwrap().to_string(),
        "entity 0v1\n  Number: Number(4)\n  Other: Other(5)\n  Switch (disabled): Switch(2)\n  Tag\n  Team: Team(3)"
    );
}

#[test]
fn what_cannot_be_copied_is_named() {
    #[derive(Component)]
    struct Socket(#[expect(dead_code)] u16);
    let mut world = World::new();
    let root = world.spawn(());
    let child = world.spawn((ChildOf(root), Socket(80)));
    assert_eq!(
        world.prefab(root).err(),
        Some(PrefabError::NotClone(child, std::any::type_name::<Socket>()))
    );

    world.despawn(child).unwrap();
    assert_eq!(world.prefab(child).err(), Some(PrefabError::NotAlive(child)));
    let refused = world.instantiate(&world.prefab(root).unwrap(), ChildOf(child));
    assert_eq!((refused, world.len()), (Err(EntityError::ParentNotAlive(child)), 1));
}
