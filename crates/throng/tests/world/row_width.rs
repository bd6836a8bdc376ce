//! No result depends on `size_of`. Types that differ only in size stand in for other word sizes.

use std::hash::{Hash, Hasher};

use throng::prelude::*;

use crate::support::*;

#[derive(Component, Clone, Copy)]
#[component(name = String::from("Cargo"))]
struct Cargo<const PADDING: usize>(u32, [u8; PADDING]);

impl<const PADDING: usize> Hash for Cargo<PADDING> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

#[derive(Event, Clone, Hash)]
struct Ping;

#[derive(Resource, Clone, Default, Hash)]
struct Seen(Vec<u32>);

/// Notes what each way of visiting rows sees, in order.
fn observe<const PADDING: usize>(
    mut all: Query<Entity>,
    changed: Query<Entity, Changed<Cargo<PADDING>>>,
    mut pings: EventReader<Ping>,
    mut seen: ResMut<Seen>,
) {
    seen.0.extend(all.iter().chain(&changed).map(Entity::index));
    seen.0.extend(all.sharing(&Team(1)).iter().map(Entity::index));
    all.for_each_chunk(|chunk| seen.0.push(chunk.len() as u32));

    let mut lanes = Reduction::new(Vec::new());
    pings.par_deliver_with(&mut all, &mut lanes, |lane, entity, _| lane.push(entity.index()));
    let delivered = lanes.finish(|a, b| [a, vec![u32::MAX], b].concat());
    let mut expected = all.iter().map(Entity::index);
    assert!(delivered.iter().all(|&it| it == u32::MAX || expected.any(|next| next == it)));
    assert!(delivered.len() > all.count() / 100);
    seen.0.extend(delivered);
}

fn play<const PADDING: usize>() -> (u64, Vec<u32>) {
    let cargo = |number| Cargo(number, [0; PADDING]);
    let (mut world, mut schedule) =
        (World::new(), Schedule::new().add(observe::<PADDING>.named("o")));
    world.insert_resource(Seen::default());
    let mut entities = Vec::new();
    for round in 0..4 {
        entities.extend(world.spawn_batch((0..700).map(cargo)));
        entities.extend(world.spawn_batch((0..300).map(|it| (cargo(it), Shared(Team(it % 2))))));
        entities.extend(world.spawn_batch((0..100).map(|it| (Number(it), Shared(Team(1))))));
        entities.extend(world.spawn_batch((0..round).map(|it| (cargo(it), Other(it)))));
        let mut commands = CommandBuffer::new();
        entities.drain(200..500).for_each(|it| commands.despawn(it));
        commands.apply(&mut world);
        for _ in 0..2 {
            entities.iter().rev().step_by(7).for_each(|&it| _ = world.outbox().send_to(it, Ping));
            schedule.tick(&mut world);
            // An iterator that is abandoned marks chunks ahead of it.
            world.query_mut::<&mut Cargo<PADDING>>().iter_mut().next().unwrap().0 += 1;
        }
    }
    world.check_invariants();
    (world.state_hash().unwrap(), world.remove_resource::<Seen>().unwrap().0)
}

#[test]
fn order_chunks_lanes_changes_and_the_hash_are_the_same_at_any_width_of_row() {
    let expected = play::<0>();
    // Pages of 32 windows, of 2 and of 1, and chunks that are larger than a page should be.
    for other in [play::<300>, play::<8000>, play::<16_000>, play::<17_000>] {
        assert!(other() == expected);
    }
}
