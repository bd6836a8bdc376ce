//! Whatever `save` writes, `load` accepts, and a file's length bounds what it can ask for.

use serde::{Deserialize, Serialize};
use throng::Schema;
use throng::prelude::*;

use crate::frame::{body_of, framed};
use crate::game::{Number, schema};
use crate::support::{check_refused, hash, loaded, saved};

#[derive(Component)]
#[component(transient, name = String::from("Buffer"))]
struct Buffer<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Default for Buffer<BYTES> {
    fn default() -> Self {
        Self([0; BYTES])
    }
}

#[derive(SharedComponent, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Own(u32);

#[track_caller]
fn check_round_trip(world: World, schema: &Schema) -> Vec<u8> {
    let (save, expected) = (saved(&world), hash(&world));
    drop(world);
    assert_eq!(hash(&loaded(&save, schema)), expected);
    save
}

#[test]
fn large_rows_that_are_saved_in_no_bytes_load_but_not_from_a_shorter_file() {
    let mut world = World::new();
    world.spawn_batch((0..4500).map(|_| Buffer::<{ 64 << 10 }>::default()));
    let schema = Schema::new().component::<Buffer<{ 64 << 10 }>>();
    check_round_trip(world, &schema);

    // The same rows in a file that was not padded for them.
    let mut world = World::new();
    world.spawn_batch((0..4500).map(|_| Buffer::<1>::default()));
    check_refused(&saved(&world)[..], &schema, "more than the limit");
}

#[test]
fn rows_with_a_chunk_each_load_into_no_more_pages_than_they_need() {
    #[derive(Component, Default, Hash, Serialize, Deserialize)]
    struct Zeros([u64; 32]);

    let schema = Schema::new().component::<Zeros>().shared::<Own>();
    let crowd = || {
        let mut world = World::new();
        let entities = world.spawn_batch((0..10_000).map(|it| (Shared(Own(it)), Zeros::default())));
        (world, entities)
    };
    check_round_trip(crowd().0, &schema);

    // Only the last window of each page stays in use.
    let (mut world, entities) = crowd();
    entities.iter().filter(|it| it.index() % 64 < 63).for_each(|&it| world.despawn(it).unwrap());
    check_round_trip(world, &schema.memory_limit(16 << 20));
}

#[test]
fn the_save_of_a_world_that_was_once_large_is_small() {
    let mut world = World::new();
    world.spawn_batch((0..20_000).map(|it| (Number(it), Shared(Own(it)))));
    world.spawn_batch((0..100_000).map(Number));
    world.clear();
    world.spawn_batch((0..10).map(Number));
    assert!(check_round_trip(world, &schema()).len() < 2000);
}

#[test]
fn a_claim_of_billions_of_free_ids_is_refused() {
    let body = body_of(&saved(&World::new())).to_vec();
    // The number of indices follows the change version, which is the only 2 in the body.
    let at = body.iter().position(|&byte| byte == 2).unwrap() + 1;
    let forged = [&body[..at], b"\xFF\xFF\xFF\xFF\x0F", &body[at + 1..]].concat();
    check_refused(&framed(2, &forged)[..], &schema(), "more than the limit");
}

#[test]
fn a_large_save_is_read_back_whole_and_is_the_same_on_any_number_of_threads() {
    thread_local!(static FORBIDDEN: std::cell::Cell<Option<u32>> = const { std::cell::Cell::new(None) });

    /// It can be read only on a thread that has been told which number to refuse.
    #[derive(Component, serde::Serialize, serde::Deserialize, Clone)]
    #[serde(try_from = "(u32, String)")]
    struct Page(u32, String);

    impl TryFrom<(u32, String)> for Page {
        type Error = &'static str;

        fn try_from((number, text): (u32, String)) -> Result<Self, Self::Error> {
            let is_allowed = FORBIDDEN.get().is_some_and(|it| it != number);
            is_allowed.then_some(Self(number, text)).ok_or("it is forbidden")
        }
    }

    let mut world = World::new();
    world.spawn_batch((0..4000).map(|number| Page(number, "x".repeat(1000))));
    let save = |threads, forbidden| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            FORBIDDEN.set(Some(forbidden));
            let mut bytes = Vec::new();
            world.save(&mut bytes).map(|()| bytes).map_err(|error| error.to_string())
        })
    };
    assert!(save(1, u32::MAX).unwrap() == save(3, u32::MAX).unwrap());
    assert!(save(3, 3999).unwrap_err().contains("it is forbidden"));
}
