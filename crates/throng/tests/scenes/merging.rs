//! Taking entities out of a world, and merging them into another.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{ComponentDescription, DynamicBundle, FieldType, Relation, SceneError, Schema};

use crate::game::*;

#[test]
fn every_kind_of_component_and_both_orders_of_pairs_come_along() {
    let mut world = World::new();
    let (original, outsider) = (castle(&mut world), world.spawn(()));
    world.insert(original, ChildOf(outsider)).unwrap();
    world.relate(original, Likes, outsider).unwrap();
    let hash = world.state_hash().unwrap();
    for scene in in_every_form(world.scene([original]).unwrap(), &schema()) {
        let mut other = crowded();
        let roots: Vec<_> = other.merge(&scene).roots().collect();
        assert_eq!((roots.len(), other.len()), (1, 41));
        assert_is_a_castle(&other, roots[0]);
        assert_eq!(targets::<Likes>(&other, roots[0]), []);
    }
    assert_eq!(world.state_hash().unwrap(), hash);
}

#[test]
fn a_prefab_has_the_pairs_among_its_members_with_their_links_mapped() {
    #[derive(Relation, Clone, Debug, PartialEq)]
    struct Via(#[entities] Entity);
    let mut world = World::new();
    let original = castle(&mut world);
    world.relate(original, Via(original), original).unwrap();
    let (prefab, mut other) = (world.prefab(original).unwrap(), crowded());
    for copy in other.instantiate_batch(&prefab, [(); 3]).unwrap() {
        assert_is_a_castle(&other, copy);
        assert_eq!(other.relations::<Via>().get(copy, copy), Some(&Via(copy)));
    }
}

/// It is not `Clone`, and no field but `packed` is marked.
#[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
struct Memory {
    plain: Entity,
    nested: Sighting,
    grudges: BTreeMap<Entity, u8>,
    loose: Loose,
    #[entities]
    #[serde(with = "as_bits")]
    packed: Entity,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Sighting {
    of: Option<Entity>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Loose {
    Chase { prey: Entity },
}

mod as_bits {
    use serde::{Deserialize, Deserializer, Serializer};
    use throng::Entity;

    pub fn serialize<S: Serializer>(entity: &Entity, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(entity.to_bits())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Entity, D::Error> {
        Ok(Entity::from_bits(u64::deserialize(from)?).unwrap_or(Entity::DANGLING))
    }
}

fn memory_of(it: Entity) -> Memory {
    let (nested, loose) = (Sighting { of: Some(it) }, Loose::Chase { prey: it });
    Memory { plain: it, nested, grudges: [(it, 3)].into(), loose, packed: it }
}

#[test]
fn a_link_is_mapped_wherever_it_lies_and_never_leads_to_a_stranger() {
    let mut world = World::new();
    let (outsider, friend) = (world.spawn(()), world.spawn(()));
    let [near, far] = [friend, outsider].map(|it| world.spawn(memory_of(it)));
    let scene = world.scene([friend, near, far]).unwrap();
    for scene in in_every_form(scene, &schema().component::<Memory>()) {
        // The outsider's id is a stranger's, or is about to be a member's.
        for mut other in [crowded(), World::new()] {
            let [friend, near, far] = *other.merge(&scene).entities() else { panic!("three") };
            assert_eq!(other.get(near), Some(&memory_of(friend)));
            assert_eq!(other.get(far), Some(&memory_of(Entity::DANGLING)));
        }
    }
}

#[test]
fn a_link_out_of_the_scene_leads_where_the_game_says() {
    let (mut world, mut other) = (World::new(), crowded());
    let (old, new) = (world.spawn(()), other.spawn(()));
    let hunter = world.spawn(memory_of(old));
    let bytes = bytes_of(&world.scene([hunter]).unwrap());
    let scene = throng::Scene::read(&bytes[..], &schema().component::<Memory>()).unwrap();
    let merged = other.merge(&scene.with_links(move |it| (it == old).then_some(new)));
    assert_eq!(other.get(merged.get(hunter).unwrap()), Some(&memory_of(new)));
    assert_eq!(merged.get(old), None);
}

#[test]
fn an_entity_that_is_chosen_twice_or_with_an_ancestor_comes_once() {
    let mut world = World::new();
    let root = world.spawn(());
    let child = world.spawn(ChildOf(root));
    let leaf = world.spawn(ChildOf(child));
    let scene = world.scene([leaf, root, root, leaf]).unwrap();
    let merged = world.merge(&scene);
    let [root, child, leaf] = [root, child, leaf].map(|it| merged.get(it).unwrap());
    assert_eq!(merged.entities(), [root, child, leaf]);
    assert_eq!([leaf, child].map(|it| world.parent(it)), [Some(child), Some(root)]);
    assert_eq!(world.merge(&world.scene([]).unwrap()).entities(), []);
}

#[test]
fn a_deep_hierarchy_needs_no_recursion() {
    let mut world = World::new();
    let mut chain = vec![world.spawn(())];
    (0..10_000).for_each(|nth| chain.push(world.spawn(ChildOf(chain[nth]))));
    for scene in in_every_form(world.scene(chain.iter().rev().copied()).unwrap(), &schema()) {
        let mut other = World::new();
        let merged = other.merge(&scene);
        assert!(merged.entities().windows(2).all(|it| other.parent(it[1]) == Some(it[0])));
        assert_eq!(other.len(), chain.len());
    }
}

#[test]
fn what_cannot_be_taken_is_named() {
    #[derive(Component)]
    struct Socket(#[expect(dead_code)] u16);
    #[derive(Component)]
    #[component(transient)]
    struct Voice(#[expect(dead_code)] u16);
    let mut world = World::new();
    let (socket, voice) = (world.spawn(Socket(80)), world.spawn(Voice(1)));
    let refusal = |entity| world.scene([entity]).unwrap_err();
    assert!(refusal(socket).to_string().contains("Socket` cannot be saved; derive `Serialize`"));
    assert!(refusal(voice).to_string().contains("Voice` of entity 1v1 is transient"));
    assert!(matches!(refusal(Entity::DANGLING), SceneError::NotAlive(Entity::DANGLING)));
}

#[test]
fn hooks_run_once_the_whole_scene_is_in_place() {
    #[derive(Component)]
    #[component(on_add = count_children)]
    struct Nest;
    fn count_children(world: &mut DeferredWorld, nest: Entity) {
        let children = world.children(nest).count() as u32;
        world.commands().spawn(Health(children));
    }
    let mut world = World::new();
    let nest = world.spawn(Nest);
    world.spawn_batch([ChildOf(nest); 2]);
    let (scene, mut other) = (world.scene([nest]).unwrap(), World::new());
    let mut commands = CommandBuffer::new();
    other.merge(&scene);
    commands.merge(&scene);
    commands.apply(&mut other);
    assert!(other.query::<&Health>().iter().eq(&[Health(2); 2]));
}

#[test]
fn the_handles_of_a_command_serve_later_commands_of_the_same_batch() {
    let (mut world, mut commands) = (World::new(), CommandBuffer::new());
    let original = castle(&mut world);
    let merged = commands.merge(&world.scene([original]).unwrap());
    let copy = merged.get(original).unwrap();
    let key = commands.spawn_with(move |ids| Opens(ids.get(copy)));
    let report = commands.apply(&mut world);
    let [copy, key] = [copy, key].map(|it| report.entity(it).unwrap());
    assert_eq!((report.batches(), world.get(key)), (1, Some(&Opens(copy))));
    assert_is_a_castle(&world, copy);
}

#[test]
fn a_merge_that_fails_changes_nothing() {
    #[derive(Component)]
    #[require(ChildOf = ChildOf(Entity::from_bits(1 << 32 | 50).unwrap()))]
    struct Orphan;
    #[derive(Component, Serialize, Deserialize)]
    struct Picky(#[serde(deserialize_with = "living")] Entity);
    fn living<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Entity, D::Error> {
        let link = Some(Entity::deserialize(from)?).filter(|&it| it != Entity::DANGLING);
        link.ok_or_else(|| serde::de::Error::custom("it is dead"))
    }
    let mut world = World::new();
    let first = world.spawn_batch([Health(1); 51])[0];
    let (orphan, picky) =
        (world.spawn(Orphan), world.spawn(Picky(Entity::from_bits(1 << 32 | 9).unwrap())));
    let mut other = crowded();
    let hash = other.state_hash().unwrap();
    for (last, cause) in [(orphan, "the parent, 50v1, is not alive"), (picky, "it is dead")] {
        let scene = world.scene([first, last]).unwrap();
        let panic = catch_unwind(AssertUnwindSafe(|| other.merge(&scene))).unwrap_err();
        assert!(panic.downcast::<String>().unwrap().contains(cause));
        assert_eq!(other.state_hash().unwrap(), hash);
    }
    let mut commands = CommandBuffer::new();
    let skipped = commands.merge(&world.scene([first, orphan]).unwrap()).entities()[0];
    let later = commands.spawn(());
    let report = commands.apply(&mut other);
    assert_eq!((report.skipped().len(), report.entity(skipped), other.len()), (1, None, 38));
    assert!(report.entity(later).is_some());
}

#[test]
fn a_run_time_component_comes_along_with_its_links_mapped() {
    let description = ComponentDescription::new("Pet")
        .field("age", FieldType::F32, 1.0)
        .field("owner", FieldType::Entity, ())
        .field("foe", FieldType::Entity, ());
    let (mut schema, mut world) = (Schema::new(), World::new());
    let bundle = DynamicBundle::new().with_default(schema.define(&description).unwrap()).unwrap();
    let (owner, foe) = (world.spawn(()), world.spawn(()));
    let pet = world.spawn_dynamic(bundle).unwrap();
    world.set_value(pet, "Pet", "age", 0.1).unwrap();
    world.set_value(pet, "Pet", "owner", owner).unwrap();
    world.set_value(pet, "Pet", "foe", foe).unwrap();
    for scene in in_every_form(world.scene([pet, owner]).unwrap(), &schema) {
        let mut other = crowded();
        let [pet, owner] = *other.merge(&scene).entities() else { panic!("two") };
        let field = |name| other.get_value(pet, "Pet", name).unwrap();
        assert_eq!(field("age").as_f64(), Some(0.1f32.into()));
        assert_eq!(
            ["owner", "foe"].map(|it| field(it).as_entity()),
            [owner, Entity::DANGLING].map(Some)
        );
    }
}
