//! Components that are defined at run time.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{
    ComponentDescription, Difference, DynamicBundle, DynamicValue, FieldType, SaveContents, Scene,
    Schema,
};

use crate::support::{book, json, mana, refusal, saved};

fn world_with(description: &ComponentDescription, value: &str) -> (World, Entity) {
    let (mut world, component) = (World::new(), Schema::new().define(description).unwrap());
    let bundle = DynamicBundle::new().with_value(component, json(value)).unwrap();
    let entity = world.spawn_dynamic(bundle).unwrap();
    (world, entity)
}

fn schema_with(description: &ComponentDescription) -> Schema {
    let mut schema = Schema::new();
    schema.define(description).unwrap();
    schema
}

#[test]
fn a_description_from_json_is_the_same_as_one_from_code() {
    let text = r#"{"name": "Mana", "fields": [
        {"name": "rank", "type": "u8", "default": 1.0}, {"name": "now", "type": "f64", "default": 0.5}]}"#;
    let mut schema = Schema::new();
    let component = schema.define(&serde_json::from_str(text).unwrap()).unwrap();
    assert_eq!(schema.define(&mana()), Ok(component));
    assert_eq!(component.description(), Some(&mana()));
    assert_eq!(component.default_value().unwrap().to_string(), "{rank: 1, now: 0.5}");
    assert!(schema.component_types().contains(&component));
}

#[test]
fn plain_fields_lie_inline() {
    let bytes = |description| world_with(&description, "null").0.stats().archetypes[0].bytes / 256;
    assert_eq!(bytes(ComponentDescription::new("Tag")), size_of::<Entity>());
    assert_eq!(bytes(mana()), size_of::<Entity>() + size_of::<(u8, f64)>());
}

#[test]
fn every_type_of_field_is_saved_and_loaded() {
    let scalars = [
        ("bool", "true"),
        ("u8", "255"),
        ("u16", "65535"),
        ("u32", "4294967295"),
        ("u64", "18446744073709551615"),
        ("i8", "-128"),
        ("i16", "-32768"),
        ("i32", "-2147483648"),
        ("i64", "-9223372036854775808"),
        ("f32", "0.1"),
        ("f64", "0.1"),
        ("text", r#""é""#),
        ("entity", r#"{"index":0,"generation":1}"#),
    ];
    let (mut description, mut fields) = (ComponentDescription::new("All"), Vec::new());
    for (name, value) in scalars {
        let scalar: FieldType = DynamicValue::from(name).to().unwrap();
        description = description.field(name, scalar.clone(), ()).field(
            format!("{name}s"),
            FieldType::list(scalar),
            (),
        );
        fields.push(format!(r#""{name}":{value},"{name}s":[{value},{value}]"#));
    }
    let text = format!("{{{}}}", fields.join(","));
    let (world, entity) = world_with(&description, &text);
    let mut loaded = World::new();
    loaded.load(&saved(&world.fork().unwrap())[..], &schema_with(&description)).unwrap();
    assert_eq!(serde_json::to_string(&loaded.get_value(entity, "All", "").unwrap()).unwrap(), text);
    assert_eq!(loaded.state_hash(), world.state_hash());
}

#[test]
fn bad_definitions_and_values_are_refused() {
    let refused = |description| refusal(Schema::new().define(&description));
    let with = |field_type, default: DynamicValue| mana().field("x", field_type, default);
    assert_eq!(refused(with(FieldType::U8, 300.into())), "`x` of `Mana`: 300 does not fit in `u8`");
    assert!(
        refused(with(FieldType::Entity, Entity::DANGLING.into())).contains("cannot name an entity")
    );
    assert!(
        refused(with(FieldType::list(FieldType::list(FieldType::U8)), ().into())).contains("lists")
    );
    assert_eq!(
        refused(mana().field("now", FieldType::U8, 0)),
        "`now` of `Mana`: two fields have this name"
    );
    assert!(refused(mana().field("a.b", FieldType::U8, 0)).contains("no dot"));
    assert!(refused(ComponentDescription::new("")).contains("empty"));
    let wide =
        |count| (2..count).fold(mana(), |it, nth| it.field(format!("f{nth}"), FieldType::U8, 0));
    assert!(refused(wide(129)).contains("more than 128 fields"));
    let (world, entity) = world_with(&wide(128), r#"{"f127": 5}"#);
    assert_eq!(world.get_value(entity, "Mana", "f127"), Ok(5.into()));

    let book = Schema::new().define(&book()).unwrap();
    let refused = |value| refusal(DynamicBundle::new().with_value(book, json(value)));
    assert_eq!(refused(r#"{"pages": [1, -1]}"#), "`pages[1]` of `Book`: -1 does not fit in `u16`");
    assert!(refused(r#"{"titel": ""}"#).starts_with("`Book`: unknown field `titel`"));
    assert_eq!(refused(r#"{"title": "", "title": ""}"#), "`Book`: duplicate field `title`");
    assert!(
        refusal(DynamicBundle::new().with_default(book).unwrap().with_default(book))
            .contains("already")
    );
}

#[test]
fn two_definitions_of_one_name_are_an_error() {
    #[derive(Component)]
    struct Mana;

    let other = mana().field("most", FieldType::F64, 1);
    let taken = "component `Mana`: another component has this name, and a different definition";
    assert_eq!(refusal(schema_with(&mana()).define(&other)), taken);
    assert_eq!(refusal(Schema::new().component::<Mana>().define(&other)), taken);
    let (mut world, entity) = world_with(&mana(), "null");
    let before = world.state_hash();
    assert_eq!(refusal(world.insert_by_name(&schema_with(&other), entity, "Mana", ())), taken);
    assert_eq!(world.state_hash(), before);
}

#[test]
fn saves_outlive_changes_to_the_mod() {
    let (mut world, entity) = world_with(&mana(), r#"{"rank": 7}"#);
    let save = saved(&world);
    let mut load = |schema: &Schema| {
        world
            .load(&save[..], schema)
            .map(|()| world.get_value(entity, "Mana", "").unwrap().to_string())
    };
    for version in [1, 2] {
        let added = mana().version(version).field("name", FieldType::Text, "?");
        assert_eq!(load(&schema_with(&added)).unwrap(), r#"{rank: 7, now: 0.5, name: "?"}"#);
    }
    assert!(refusal(load(&Schema::new())).contains("unknown component, `Mana`"));
    assert!(refusal(load(&schema_with(&mana().version(0)))).contains("newer"));

    let renamed = ComponentDescription::new("Mana").version(2).field("level", FieldType::I32, 0);
    let schema = schema_with(&renamed);
    assert!(refusal(load(&schema)).contains("unknown field `rank`"));
    let component = schema.component_type("Mana").unwrap();
    let schema = schema.migrate_dynamic(component, 1, |old| {
        let rank = old.remove("rank")?;
        old.remove("now")?;
        old.set("level", rank)
    });
    assert_eq!(load(&schema).unwrap(), "{level: 7}");
}

#[test]
fn a_tag_can_gain_fields_and_become_a_rust_type() {
    #[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
    struct Mana {
        rank: u8,
        now: f64,
    }

    let (mut world, first) = world_with(&ComponentDescription::new("Mana"), "{}");
    let second = world.instantiate(&world.prefab(first).unwrap(), ()).unwrap();
    world.load(&saved(&world)[..], &schema_with(&mana())).unwrap();
    world.load(&saved(&world)[..], &Schema::new().component::<Mana>()).unwrap();
    assert_eq!([first, second].map(|it| world.get(it)), [Some(&Mana { rank: 1, now: 0.5 }); 2]);
}

#[test]
fn the_tools_show_it() {
    let (world, entity) = world_with(&mana(), "null");
    assert_eq!(
        world.inspect(entity).unwrap().to_string(),
        "entity 0v1\n  Mana: Mana { rank: 1, now: 0.5 }"
    );
    let mut fork = world.fork().unwrap();
    fork.set_value(entity, "Mana", "now", 2).unwrap();
    assert_eq!(world.diff(&fork), Ok(Some(Difference::Component(entity, "Mana".into()))));
    let contents = SaveContents::read(&saved(&fork)[..]).unwrap();
    assert!(format!("{:?}", contents.entity(entity)).contains("{rank: 1, now: 2.0}"));
}

#[test]
fn a_prefab_maps_its_links() {
    let (mut world, root) = world_with(&book(), "null");
    let (child, outsider) = (world.spawn(ChildOf(root)), world.spawn(()));
    world.set_value(root, "Book", "owner", child).unwrap();
    world.set_value(root, "Book", "readers", [root, outsider]).unwrap();
    let copy = world.instantiate(&world.prefab(root).unwrap(), ()).unwrap();
    let get = |path| world.get_value(copy, "Book", path).unwrap();
    assert_eq!(get("owner").as_entity(), world.children(copy).next());
    assert_eq!(get("readers").to(), Ok(vec![copy, outsider]));
    assert_eq!(get("title").as_str(), Some("untitled"));
}

#[test]
fn no_result_depends_on_the_order_of_definition_or_of_a_bundle() {
    let run = |order: [ComponentDescription; 2]| {
        let (mut schema, mut world) = (Schema::new(), World::new());
        let types = order.map(|it| schema.define(&it).unwrap());
        for _ in 0..3 {
            let bundle =
                types.iter().try_fold(DynamicBundle::new(), |all, &it| all.with_default(it));
            let entity = world.spawn_dynamic(bundle.unwrap()).unwrap();
            world
                .remove_by_name(entity, if entity.index() == 1 { "Mana" } else { "Book" })
                .unwrap();
        }
        (world.state_hash(), saved(&world))
    };
    assert_eq!(run([mana(), book()]), run([book(), mana()]));
}

#[test]
fn a_scene_maps_its_links() {
    let (mut world, root) = world_with(&book(), r#"{"title": "Atlas"}"#);
    let (child, outsider) = (world.spawn(ChildOf(root)), world.spawn(()));
    world.set_value(root, "Book", "owner", child).unwrap();
    world.set_value(root, "Book", "readers", [root, outsider]).unwrap();
    let (scene, schema, mut bytes) =
        (world.scene([root]).unwrap(), schema_with(&book()), Vec::new());
    scene.write(&mut bytes).unwrap();
    let scenes = [
        #[cfg(feature = "toml")]
        Scene::from_toml(scene.to_toml().unwrap(), &schema).unwrap(),
        Scene::read(&bytes[..], &schema).unwrap(),
        scene,
    ];
    for scene in scenes {
        let mut other = World::new();
        other.spawn_batch([(); 5]);
        other.merge(&scene);
        let (child, &ChildOf(root)) =
            other.query::<(Entity, &ChildOf)>().into_iter().next().unwrap();
        let get = |path| other.get_value(root, "Book", path).unwrap();
        assert_eq!((get("title").as_str(), get("owner").as_entity()), (Some("Atlas"), Some(child)));
        assert_eq!(get("readers").to(), Ok(vec![root, Entity::DANGLING]));
    }
}
