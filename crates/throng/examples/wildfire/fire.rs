//! Flames: how they start, spread and go out.

use throng::prelude::*;

use crate::grass::{Blade, Fuel};
use crate::marks::Mark;
use crate::meadow::Visits;

/// Longer than any blade's delay, so that every flame spreads.
pub const BURN_TICKS: u8 = 8;

/// Addressed to a blade, which catches fire unless it has done so before.
#[derive(Event)]
pub struct Spark;

/// The fire on one blade.
#[derive(Component, Hash)]
pub struct Flame {
    pub blade: Entity,
    age: u8,
}

/// Ages each flame. It throws sparks after its blade's delay, and in the end turns into a mark.
pub fn burn(
    mut flames: Query<(Entity, &mut Flame)>,
    blades: Query<&Blade>,
    mut sparks: EventWriter<Spark>,
    mut commands: Commands,
    mut visits: ResMut<Visits>,
) {
    let mut visited = Reduction::new(0);
    flames.par_for_each_with(
        (&mut sparks, &mut commands, &mut visited),
        |(sparks, commands, visited), (entity, flame)| {
            *visited += 1;
            flame.age += 1;
            let blade = blades.get(flame.blade).expect("blades are never despawned");
            if flame.age == blade.delay {
                for &neighbour in blade.neighbours.iter().flatten() {
                    sparks.send_to(neighbour, Spark);
                }
            }
            if flame.age == BURN_TICKS {
                commands.remove::<Flame>(entity);
                commands.insert(entity, Mark::on(flame.blade));
            }
        },
    );
    visits.add(visited);
}

/// The query matches the whole field, but a delivery visits only the blades that have a spark.
pub fn catch_fire(
    mut sparks: EventReader<Spark>,
    mut blades: Query<(Entity, Toggle<Fuel>)>,
    mut commands: Commands,
    mut visits: ResMut<Visits>,
) {
    let mut visited = Reduction::new(0);
    sparks.par_deliver_with(
        &mut blades,
        (&mut commands, &mut visited),
        |(commands, visited), (blade, mut fuel), _| {
            *visited += 1;
            if fuel.is_enabled() {
                fuel.set_enabled(false);
                commands.spawn(Flame { blade, age: 0 });
            }
        },
    );
    visits.add(visited);
}
