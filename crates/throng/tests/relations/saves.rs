//! Pairs in saves, and in saves of an older version of the game.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{Relation, SaveContents, Schema};

use crate::types::{Bound, Follows, HeldBy, Likes, Needs, world_of};

#[path = "../saves/frame.rs"]
mod frame;

pub fn schema() -> Schema {
    let schema = Schema::new().relation::<Likes>().relation::<Needs>().relation::<Follows>();
    schema.relation::<Bound>().relation::<HeldBy>()
}

pub fn save(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save(&mut bytes).unwrap();
    bytes
}

fn friends() -> (World, [Entity; 3]) {
    let (mut world, [a, b, c]) = world_of();
    for (source, number, target) in [(b, 1, a), (a, 2, c), (a, 3, b), (c, 4, b)] {
        world.relate(source, Likes(number), target).unwrap();
    }
    (world, [a, b, c])
}

#[test]
fn a_relation_can_be_renamed_migrated_or_discarded() {
    #[derive(Relation, Serialize, Deserialize)]
    #[relation(version = 2)]
    struct Trusts {
        percent: u64,
    }
    let (mut world, [a, b, _]) = friends();
    let old = save(&world);
    let schema = Schema::new().relation::<Trusts>().rename("Likes", "Trusts");
    let schema = schema.migrate(1, |it: u32| Trusts { percent: u64::from(it) * 10 });
    world.load(&old[..], &schema).unwrap();
    assert_eq!(world.relations::<Trusts>().get(a, b).unwrap().percent, 30);
    world.load(&old[..], &Schema::new().discard("Likes")).unwrap();
    assert!(world.relations::<Trusts>().is_empty() && world.relations::<Likes>().is_empty());
}

#[test]
fn pairs_that_the_schema_cannot_take_are_refused_by_name() {
    let (mut world, _) = friends();
    let (old, hash) = (save(&world), world.state_hash());
    for (schema, cause) in [
        (Schema::new(), "unknown relation, `Likes`"),
        (schema().rename("Likes", "Follows"), "entity 0v1 has several targets"),
        (schema().rename("Likes", "Needs"), "its pairs form a cycle"),
    ] {
        let error = world.load(&old[..], &schema).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(world.state_hash(), hash);
    }
}

#[test]
fn a_relation_with_no_data_needs_no_traits() {
    #[derive(Relation)]
    struct Knows;
    let (mut world, [a, b]) = world_of();
    [a, b].into_iter().for_each(|it| world.relate(it, Knows, a).unwrap());
    let (bytes, mut loaded) = (save(&world.fork().unwrap()), World::new());
    loaded.load(&bytes[..], &Schema::new().relation::<Knows>()).unwrap();
    assert_eq!(world.diff(&loaded), Ok(None));
    let contents = SaveContents::read(&bytes[..]).unwrap();
    assert_eq!(contents.entity(b).unwrap().relations[0].targets[0].0, a);
}

#[test]
fn pairs_are_read_and_compared_with_no_schema() {
    let (mut world, [a, b, c]) = friends();
    let before = SaveContents::read(&save(&world)[..]).unwrap();
    let likes = &before.entity(a).unwrap().relations[0];
    let targets: Vec<_> = likes.targets.iter().map(|it| (it.0, it.1.to_string())).collect();
    assert_eq!((likes.name, &likes.sources[..]), ("Likes", &[b][..]));
    assert_eq!(targets, [(c, "2".into()), (b, "3".into())]);

    world.relate(a, Likes(9), b).unwrap();
    world.move_source::<Likes>(c, b, 0).unwrap();
    let after = SaveContents::read(&save(&world)[..]).unwrap();
    let found: Vec<_> = before.differences(&after).unwrap().map(|it| it.to_string()).collect();
    assert_eq!(found[0], "entity 0v1 Likes.data[1]: 3 | 9");
    assert_eq!(found[1], "entity 1v1 Likes.sources[0]: 0v1 | 2v1");
}

#[test]
fn a_damaged_save_is_refused_or_gives_a_sound_world() {
    let whole = save(&friends().0);
    let (body, schema, mut refused) = (frame::body_of(&whole), schema(), 0);
    for (at, byte) in (0..body.len()).flat_map(|at| [0, 1, 2, 3, 127].map(|byte| (at, byte))) {
        let mut body = body.to_vec();
        body[at] = byte;
        let (bytes, mut world) = (frame::framed(2, &body), World::new());
        refused += usize::from(world.load(&bytes[..], &schema).is_err());
        world.check_invariants();
        if let Ok(contents) = SaveContents::read(&bytes[..]) {
            assert!(contents.entities().all(|it| contents.entity(it).is_some()));
        }
    }
    assert!(refused > body.len());
}
