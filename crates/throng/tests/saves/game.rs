//! A small game with every kind of state. The fuzz target and the fixture use it too.
//!
//! Its systems accept any values, so that whatever loads can also be ticked.

use serde::{Deserialize, Serialize};
use throng::Schema;
use throng::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Number(pub u32);

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Height(pub f32);

#[derive(Component, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[component(track_added, track_removed)]
pub struct Name(pub String);

#[derive(Component, Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[component(enableable)]
pub struct Switch(pub u8);

#[derive(Component, Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[component(name = "game::Friend", version = 3)]
pub struct Friend(pub Entity);

#[derive(Component, Clone, Copy)]
pub struct Tag;

#[derive(Component, Debug, Default, PartialEq)]
#[component(transient)]
pub struct Sprite(pub u32);

/// So wide that a page holds one short chunk, and saved in one byte.
#[derive(Component, Clone, Hash, Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub struct Wide(pub [u8; 17_000]);

impl From<u8> for Wide {
    fn from(byte: u8) -> Self {
        Self([byte; _])
    }
}

impl From<Wide> for u8 {
    fn from(wide: Wide) -> Self {
        wide.0[0]
    }
}

/// Its values nest, and come in many forms.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Wait,
    Go {
        to: (i16, i16),
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pace: Option<f32>,
    },
    All(Vec<Order>),
    Note(std::collections::BTreeMap<String, Remark>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Remark {
    Count(u64),
    Text(String),
    Several(Vec<Remark>),
}

#[derive(SharedComponent, Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Team(pub String);

#[derive(ChunkComponent, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Greatest(pub u32);

#[derive(Resource, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Motto(pub String);

#[derive(Event, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Gift(pub u32);

/// A digest of all that the systems have seen, in order.
#[derive(Resource, Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Seen(pub u64);

impl Seen {
    fn note(&mut self, number: impl Into<u64>) {
        self.0 = self.0.wrapping_mul(31).wrapping_add(number.into());
    }
}

pub fn schema() -> Schema {
    Schema::new()
        .component::<Number>()
        .component::<Height>()
        .component::<Name>()
        .component::<Switch>()
        .component::<Friend>()
        .component::<Tag>()
        .component::<Sprite>()
        .component::<Wide>()
        .component::<Order>()
        .shared::<Team>()
        .chunk::<Greatest>()
        .resource::<Motto>()
        .resource::<Seen>()
        .event::<Gift>()
}

pub fn schedule() -> Schedule {
    Schedule::new()
        .add(watch.run_if(every(3)))
        .add(give)
        .add(receive)
        .add(lag)
        .add(summarize.run_if(every(2)))
        .add(churn)
}

/// A world of about `size` entities after some ticks, and the schedule that ran them.
pub fn played(size: u32, ticks: u32) -> (World, Schedule) {
    let mut world = World::new();
    world.insert_resource(Motto("onward".into()));
    world.set_event_backlog::<Gift>(4);
    world.outbox().send(Gift(1));
    let root = world.spawn(Name("root".into()));
    for number in 0..size {
        let team = Shared(Team(["red", "blue"][number as usize / 5 % 2].into()));
        match number % 5 {
            0 => world.spawn((Number(number), team, PerChunk::<Greatest>::new())),
            1 => world.spawn((Number(number), Switch(1), Sprite(7))),
            2 => world.spawn((Number(number), Disabled(Switch(2)), Tag)),
            3 => world.spawn((Name(number.to_string()), ChildOf(root))),
            _ => world.spawn((Height(number as f32 / 2.0), Friend(root))),
        };
    }
    let go = |pace| Order::Go { to: (-3, 4), pace };
    let remarks = Remark::Several(vec![Remark::Count(2), Remark::Text("soon".into())]);
    let note = Order::Note([("when".into(), remarks)].into());
    world.insert(root, Order::All(vec![Order::Wait, go(None), go(Some(1.5)), note])).unwrap();
    let mut schedule = schedule();
    (0..ticks).for_each(|_| _ = schedule.tick(&mut world));
    (world, schedule)
}

fn watch(
    mut seen: Local<Seen>,
    changed: Query<(Entity, &Number), Changed<Number>>,
    mut added: EventReader<Added<Name>>,
    mut removed: EventReader<Removed<Name>>,
) {
    changed.iter().for_each(|(entity, number)| seen.note(entity.index() ^ number.0));
    added.read().for_each(|it| seen.note(it.entity.to_bits()));
    removed.read().for_each(|it| seen.note(it.value.0.len() as u64));
}

fn give(tick: CurrentTick, lit: Query<Entity, With<Switch>>, mut gifts: EventWriter<Gift>) {
    gifts.send_to_group(lit.iter().take(2), Gift(tick.0 as u32));
    for entity in lit.iter().take(1) {
        gifts.send_to(entity, Gift(2)).with_subject(entity);
    }
}

fn receive(mut gifts: EventReader<Gift>, mut numbers: Query<&mut Number>) {
    gifts.par_deliver(&mut numbers, |number, gift| number.0 = number.0.wrapping_add(gift.0));
}

fn lag(mut seen: Local<Seen>, mut gifts: EventReader<Gift>) {
    seen.note(gifts.missed());
    gifts.at_most(1).read().for_each(|gift| seen.note(gift.0));
}

fn summarize(mut chunks: Query<(&Number, &mut PerChunk<Greatest>)>) {
    chunks.for_each_chunk(|(numbers, greatest)| {
        *greatest = numbers.iter().map(|number| number.0).max().map(Greatest);
    });
}

fn churn(mut runs: Local<u32>, everyone: Query<Entity>, mut commands: Commands) {
    *runs = runs.wrapping_add(1);
    for (entity, row) in everyone.iter().zip(0u32..).skip(1) {
        match runs.wrapping_mul(5).wrapping_add(row) % 23 {
            0 | 1 => commands.despawn(entity),
            2 => commands.insert(entity, Tag),
            3 => commands.remove::<Name>(entity),
            4 => commands.insert(entity, Shared(Team("green".into()))),
            5 => commands.set_enabled::<Switch>(entity, row % 2 == 0),
            6 => _ = commands.spawn((Name("heir".into()), ChildOf(entity))),
            7 => _ = commands.spawn((Number(row), Switch(3))),
            _ => {}
        }
    }
}
