//! Teams, and the prefabs from which their units are made.

use throng::prelude::*;

use crate::damage::{Alive, Health};
use crate::movement::{Heading, Position, Pursuit};
use crate::targeting::Sensor;
use crate::weapons::{Aim, Armament, Weapon, Wielder};

/// A shared component: each chunk holds one team, so a query can pick a team without a scan.
#[derive(SharedComponent, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Team {
    Red,
    Blue,
}

impl Team {
    pub const ALL: [Self; 2] = [Self::Red, Self::Blue];

    pub fn enemy(self) -> Self {
        match self {
            Self::Red => Self::Blue,
            Self::Blue => Self::Red,
        }
    }
}

pub struct Barracks {
    pub swordsman: Prefab,
    pub archer: Prefab,
}

const UNITS_PER_RANK: i32 = 50;

impl Barracks {
    pub fn new(world: &mut World) -> Self {
        Self {
            swordsman: unit_prefab(world, Health(60), Weapon::SWORD),
            archer: unit_prefab(world, Health(20), Weapon::BOW),
        }
    }

    /// Lines up an army with its archers at the back. Red has more of them than Blue.
    pub fn deploy(&self, world: &mut World, team: Team, units: i32) {
        let (side, archers) = match team {
            Team::Red => (-1, units / 2),
            Team::Blue => (1, units / 4),
        };
        let overrides = |number: i32| {
            let (rank, file) = (number / UNITS_PER_RANK, number % UNITS_PER_RANK);
            // Perfect ranks would fight the same duel in every file.
            let straggle = (number * number + 5 * side).rem_euclid(23);
            (Shared(team), Position { x: side * (20 + 3 * rank + straggle), y: 3 * file })
        };
        let swordsmen = units - archers;
        for (prefab, numbers) in [(&self.swordsman, 0..swordsmen), (&self.archer, swordsmen..units)]
        {
            world
                .instantiate_batch(prefab, numbers.map(overrides))
                .expect("no override names a parent");
        }
    }
}

/// A unit with its weapon as a child. The two link to each other, and so will each copy's.
fn unit_prefab(world: &mut World, health: Health, weapon: Weapon) -> Prefab {
    let unit = world.spawn((
        Alive,
        health,
        Position::default(),
        Heading::default(),
        Sensor::default(),
        Disabled(Pursuit::default()),
    ));
    let weapon = world.spawn((ChildOf(unit), Wielder(unit), weapon, Disabled(Aim::default())));
    world.insert(unit, Armament(weapon)).expect("it was just spawned");

    let prefab = world.prefab(unit).expect("every component derives `Clone`");
    world.despawn(unit).expect("it was just spawned");
    prefab
}
