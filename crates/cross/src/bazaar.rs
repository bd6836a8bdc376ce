//! A game whose types differ between platforms in size, in alignment and in what `Hash` writes.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use throng::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Market>().register_component::<Shared<Guild>>();
    app.register_component::<Stock>().register_relation::<Owes>();
    app.add_systems(Tick, (arrive, haggle, restock, gossip, settle, leave));
}

/// It goes through `Hash`, which writes slices of integers as memory.
#[derive(Component, Clone, Hash, Serialize, Deserialize)]
struct Trader {
    name: String,
    visits: usize,
    debt: isize,
    prices: Vec<usize>,
    margins: [isize; 3],
    wealth: u128,
    mood: Mood,
    sign: char,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
enum Mood {
    Calm,
    Haggling { with: Option<Entity>, offers: Box<[u16]> },
}

/// It goes through `Serialize`. A page holds twice as many where a `usize` has four bytes.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
struct Stock {
    shelves: [[usize; 32]; 8],
    weight: f32,
}

#[derive(Component, Clone, Copy, Hash)]
struct Leaving;

#[derive(SharedComponent, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Guild(String, usize);

#[derive(Relation, Clone, Hash, Serialize, Deserialize)]
struct Owes(usize);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Market {
    sales: HashMap<String, usize>,
    banned: HashSet<usize>,
    by_visits: BTreeMap<usize, Entity>,
    turnover: f64,
}

#[derive(Event, Clone, Hash, Serialize, Deserialize)]
struct Rumour(String, usize);

fn arrive(tick: CurrentTick, mut commands: Commands) {
    // The first crowd fills several pages.
    for number in 0..if tick.0 == 1 { 4500 } else { 20 } {
        let number = number + 31 * tick.0 as usize;
        let trader = Trader {
            name: format!("händler {number}"),
            visits: number % 97,
            debt: -(number as isize),
            prices: (0..number % 5).map(|it| (u32::MAX as usize) - it).collect(),
            margins: [-1, 0, number as isize],
            wealth: u128::MAX - number as u128,
            mood: Mood::Calm,
            sign: '🐪',
        };
        let trader = commands.spawn((trader, Stock::default()));
        if number.is_multiple_of(3) {
            commands.insert(trader, Shared(Guild("spices".repeat(number % 4), number % 2)));
        }
    }
}

/// The order of rows decides who meets whom.
fn haggle(
    mut traders: Query<(Entity, &mut Trader)>,
    mut rumours: EventWriter<Rumour>,
    mut commands: Commands,
) {
    let mut before = None;
    traders.for_each(|(entity, trader)| {
        trader.visits += 1;
        if trader.visits.is_multiple_of(41) {
            trader.mood = Mood::Haggling { with: before, offers: [trader.visits as u16; 3].into() };
            rumours.send(Rumour(trader.name.clone(), trader.prices.len()));
            before
                .into_iter()
                .for_each(|other| commands.relate(entity, Owes(trader.visits), other));
        }
        before = Some(entity);
    });
}

/// So do the lanes, in a sum of floats.
fn restock(mut stocks: Query<(&mut Stock, &Trader)>, mut market: ResMut<Market>) {
    let mut turnover = Reduction::new(0.0_f32);
    stocks.par_for_each_with(&mut turnover, |turnover, (stock, trader)| {
        stock.shelves[trader.visits % 8][trader.name.len() % 32] += trader.visits;
        stock.weight = (stock.weight * 0.9 + trader.visits as f32).sqrt();
        *turnover += stock.weight;
    });
    market.turnover += f64::from(turnover.finish(|one, other| one + other)) / 3.0;
}

fn gossip(mut rumours: EventReader<Rumour>, mut market: ResMut<Market>) {
    for Rumour(name, prices) in rumours.read().map(|it| &**it) {
        *market.sales.entry(name[..name.len().min(11)].to_owned()).or_default() += prices;
        market.banned.insert(name.len() * prices);
    }
}

fn settle(
    traders: Query<(Entity, &Trader, Sources<Owes>)>,
    mut market: ResMut<Market>,
    mut commands: Commands,
) {
    for (entity, trader, debtors) in traders.iter().filter(|it| it.1.visits > 110) {
        market.by_visits.insert(trader.visits + debtors.into_iter().count(), entity);
        commands.remove::<Stock>(entity);
        commands.insert(entity, Leaving);
    }
}

fn leave(leaving: Query<Entity, With<Leaving>>, mut commands: Commands) {
    leaving.iter().for_each(|entity| commands.despawn(entity));
}
