//! Weapons: each is an entity of its own, a child of the unit that wields it.

use throng::prelude::*;

use crate::damage::Alive;
use crate::events::{Attack, TargetInRange, TargetLost, TargetOutOfRange};

#[derive(Component, Clone, Hash)]
pub struct Weapon {
    pub range: i32,
    pub damage: u32,
    /// Ticks from one attack to the next.
    pub reload: u64,
    ready_at: u64,
}

impl Weapon {
    pub const SWORD: Self = Self { range: 2, damage: 10, reload: 2, ready_at: 0 };
    pub const BOW: Self = Self { range: 25, damage: 6, reload: 4, ready_at: 0 };
}

/// On a unit: its weapon. `#[entities]` makes a prefab point the link at each copy's own.
#[derive(Component, Clone, Hash)]
pub struct Armament(#[entities] pub Entity);

/// On a weapon: its unit.
#[derive(Component, Clone, Hash)]
pub struct Wielder(#[entities] pub Entity);

/// Whom the weapon points at. It is switched on only while that target is in range.
#[derive(Component, Clone, Default, Hash)]
#[component(enableable)]
pub struct Aim(Option<Entity>);

/// The end of one engagement is handled before the start of the next, as one tick can hold both.
pub fn aim(
    mut losses: EventReader<TargetLost>,
    mut exits: EventReader<TargetOutOfRange>,
    mut entries: EventReader<TargetInRange>,
    mut weapons: Query<Toggle<Aim>>,
) {
    losses.par_deliver(&mut weapons, |mut aim, _| aim.set_enabled(false));
    exits.par_deliver(&mut weapons, |mut aim, _| aim.set_enabled(false));
    entries.par_deliver(&mut weapons, |mut aim, entry| {
        aim.0 = entry.object();
        aim.set_enabled(true);
    });
}

pub fn fire(
    mut weapons: Query<(&mut Weapon, &Aim, &Wielder)>,
    living: Query<(), With<Alive>>,
    CurrentTick(now): CurrentTick,
    mut attacks: EventWriter<Attack>,
) {
    weapons.par_for_each_with(&mut attacks, |attacks, (weapon, aim, &Wielder(unit))| {
        let Some(target) = aim.0 else { return };
        if now >= weapon.ready_at && living.contains(unit) {
            weapon.ready_at = now + weapon.reload;
            let attack = Attack { damage: weapon.damage };
            attacks.send_to(target, attack).with_subject(unit).with_object(target);
        }
    });
}
