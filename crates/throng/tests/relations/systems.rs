//! Pairs in systems and queries.

use throng::prelude::*;
use throng::{QueryData, Relations, RelationsMut, Sources, Targets};

use crate::types::{Follows, Likes, on_threads, world_of};

#[derive(Component, Hash)]
struct Fame(u32);

#[test]
fn readers_wait_for_the_writer_of_a_relation() {
    fn double(mut likes: RelationsMut<Likes>, people: Query<Entity, With<Targets<Likes>>>) {
        for person in &people {
            likes.targets(person).for_each(|it| likes.get_mut(person, it).unwrap().0 *= 2);
        }
    }
    #[derive(QueryData)]
    #[query_data(mutable)]
    struct Idol {
        fame: &'static mut Fame,
        fans: Sources<Likes>,
    }
    fn count(mut idols: Query<Idol>) {
        idols.par_for_each(|it| it.fame.0 += it.fans.with_data().map(|it| it.1.0).sum::<u32>());
    }

    let mut world = World::new();
    let people = world.spawn_batch((0..2000).map(|_| Fame(0)));
    people.iter().for_each(|&it| world.relate(it, Likes(1), people[0]).unwrap());
    on_threads(3, || {
        let mut schedule = Schedule::new().add(double).add(count);
        (0..3).for_each(|_| _ = schedule.tick(&mut world));
    });
    assert_eq!(world.get::<Fame>(people[0]).unwrap().0, 2000 * (2 + 4 + 8));
}

#[test]
fn filters_work_in_alternatives_chunk_passes_and_selections() {
    let (mut world, [a, b, c, d]) = world_of();
    world.relate(a, Likes(0), b).unwrap();
    world.relate(d, Follows(0), b).unwrap();
    type Active = Or<(With<Targets<Likes>>, With<Targets<Follows>>)>;
    let mut liked = Vec::new();
    world.query_filtered::<(Entity, Targets<Likes>), Active>().for_each_chunk(|(all, likes)| {
        liked.extend(all.iter().map(|&it| likes.target(it)));
    });
    assert_eq!(liked, [Some(b), None]);
    assert_eq!(world.all::<Active>().despawn(), 2);
    assert!(world.contains(b) && world.contains(c));
}

#[test]
#[should_panic(expected = "writes the relation `relations::types::Likes` and uses it once more")]
fn a_system_cannot_write_a_relation_that_its_query_fetches() {
    fn clash(_: Query<Sources<Likes>, With<Fame>>, _: RelationsMut<Likes>) {}
    Schedule::new().add(clash).tick(&mut World::new());
}

#[test]
#[should_panic(expected = "keep only the `RelationsMut`")]
fn a_system_cannot_read_and_write_one_relation() {
    fn clash(_: RelationsMut<Likes>, _: Relations<Likes>) {}
    Schedule::new().add(clash).tick(&mut World::new());
}

#[test]
#[should_panic(expected = "Likes")]
fn a_read_only_schedule_cannot_write_a_relation() {
    fn write(_: RelationsMut<Likes>) {}
    Schedule::read_only().add(write).tick(&mut World::new());
}
