//! Scenes as bytes: across versions of a game, damaged and forged.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{Relation, Scene, Schema};

use crate::game::*;

fn castle_bytes() -> Vec<u8> {
    let mut world = World::new();
    let castle = castle(&mut world);
    bytes_of(&world.scene([castle]).unwrap())
}

fn refusal(bytes: &[u8], schema: &Schema) -> String {
    Scene::read(bytes, schema).unwrap_err().to_string()
}

/// With correct checksums, whatever the body holds.
fn framed(version: u32, body: &[u8]) -> Vec<u8> {
    let crc32 = |bytes: &[u8]| {
        let shift = |sum: u32, _| (sum >> 1) ^ ((sum & 1) * 0xEDB8_8320);
        (!bytes.iter().fold(!0, |sum, &it| (0..8).fold(sum ^ u32::from(it), shift))).to_le_bytes()
    };
    let length = (body.len() as u64).to_le_bytes();
    let header = [&b"THRONGSC"[..], &version.to_le_bytes(), &length].concat();
    [&header[..], &crc32(&header), body, &crc32(body)].concat()
}

#[test]
fn a_scene_of_format_1_reads_whole_and_no_further_than_its_end() {
    let file = [&include_bytes!("fixtures/format-1.scene")[..], b"more"].concat();
    let (mut reader, mut world) = (&file[..], crowded());
    let castle = world.merge(&Scene::read(&mut reader, &schema()).unwrap()).entities()[0];
    assert_is_a_castle(&world, castle);
    assert_eq!(reader, b"more");
}

#[test]
fn renames_discards_migrations_and_new_requirements_apply() {
    #[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
    #[component(version = 2)]
    #[require(Body = Body(4))]
    struct Key {
        door: Entity,
        turns: u8,
    }
    #[derive(Relation, Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Debt(u64);
    let schema = schema().component::<Key>().rename("Opens", "Key").discard("Team");
    let schema = schema.relation::<Debt>().rename("Owes", "Debt").discard("Follows");
    assert!(refusal(&castle_bytes(), &schema).contains("scene holds version 1 of `Opens`"));

    let schema = schema.migrate(1, |door| Key { door, turns: 1 });
    let mut world = crowded();
    let merged = world.merge(&Scene::read(&castle_bytes()[..], &schema).unwrap());
    let [castle, gate, lever, knight] = *merged.entities() else { panic!("four") };
    assert_eq!(world.get(lever), Some(&Key { door: gate, turns: 1 }));
    assert_eq!((world.get(lever), world.get_shared::<Team>(castle)), (Some(&Body(4)), None));
    assert_eq!(world.relations::<Debt>().get(castle, gate), Some(&Debt(7)));
    assert_eq!(targets::<Follows>(&world, knight), []);
}

#[test]
fn each_refusal_names_its_cause() {
    let (bytes, mut save) = (castle_bytes(), Vec::new());
    World::new().save(&mut save).unwrap();
    #[derive(Relation, Clone, Serialize, Deserialize)]
    #[relation(exclusive)]
    struct Loan(u32);
    for (bytes, schema, cause) in [
        (&save[..], schema(), "not a binary Throng scene"),
        (b"[door]", schema(), "`Scene::from_toml`"),
        (&framed(2, &[]), schema(), "format version 2"),
        (&bytes[..40], schema(), "the scene is truncated"),
        (&bytes, Schema::new(), "unknown component, `Bounds`"),
        (&bytes, schema().memory_limit(50), "limit of 50 bytes"),
        (&bytes, schema().rename("Health", "Body"), "an entity has `Health` twice"),
        (&bytes, schema().rename("Opens", "throng::ChildOf"), "a parent among its components"),
        (&bytes, schema().relation::<Loan>().rename("Owes", "Loan"), "has a second target"),
    ] {
        let message = refusal(bytes, &schema);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn damage_is_refused_and_a_forgery_is_refused_or_merges_into_a_sound_world() {
    let (bytes, schema) = (castle_bytes(), schema());
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1;
        assert!(Scene::read(&damaged[..], &schema).is_err());
        assert!(Scene::read(&bytes[..at], &schema).is_err());
    }
    let (body, mut world) = (&bytes[24..bytes.len() - 4], crowded());
    let (strangers, mut refusals) =
        (world.query::<Entity>().iter().collect::<Vec<_>>(), String::new());
    for (at, byte) in (0..body.len()).flat_map(|at| [0, 1, 2, 3, 4, 0x7f, 0xff].map(|it| (at, it)))
    {
        let mut forged = body.to_vec();
        forged[at] = byte;
        match Scene::read(&framed(1, &forged)[..], &schema) {
            Ok(scene) => assert_eq!(world.merge(&scene).entities().len(), scene.len()),
            Err(error) => refusals += &error.to_string(),
        }
    }
    world.check_invariants();
    assert!(world.query::<&Opens>().iter().all(|it| !strangers.contains(&it.0)));
    for cause in ["hierarchy has a cycle", "forms a cycle", "target twice", "no entity 4", "own"] {
        assert!(refusals.contains(cause), "no forgery was refused for `{cause}`");
    }
}

#[test]
fn a_short_file_cannot_ask_for_much_memory_and_an_honest_one_is_padded() {
    #[derive(Component)]
    #[component(transient)]
    struct Vast(#[expect(dead_code)] [u8; 1 << 16]);
    impl Default for Vast {
        fn default() -> Self {
            Self([0; 1 << 16])
        }
    }
    let mut world = World::new();
    let entities = world.spawn_batch((0..6000).map(Body));
    let bytes = bytes_of(&world.scene(entities).unwrap());
    let grown = || Schema::new().component::<Vast>().rename("Body", "Vast");
    assert!(refusal(&bytes, &grown()).contains("asks for more than the limit"));

    let scene = Scene::read(&bytes[..], &grown().memory_limit(1 << 30)).unwrap();
    assert_eq!(Scene::read(&bytes_of(&scene)[..], &grown()).unwrap().len(), 6000);
}
