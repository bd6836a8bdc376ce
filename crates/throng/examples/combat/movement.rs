//! Walking up to a target.

use throng::prelude::*;

use crate::damage::Alive;
use crate::events::{TargetInRange, TargetLock, TargetLost, TargetOutOfRange};

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub x: i32,
    pub y: i32,
}

impl Position {
    fn distance_squared(&self, other: &Self) -> i32 {
        (self.x - other.x).pow(2) + (self.y - other.y).pow(2)
    }

    pub fn is_within(&self, distance: i32, other: &Self) -> bool {
        self.distance_squared(other) <= distance.pow(2)
    }
}

/// The next step.
#[derive(Component, Clone, Default, Hash)]
pub struct Heading {
    x: i32,
    y: i32,
}

/// Whom the unit follows. It is switched on only while the unit has to walk.
#[derive(Component, Clone, Default, Hash)]
#[component(enableable)]
pub struct Pursuit(Option<Entity>);

/// A unit can lose a target, lock the next and have it in range within one tick, so the events are
/// handled in that order.
pub fn choose_pursuit(
    mut losses: EventReader<TargetLost>,
    mut locks: EventReader<TargetLock>,
    mut entries: EventReader<TargetInRange>,
    mut exits: EventReader<TargetOutOfRange>,
    mut units: Query<Toggle<Pursuit>>,
) {
    losses.par_deliver(&mut units, |mut pursuit, _| pursuit.set_enabled(false));
    locks.par_deliver(&mut units, |mut pursuit, lock| {
        pursuit.0 = lock.object();
        pursuit.set_enabled(true);
    });
    entries.par_deliver(&mut units, |mut pursuit, _| pursuit.set_enabled(false));
    exits.par_deliver(&mut units, |mut pursuit, _| pursuit.set_enabled(true));
}

/// Apart from `march`, because one pass cannot read other units' positions while it writes its own.
pub fn steer(
    mut pursuers: Query<(&Position, &Pursuit, &mut Heading), With<Alive>>,
    positions: Query<&Position>,
) {
    pursuers.par_for_each(|(here, pursuit, heading)| {
        let there = pursuit.0.and_then(|target| positions.get(target).ok()).unwrap_or(here);
        *heading = Heading { x: (there.x - here.x).signum(), y: (there.y - here.y).signum() };
    });
}

type Walking = (With<Alive>, With<Pursuit>);

pub fn march(mut pursuers: Query<(&mut Position, &Heading), Walking>) {
    pursuers.par_for_each(|(position, heading)| {
        position.x += heading.x;
        position.y += heading.y;
    });
}
