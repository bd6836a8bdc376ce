//! Every derive, in a crate whose only dependency is `throng` with its default features.

use throng::prelude::*;

#[derive(Component, Clone, Copy, Hash)]
#[component(enableable)]
struct Health(u32);

#[derive(Component, Clone, Hash)]
struct Rival<T: Clone + std::hash::Hash>(#[entities] Entity, T);

#[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
struct Team(u8);

#[derive(ChunkComponent, Clone, Hash)]
struct Weakest(u32);

#[derive(Resource, Clone, Hash)]
struct Armour(u32);

#[derive(Event, Clone, Hash)]
struct Hit(u32);

fn take_hits(mut hits: EventReader<Hit>, mut units: Query<&mut Health>, armour: Res<Armour>) {
    hits.par_deliver(&mut units, |health, hit| health.0 -= hit.0 - armour.0);
}

fn find_weakest(mut units: Query<(&Health, &mut PerChunk<Weakest>)>) {
    units.for_each_chunk(|(health, weakest)| {
        *weakest = health.iter().map(|it| it.0).min().map(Weakest);
    });
}

fn main() {
    let mut world = World::new();
    world.insert_resource(Armour(1));
    let unit = |team| (Health(10), Shared(Team(team)), PerChunk::<Weakest>::new());
    let units = world.spawn_batch([unit(1), unit(1), unit(2)]);
    world.spawn(Rival(units[0], 'a'));
    let (start, hash) = (world.snapshot().unwrap(), world.state_hash().unwrap());

    world.outbox().send_to(units[1], Hit(4));
    let mut schedule = Schedule::new().add(take_hits).add(find_weakest);
    schedule.tick(&mut world);
    let mut weakest = Vec::new();
    world.query::<(&Shared<Team>, &PerChunk<Weakest>)>().for_each_chunk(|(team, it)| {
        weakest.push((team.0, it.map(|it| it.0)));
    });
    assert_eq!(weakest, [(1, Some(7)), (2, Some(10))]);

    drop(schedule);
    world.restore(&start).unwrap();
    assert_eq!(world.state_hash().unwrap(), hash);
}
