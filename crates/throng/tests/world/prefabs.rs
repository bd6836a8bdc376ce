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

#[test]
fn each_instance_gets_its_own_default_of_a_transient_component() {
    #[derive(Component, Default, Debug, PartialEq)]
    #[component(transient, enableable)]
    struct Body(Option<u32>);
    #[derive(Component, Clone)]
    #[component(transient)]
    struct Voice(#[expect(dead_code)] u32);

    let mut world = World::new();
    let model = world.spawn(Disabled(Body(Some(7))));
    let copy = world.instantiate(&world.prefab(model).unwrap(), ()).unwrap();
    assert_eq!((world.get(copy), world.is_enabled::<Body>(copy)), (Some(&Body(None)), false));

    world.insert(model, Voice(1)).unwrap();
    let error = world.prefab(model).unwrap_err();
    assert_eq!(error, PrefabError::NotDefault(model, std::any::type_name::<Voice>()));
}

#[test]
fn links_in_shared_values_point_inside_each_instance() {
    #[derive(SharedComponent, Clone, Debug, PartialEq, Eq, Hash)]
    struct Squad(#[entities] Entity);

    let mut world = World::new();
    let model = world.spawn(());
    world.spawn_batch([(); 2].map(|()| (ChildOf(model), Shared(Squad(model)))));
    for leader in world.instantiate_batch(&world.prefab(model).unwrap(), [(); 3]).unwrap() {
        assert!(world.query::<Entity>().sharing(&Squad(leader)).iter().eq(world.children(leader)));
    }
}

/// Where an instance's marked link and its unmarked one lead, if that is to the living.
fn harbours(world: &mut World, prefab: &Prefab) -> [Option<Entity>; 2] {
    let ship = world.instantiate(prefab, ()).unwrap();
    let crew = world.get::<Crew>(ship).unwrap();
    [crew.members[0], crew.built_as].map(|link| Some(link).filter(|&it| world.contains(it)))
}

fn ship_from(world: &mut World, harbour: Entity) -> Prefab {
    let model = world.spawn(Crew { members: vec![harbour], captain: None, built_as: harbour });
    let prefab = world.prefab(model).unwrap();
    world.despawn(model).unwrap();
    prefab
}

#[test]
fn a_link_out_of_the_family_holds_in_copies_of_its_world_and_in_no_other() {
    let mut world = World::new();
    let harbour = world.spawn(Tag);
    let (earlier, hash) = (world.snapshot().unwrap(), world.state_hash());
    let prefab = ship_from(&mut world, harbour);
    assert_eq!(harbours(&mut world.fork().unwrap(), &prefab), [Some(harbour); 2]);
    world.restore(&earlier).unwrap();
    assert_eq!(world.state_hash(), hash);
    assert_eq!(harbours(&mut world, &prefab), [Some(harbour); 2]);

    // The id is a stranger's, or is about to be the instance's own.
    let mut other = World::new();
    assert_eq!(other.spawn(Tag), harbour);
    world.restore(&other.snapshot().unwrap()).unwrap();
    for mut world in [other, world, World::new()] {
        assert_eq!(harbours(&mut world, &prefab), [None; 2]);
    }
}

#[test]
fn a_link_to_an_entity_that_is_gone_does_not_pass_to_the_next_with_its_id() {
    let mut world = World::new();
    let before = world.snapshot().unwrap();
    let harbour = world.spawn(Tag);
    let prefab = ship_from(&mut world, harbour);
    world.despawn(harbour).unwrap();
    let made_too_late = ship_from(&mut world, harbour);
    assert_eq!(harbours(&mut world, &prefab), [None; 2]);

    world.restore(&before).unwrap();
    assert_eq!(world.spawn(Tag), harbour);
    assert_eq!([prefab, made_too_late].map(|it| harbours(&mut world, &it)), [[None; 2]; 2]);
}

#[test]
#[cfg(feature = "serde")]
fn a_link_out_of_the_family_holds_after_loading_a_save_of_its_own_game_only() {
    let start = |has_prefab: bool| {
        let mut world = World::new();
        let harbour = world.spawn(Tag);
        let prefab = has_prefab.then(|| ship_from(&mut world, harbour));
        let mut save = Vec::new();
        world.save(&mut save).unwrap();
        (world, prefab, harbour, save)
    };
    let schema = throng::Schema::new().component::<Tag>();
    for is_own_game in [true, false] {
        let (.., save) = start(is_own_game);
        let (mut world, prefab, harbour, _) = start(true);
        world.load(&save[..], &schema).unwrap();
        assert_eq!(harbours(&mut world, &prefab.unwrap()), [is_own_game.then_some(harbour); 2]);
    }
}
