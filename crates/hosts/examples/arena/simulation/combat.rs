//! Blows as events, and deaths through **`Changed`**.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::bodies::{Point, Position};
use super::items::{CarriedBy, Item};
use super::targets::Chases;
use super::teams::Health;

pub fn plugin(app: &mut App) {
    app.add_systems(Tick, (strike, wound, die));
}

const REACH: i32 = 420;
const TICKS_PER_BLOW: u64 = 12;

#[derive(Event, Clone, Hash, Serialize, Deserialize)]
pub struct Hit {
    pub victim: Entity,
    pub at: Point,
    pub damage: i32,
}

/// Only the client reads this.
#[derive(Event, Clone, Hash, Serialize, Deserialize)]
pub struct Death {
    pub at: Point,
}

fn strike(
    fighters: Query<(Entity, &Position, Targets<Chases>)>,
    victims: Query<&Position, With<Health>>,
    items: Query<&Item>,
    carried: Relations<CarriedBy>,
    tick: CurrentTick,
    mut hits: EventWriter<Hit>,
) {
    for (fighter, position, mut targets) in &fighters {
        // Ids are the same on every machine, so they can give each fighter a rhythm of its own.
        if (tick.0 + u64::from(fighter.index())).is_multiple_of(TICKS_PER_BLOW)
            && let Some(victim) = targets.next()
            && let Ok(&Position(at)) = victims.get(victim)
            && (at - position.0).length() <= REACH
        {
            let arms = carried.descendants(fighter).filter_map(|item| items.get(item).ok());
            hits.send(Hit { victim, at, damage: 2 + arms.map(|item| item.damage).sum::<i32>() });
        }
    }
}

/// A blow at something with no health is a bug of ours. Returning it stops the game with this
/// system's name, unless the schedule has an `on_error` handler.
fn wound(mut hits: EventReader<Hit>, mut healths: Query<&mut Health>) -> Result<(), EntityError> {
    for hit in hits.read() {
        healths.get_mut(hit.victim)?.now -= hit.damage;
    }
    Ok(())
}

/// Visits only the fighters whose health was written, whether by a blow or by a mod.
fn die(
    fighters: Query<(Entity, &Health, &Position), Changed<Health>>,
    mut deaths: EventWriter<Death>,
    mut commands: Commands,
) {
    for (fighter, health, position) in &fighters {
        if health.now <= 0 {
            deaths.send(Death { at: position.0 });
            commands.despawn(fighter);
        }
    }
}
