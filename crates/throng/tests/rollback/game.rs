//! A small game whose future hangs on every kind of state: ids, row order, change versions, unread
//! events, enable bits, the hierarchy and what its systems remember.

use throng::prelude::*;

#[derive(Component, Clone, Copy, Hash)]
pub struct Energy(pub u32);

#[derive(Component, Clone, Hash)]
#[component(track_added, track_removed)]
struct Name(String);

#[derive(Component, Clone, Copy, Hash)]
#[component(enableable)]
struct Awake(u8);

#[derive(Component, Clone)]
struct Marked;

#[derive(Component, Clone, Copy, Hash)]
struct Rare(u64);

#[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
struct Clan(u32);

#[derive(ChunkComponent, Clone, Hash)]
struct Strongest(u32);

/// Not `Clone`, on the heap, and different in every timeline.
#[derive(Component, Default)]
#[component(transient)]
pub struct Sprite(pub Option<Box<Entity>>);

#[derive(Event, Clone, Hash)]
struct Gift(u32);

#[derive(Resource, Clone, Hash)]
struct Input(u32);

/// Mixes in what the systems saw, in the order in which they saw it.
#[derive(Resource, Clone, Default, Hash)]
pub struct Chronicle(pub u64);

impl Chronicle {
    fn note(&mut self, fact: u64) {
        self.0 = (self.0.rotate_left(5) ^ fact).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

pub fn world() -> World {
    let mut world = World::new();
    world.insert_resource(Chronicle::default());
    world.spawn_batch((0..1500).map(creature));
    world
}

fn creature(seed: u32) -> impl throng::Bundle {
    (Energy(seed), Awake(0), Shared(Clan(seed % 2)), PerChunk::<Strongest>::new(), Sprite(None))
}

pub fn schedule() -> Schedule {
    Schedule::new()
        .add(receive_gifts)
        .add(act)
        .add(upheave)
        .add(find_strongest.run_if(every(3)))
        .add(mourn.run_if(every(4)))
}

pub fn tick(world: &mut World, schedule: &mut Schedule, input: u32) {
    world.insert_resource(Input(input));
    schedule.tick(world);
}

fn receive_gifts(mut gifts: EventReader<Gift>, mut creatures: Query<(&mut Energy, Toggle<Awake>)>) {
    gifts.at_most(3).par_deliver(&mut creatures, |(energy, mut awake), gift| {
        energy.0 = energy.0.wrapping_add(gift.0);
        awake.set_enabled(!gift.0.is_multiple_of(3));
    });
}

fn act(
    mut creatures: Query<(Entity, Mut<Energy>), With<Awake>>,
    input: Res<Input>,
    mut turns: Local<u32>,
    mut commands: Commands,
    mut gifts: EventWriter<Gift>,
) {
    *turns += 1;
    let (input, turns) = (input.0, *turns);
    // Quiet ticks leave most chunks alone, for snapshots to skip.
    let odds = if input.is_multiple_of(2) { 6000 } else { 200 };
    creatures.par_for_each_with(
        (&mut commands, &mut gifts),
        |(commands, gifts), (entity, mut energy)| {
            let roll = (energy.0 ^ entity.index())
                .wrapping_add(input * 31 + turns)
                .wrapping_mul(0x9e37_79b9)
                >> 8;
            match roll % odds {
                0 | 1 => commands.despawn(entity),
                2 => _ = commands.spawn((creature(roll), ChildOf(entity))),
                3 => commands.insert(entity, Name(roll.to_string())),
                4 => commands.remove::<(Name, Marked)>(entity),
                5 => commands.insert(entity, Shared(Clan(roll % 7))),
                6 => _ = gifts.send_to(entity, Gift(roll / 7)),
                7 => energy.0 = roll,
                _ => {}
            }
        },
    );
}

/// Makes archetypes and pages that other timelines lack, or have under other numbers.
fn upheave(input: Res<Input>, mut commands: Commands) {
    match input.0 % 16 {
        1 => commands.all::<()>().sharing(&Clan(1)).insert(Marked),
        3 => commands.all::<()>().remove::<Marked>(),
        5 => _ = commands.spawn(Rare(input.0.into())),
        7 => _ = commands.spawn((Rare(1), Name(String::new()), Sprite(None))),
        9 => (0..300).for_each(|seed| _ = commands.spawn(creature(seed))),
        11 => commands.all::<With<Rare>>().despawn(),
        _ => {}
    }
}

fn find_strongest(
    mut changed: Query<(&Energy, &mut PerChunk<Strongest>), Changed<Energy>>,
    mut chronicle: ResMut<Chronicle>,
) {
    changed.for_each_chunk(|(energies, strongest)| {
        chronicle.note(strongest.as_ref().map_or(0, |it| it.0.into()));
        chronicle.note(energies[0].0.into());
        *strongest = energies.iter().map(|it| it.0).max().map(Strongest);
    });
}

fn mourn(
    mut named: EventReader<Added<Name>>,
    mut gone: EventReader<Removed<Name>>,
    hierarchy: Hierarchy,
    mut chronicle: ResMut<Chronicle>,
) {
    for entity in named.read().flat_map(|it| hierarchy.children(it.entity).chain([it.entity])) {
        chronicle.note(entity.to_bits());
    }
    gone.read().for_each(|it| chronicle.note(it.value.0.len() as u64));
}
