//! Taking hits, and dying.

use throng::prelude::*;

use crate::events::Attack;

#[derive(Component, Clone, Debug, Hash)]
pub struct Health(pub u32);

/// A despawn waits for the end of the tick, but this bit goes off at once. Every system that acts
/// for a unit asks for it, so the dead neither strike nor move nor draw fire in the meantime.
#[derive(Component, Clone)]
#[component(enableable)]
pub struct Alive;

pub fn take_hits(
    mut attacks: EventReader<Attack>,
    mut units: Query<(Entity, &mut Health, Toggle<Alive>)>,
    mut commands: Commands,
) {
    attacks.par_deliver_with(&mut units, &mut commands, |commands, victim, attack| {
        let (unit, health, mut alive) = victim;
        health.0 = health.0.saturating_sub(attack.damage);
        // Several attacks can land in one tick, and only the first fatal one counts.
        if health.0 == 0 && alive.is_enabled() {
            alive.set_enabled(false);
            commands.despawn(unit);
        }
    });
}
