//! Values of Rust types by name.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{DynamicBundle, DynamicValue, ReflectError, Schema};

use crate::support::{json, refusal};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Stack {
    item: String,
    count: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Task {
    #[default]
    Idle,
    Walk {
        speed: f32,
    },
    Follow(Entity),
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Hero {
    bag: Vec<Stack>,
    task: Task,
    hand: Option<Stack>,
    prices: BTreeMap<u32, i64>,
    map: BTreeMap<(u8, u8), bool>,
    seen: HashSet<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    title: Option<String>,
}

fn hero() -> Hero {
    let stack = |count| Stack { item: "nail".into(), count };
    Hero {
        bag: vec![stack(1), stack(2), stack(3)],
        task: Task::Walk { speed: 1.0 },
        hand: Some(stack(9)),
        prices: [(3, -4)].into(),
        map: [((1, 2), true)].into(),
        seen: (0..50).collect(),
        title: None,
    }
}

#[test]
fn a_path_reaches_just_its_part() {
    let mut world = World::new();
    let entity = world.spawn(hero());
    let mut expected = hero();
    let mut set = |path: &str, value: DynamicValue, edit: &dyn Fn(&mut Hero)| {
        world.set_value(entity, "Hero", path, value).unwrap();
        edit(&mut expected);
        assert_eq!(world.get(entity), Some(&expected), "{path}");
        world.get_value(entity, "Hero", path).unwrap().to_string()
    };
    assert_eq!(set("bag[2].count", 7.into(), &|it| it.bag[2].count = 7), "7");
    assert_eq!(
        set("task.Walk.speed", json("0.1"), &|it| it.task = Task::Walk { speed: 0.1 }),
        "0.1"
    );
    assert_eq!(set("task", json(r#""Idle""#), &|it| it.task = Task::Idle), "Idle");
    set("task", DynamicValue::variant("Follow", entity), &|it| it.task = Task::Follow(entity));
    set("hand.count", 4.0.into(), &|it| it.hand.as_mut().unwrap().count = 4);
    assert_eq!(set("hand", json("null"), &|it| it.hand = None), "None");
    set("prices[3]", (-9).into(), &|it| _ = it.prices.insert(3, -9));
    set("prices[1]", 5.into(), &|it| _ = it.prices.insert(1, 5));
    set(r#"["title"]"#, "Sir".into(), &|it| it.title = Some("Sir".into()));
    set("seen[49]", 99.into(), &|it| it.seen = (0..49).chain([99]).collect());
}

#[test]
fn a_value_survives_a_trip_through_json() {
    let mut world = World::new();
    let (from, to) = (world.spawn(hero()), world.spawn(Hero::default()));
    for task in [Task::Idle, Task::Walk { speed: f32::INFINITY }, Task::Follow(to)] {
        world.get_mut::<Hero>(from).unwrap().task = task;
        let text = serde_json::to_string(&world.get_value(from, "Hero", "").unwrap()).unwrap();
        world.set_value(to, "Hero", "", json(&text)).unwrap();
        assert_eq!(world.get::<Hero>(to), world.get(from));
    }
}

#[test]
fn a_refusal_names_the_component_the_field_and_the_cause_and_changes_nothing() {
    let mut world = World::new();
    let entity = world.spawn(hero());
    let mut changed = QueryState::<Entity, Changed<Hero>>::new();
    assert_eq!(changed.query(&world).count(), 1);
    for (path, value, expected) in [
        ("bag[2].count", "256", "`bag[2].count` of `Hero`: 256 does not fit in `u8`"),
        ("bag[2].count", "1.5", "`bag[2].count` of `Hero`: 1.5 does not fit in `u8`"),
        ("bag[2].count", r#""7""#, "`bag[2].count` of `Hero`: invalid type: text, expected u8"),
        ("bag[3].count", "1", "`bag` of `Hero`: there is no item 3 among 3"),
        ("bag[-1]", "1", "`bag` of `Hero`: there is no item -1 among 3"),
        ("bag[0].cuont", "1", "`bag[0].cuont` of `Hero`: the field `cuont` is not in the type"),
        ("bag[0]", r#"{"count": 1}"#, "`bag[0]` of `Hero`: missing field `item`"),
        (
            "bag",
            r#"[["a", 1], ["b", true]]"#,
            "`bag[1][1]` of `Hero`: invalid type: a bool, expected u8",
        ),
        ("bag[0].count.x", "1", "`bag[0].count` of `Hero`: 1 has no part \"x\""),
        (
            "task.Follow",
            "1",
            "`task` of `Hero`: the variant is `Walk`, which has no part \"Follow\"",
        ),
        ("task.Walk.speed", "1e300", "`task.Walk.speed` of `Hero`: 1e300 does not fit in `f32`"),
        ("bag[", "1", "`Hero`: `bag[` is not a path such as `bag[2].count`"),
        ("bag..x", "1", "`Hero`: `bag..x` is not a path such as `bag[2].count`"),
    ] {
        assert_eq!(refusal(world.set_value(entity, "Hero", path, json(value))), expected);
    }
    assert!(
        refusal(world.get_value(entity, "Hero", "bga")).contains("no field \"bga\" among [\"bag\"")
    );
    assert_eq!(refusal(world.get_value(entity, "Hreo", "")), "entity 0v1 has no `Hreo`");
    let dead = world.get_value(Entity::DANGLING, "Hero", "");
    assert_eq!(dead, Err(ReflectError::Entity(EntityError::NotAlive(Entity::DANGLING))));
    assert_eq!((world.get(entity), changed.query(&world).count()), (Some(&hero()), 0));
}

#[test]
fn a_type_without_serde_is_listed_and_says_what_it_lacks() {
    #[derive(Component)]
    struct Opaque(#[expect(dead_code)] u8);
    #[derive(Component)]
    struct Tag;

    let mut world = World::new();
    let entity = world.spawn((Tag, Opaque(1)));
    assert_eq!(format!("{:?}", world.components_of(entity).unwrap()), "[Opaque, Tag]");
    assert!(world.get_value(entity, "Tag", "").unwrap().is_null());
    assert!(refusal(world.get_value(entity, "Opaque", "")).contains("not `Serialize`"));
    assert!(refusal(world.set_value(entity, "Opaque", "", 1)).contains("not `Deserialize`"));
    assert!(world.set_value(entity, "Tag", "", 1).is_err());
}

#[test]
fn a_write_changes_one_entity() {
    let mut world = World::new();
    let entities = world.spawn_batch((0..9).map(|_| Hero::default()));
    let mut changed = QueryState::<Entity, Changed<Hero>>::new();
    assert_eq!(changed.query(&world).count(), 9);
    world.set_value(entities[4], "Hero", "title", "Sir").unwrap();
    assert_eq!(changed.query(&world).single(), Ok(entities[4]));
}

#[test]
fn insertions_run_hooks_and_bring_required_components() {
    #[derive(Resource, Default, Serialize, Deserialize)]
    struct Log(Vec<String>);
    #[derive(Component, Default, Debug, PartialEq)]
    struct Weight(u8);
    #[derive(Component, Serialize, Deserialize)]
    #[component(on_add = added, on_replace = replaced, on_remove = removed)]
    #[require(Weight = Weight(3))]
    struct Sword(u8);

    fn added(world: &mut DeferredWorld, _: Entity) {
        world.resource_mut::<Log>().0.push("add".into());
    }
    fn replaced(world: &mut DeferredWorld, _: Entity, old: &Sword) {
        world.resource_mut::<Log>().0.push(format!("replace {}", old.0));
    }
    fn removed(world: &mut DeferredWorld, _: Entity, old: &Sword) {
        world.resource_mut::<Log>().0.push(format!("remove {}", old.0));
    }

    let (mut world, schema) = (World::new(), Schema::new().component::<Sword>());
    world.insert_resource(Log::default());
    let entity = world.spawn(());
    assert!(world.insert_by_name(&schema, entity, "Sword", "sharp").is_err());
    assert!(
        refusal(world.insert_by_name(&schema, entity, "Axe", 1)).contains("no component `Axe`")
    );
    assert!(world.components_of(entity).unwrap().is_empty());

    world.insert_by_name(&schema, entity, "Sword", 1).unwrap();
    assert_eq!(world.get(entity), Some(&Weight(3)));
    world.set_value(entity, "Sword", "", 2).unwrap();
    world.insert_by_name(&schema, entity, "Sword", 3).unwrap();
    world.remove_by_name(entity, "Sword").unwrap();
    assert!(world.remove_by_name(entity, "Sword").is_err());
    assert_eq!(world.resource::<Log>().0, ["add", "replace 2", "remove 3"]);

    assert_eq!(world.resource_names(), ["Log"]);
    world.set_resource_value("Log", "[1]", "gone").unwrap();
    assert_eq!(world.get_resource_value("Log", "[1]").unwrap().as_str(), Some("gone"));
    assert_eq!(
        refusal(world.set_resource_value("Log", "[3]", "")),
        "`Log`: there is no item 3 among 3"
    );
    assert_eq!(refusal(world.get_resource_value("Lag", "")), "the world has no resource `Lag`");
}

#[test]
fn every_kind_of_component_can_be_written() {
    #[derive(SharedComponent, Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Team(String);
    #[derive(ChunkComponent, Serialize, Deserialize)]
    struct Bounds(u8);
    #[derive(Component, Serialize, Deserialize)]
    #[component(enableable)]
    struct Lamp(u8);

    let schema = Schema::new().shared::<Team>().chunk::<Bounds>();
    let named = |name| schema.component_type(name).unwrap();
    let mut world = World::new();
    let parents = [(); 2].map(|()| world.spawn(()));
    let bundle = DynamicBundle::new().with(Lamp(1)).and_then(|it| {
        it.with_value(named("Team"), "red")?
            .with_value(named("Bounds"), ())?
            .with_value(named("throng::ChildOf"), parents[0])
    });
    let entity = world.spawn_dynamic(bundle.unwrap()).unwrap();

    world.set_value(entity, "Team", "", "blue").unwrap();
    assert_eq!(world.get_shared(entity), Some(&Team("blue".into())));
    assert!(world.get_value(entity, "Bounds", "").unwrap().is_null());
    world.set_value(entity, "Bounds", "", 4).unwrap();
    assert_eq!(world.get_value(entity, "Bounds", ""), Ok(4.into()));
    world.set_value(entity, "throng::ChildOf", "", parents[1]).unwrap();
    assert_eq!(parents.map(|it| world.children(it).count()), [0, 1]);
    assert!(
        refusal(world.set_value(entity, "throng::ChildOf", "", entity))
            .contains("its own ancestor")
    );

    world.set_enabled_by_name(entity, "Lamp", false).unwrap();
    world.set_value(entity, "Lamp", "", 2).unwrap();
    assert!(!world.is_enabled::<Lamp>(entity));
    assert!(refusal(world.set_enabled_by_name(entity, "Team", false)).contains("not enableable"));
    world.check_invariants();
}

#[test]
fn the_data_of_a_pair_is_reached_by_name() {
    #[derive(throng::Relation, Clone, Serialize, Deserialize)]
    struct Likes {
        much: u8,
    }

    let mut world = World::new();
    let [ann, bob, eve] = [(); 3].map(|()| world.spawn(()));
    [bob, eve].into_iter().try_for_each(|it| world.relate(ann, Likes { much: 1 }, it)).unwrap();
    let mut snapshot = world.snapshot().unwrap();
    world.set_pair_value(ann, "Likes", bob, "much", 9).unwrap();
    assert!(world.set_pair_value(ann, "Likes", eve, "much", -1).is_err());
    world.snapshot_into(&mut snapshot).unwrap();
    world.restore(&snapshot).unwrap();

    let much =
        [bob, eve].map(|it| world.get_pair_value(ann, "Likes", it, "much").unwrap().as_u64());
    assert_eq!(much, [Some(9), Some(1)]);
    assert!(world.relations::<Likes>().targets(ann).eq([bob, eve]));
    let missing = world.get_pair_value(bob, "Likes", ann, "");
    assert_eq!(refusal(missing), "entity 1v1 has no `Likes` pair with 0v1");
}
