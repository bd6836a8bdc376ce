//! Bodies written byte by byte from the manual: a sound one, and ones that contradict themselves.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use crate::frame::framed;
use crate::game::{Number, schema};
use crate::support::{assert_yields, check_refused, loaded, saved};

/// 2^63 - 1 as a varint.
const ABSURD: &[u8] = b"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F";

/// Two entities with a `Number`.
const FIELDS: [(&str, &[u8]); 19] = [
    ("tick", &[0]),
    ("change version", &[2]),
    ("generations", &[2, 1, 1]),
    ("free", &[0]),
    ("components", b"\x01\x06Number\x01"),
    ("pages", &[1, 1, 0]),
    ("chunk count", &[1]),
    ("chunk id", &[0]),
    ("rows version", &[1]),
    ("entities", &[2, 0, 1]),
    ("column count", &[1]),
    ("component", &[0]),
    ("column version and disabled rows", &[1, 0, 0, 0, 0]),
    ("values", &[1, 3, 7, 0xAC, 0x02]),
    ("children", &[0]),
    ("resources", &[0]),
    ("queues", &[0]),
    ("last runs", &[0]),
    ("locals", &[0]),
];

fn save_with(changes: &[(&str, &[u8])]) -> Vec<u8> {
    let mut fields = FIELDS;
    for &(name, bytes) in changes {
        fields.iter_mut().find(|field| field.0 == name).expect(name).1 = bytes;
    }
    framed(1, &fields.map(|field| field.1).concat())
}

#[track_caller]
fn check(changes: &[(&str, &[u8])], cause: &str) {
    check_refused(&save_with(changes)[..], &schema(), cause);
}

#[test]
fn the_example_in_the_manual_is_what_the_engine_writes() {
    #[derive(Component, Serialize, Deserialize)]
    struct Health {
        now: u32,
    }
    let manual = include_str!("../../../../docs/save-format.md");
    let example = manual.split_once("### Example").unwrap().1.split("```").nth(1).unwrap();
    let bytes = example.lines().skip(1).flat_map(|line| line[..28].split_whitespace());
    let body: Vec<_> = bytes.map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect();

    let mut world = World::new();
    world.spawn_batch([Health { now: 7 }, Health { now: 300 }]);
    assert_eq!(saved(&world), framed(2, &body));
}

#[test]
fn a_sound_body_of_format_1_loads() {
    let world = loaded(&save_with(&[]), &schema());
    assert_yields(world.query::<&Number>().iter(), &[&Number(7), &Number(300)]);
}

#[test]
fn every_id_is_alive_or_free_exactly_once() {
    check(&[("entities", &[2, 1, 1])], "duplicate entity id 1");
    check(&[("entities", &[2, 0, 2])], "entity id 2 is out of range");
    check(&[("free", &[1, 0])], "duplicate entity id 0 in the free list");
    check(&[("generations", &[3, 1, 1, 2]), ("free", &[2, 2, 2])], "duplicate entity id 2");
    check(&[("free", &[1, 9])], "free entity id 9 is out of range");
    check(&[("generations", &[3, 1, 1, 1])], "entity id 2 is neither alive nor free");
    check(&[("generations", &[2, 1, 0])], "not one that its type allows");
}

#[test]
fn an_absurd_length_in_the_body_is_not_allocated() {
    let lists = "generations,free,components,pages,chunk count,entities,column count,children,\
                 resources,queues,last runs,locals";
    lists.split(',').for_each(|list| check(&[(list, ABSURD)], "cannot be parsed"));
    check(&[("values", &[&[1], ABSURD].concat())], "runs past the end");
    let name = [("components", &b"\x01\x04Name\x01"[..]), ("values", &[&[1, 9], ABSURD].concat())];
    check(&name, "the saved `Name` cannot be read: a length or a value runs past the end");
}

#[test]
fn counters_have_to_be_possible() {
    check(&[("tick", ABSURD)], "absurd");
    check(&[("change version", ABSURD)], "absurd");
    check(&[("rows version", &[0])], "impossible change version");
    check(&[("rows version", &[2])], "impossible change version");
    check(&[("last runs", b"\x01\x03a/b\x02")], "last ran in the future");
    check(&[("queues", b"\x01\x04Gift\x01\x00\x01\x01\x00\x00\x00\x00")], "`Gift` is misnumbered");
}

#[test]
fn a_chunk_has_to_agree_with_its_values() {
    check(&[("entities", &[0])], "a chunk has 0 rows");
    check(&[("entities", &[&[0x81, 0x02][..], &[0; 257]].concat())], "a chunk has 257 rows");
    check(&[("component", &[1])], "there is no component 1");
    check(&[("values", &[1, 1, 7])], "runs past the end");
    check(&[("values", &[1, 3, 7, 8, 9])], "bytes are left over");
    check(&[("locals", &[0, 0])], "bytes are left over after its contents");
}

#[test]
fn a_hierarchy_has_to_be_a_forest_of_the_living() {
    let components = ("components", &b"\x01\x0Fthrong::ChildOf\x01"[..]);
    let each_other = ("values", &[1, 4, 1, 1, 0, 1][..]);
    check(&[components, each_other, ("children", &[2, 0, 1])], "has a cycle");
    check(&[components, each_other], "leaves out a child");
    check(
        &[components, ("values", &[1, 4, 1, 2, 0, 1]), ("children", &[1, 0])],
        "no living parent",
    );
    check(&[("children", &[1, 9])], "no living parent");
}

#[test]
fn a_chunk_whose_window_does_not_exist_gets_another() {
    let world = loaded(&save_with(&[("chunk id", b"\xFF\xFF\xFF\xFF\x0F")]), &schema());
    assert_yields(world.query::<&Number>().iter(), &[&Number(7), &Number(300)]);
}

#[test]
fn pages_and_windows_that_hold_no_row_take_no_memory() {
    let check = |changes: &[(&str, &[u8])]| {
        let world = loaded(&save_with(changes), &schema().memory_limit(10_000));
        assert!(world.len() == 2 && world.stats().bytes < 10_000, "{}", world.stats());
    };
    check(&[("pages", &[&[0xC8, 0x01][..], &[0; 200]].concat())]);
    check(&[("chunk id", &[63])]);
    let pages_with_enable_bits = [vec![60], [1, 0].repeat(60)].concat();
    let switch = ("components", &b"\x01\x06Switch\x01"[..]);
    check(&[switch, ("pages", &pages_with_enable_bits), ("values", &[1, 2, 0, 0])]);
}

#[test]
fn all_that_a_few_bytes_can_claim_counts_against_the_memory_limit() {
    #[derive(ChunkComponent, Serialize, Deserialize)]
    struct Atlas([[u64; 32]; 32]);

    let schema = schema().chunk::<Atlas>().memory_limit(150_000);
    let check = |changes: &[(&str, &[u8])]| {
        check_refused(&save_with(changes)[..], &schema, "limit of 150000 bytes");
    };
    check(&[("components", b"\x01\x05Atlas\x01"), ("values", &[0])]);
    // One name of 120,000 bytes, for each of the two rows.
    let name = [&[2, 0xC3, 0xA9, 0x07, 0xC0, 0xA9, 0x07][..], &[b'a'; 120_000]].concat();
    check(&[("components", b"\x01\x04Name\x01"), ("values", &name)]);
}
