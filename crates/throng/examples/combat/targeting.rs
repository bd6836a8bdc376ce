//! Watching the enemy. This module only reports what it sees; others decide what to do about it.

use throng::prelude::*;

use crate::army::Team;
use crate::damage::Alive;
use crate::events::{TargetInRange, TargetLock, TargetLost, TargetOutOfRange};
use crate::movement::Position;
use crate::survey::Survey;
use crate::weapons::{Armament, Weapon};

pub const SIGHT: i32 = 500;

/// What a unit has last reported, so that only changes become events.
#[derive(Component, Clone, Default, Hash)]
pub struct Sensor {
    target: Option<Entity>,
    is_in_range: bool,
}

type Watcher = (Entity, &'static Position, &'static Armament, &'static mut Sensor);

/// Gives up targets that are dead or out of sight, and finds one for each unit that has none.
pub fn lock_targets(
    mut watchers: Query<Watcher, With<Alive>>,
    mut living: Query<&Position, With<Alive>>,
    survey: Res<Survey>,
    mut losses: EventWriter<TargetLost>,
    mut locks: EventWriter<TargetLock>,
) {
    for team in Team::ALL {
        let enemies = living.sharing(&team.enemy());
        watchers.sharing(&team).par_for_each_with(
            (&mut losses, &mut locks),
            |(losses, locks), (unit, here, weapon, sensor)| {
                if let Some(target) = sensor.target {
                    if enemies.get(target).is_ok_and(|there| here.is_within(SIGHT, there)) {
                        return;
                    }
                    *sensor = Sensor::default();
                    let crew = [unit, weapon.0];
                    losses.send_to_group(crew, TargetLost).with_subject(unit).with_object(target);
                }
                if let Some(target) = survey.nearest(team.enemy(), here, SIGHT) {
                    sensor.target = Some(target);
                    locks.send_to(unit, TargetLock).with_subject(unit).with_object(target);
                }
            },
        );
    }
}

/// Reports each target that has entered or left the reach of the unit's weapon.
pub fn measure_range(
    mut watchers: Query<Watcher, With<Alive>>,
    positions: Query<&Position>,
    weapons: Query<&Weapon>,
    mut entries: EventWriter<TargetInRange>,
    mut exits: EventWriter<TargetOutOfRange>,
) {
    watchers.par_for_each_with(
        (&mut entries, &mut exits),
        |(entries, exits), (unit, here, weapon, sensor)| {
            let Some(target) = sensor.target else { return };
            let there = positions.get(target).expect("`lock_targets` has just seen it");
            let range = weapons.get(weapon.0).expect("a weapon lives as long as its unit").range;
            let is_in_range = here.is_within(range, there);
            if is_in_range == sensor.is_in_range {
                return;
            }
            sensor.is_in_range = is_in_range;
            let crew = [unit, weapon.0];
            if is_in_range {
                entries.send_to_group(crew, TargetInRange).with_subject(unit).with_object(target);
            } else {
                exits.send_to_group(crew, TargetOutOfRange).with_subject(unit).with_object(target);
            }
        },
    );
}
