//! Who stands where, so that finding the nearest enemy does not mean looking at every enemy.

use throng::prelude::*;
use throng_nav::{Cell, Quadtree};

use crate::army::Team;
use crate::damage::Alive;
use crate::movement::Position;

/// How far the field reaches west and north of the position (0, 0). Cells are never negative.
const MARGIN: i32 = 10_000;

/// The living units of each team. It is rebuilt in every tick before it is read, so it is
/// transient: snapshots and hashes leave it out.
#[derive(Resource, Clone, Default)]
#[resource(transient)]
pub struct Survey([Quadtree<Entity>; Team::ALL.len()]);

impl Survey {
    /// Ties go by cell and then by query order, which is the same on any number of threads.
    pub fn nearest(&self, team: Team, here: &Position, reach: i32) -> Option<Entity> {
        let mut found = [None];
        self.0[team as usize].nearest(cell_of(here), reach.unsigned_abs(), |_, _| true, &mut found);
        found[0].map(|unit| unit.value)
    }
}

pub fn locate_units(
    mut living: Query<(Entity, &Position), With<Alive>>,
    mut survey: ResMut<Survey>,
) {
    for team in Team::ALL {
        let units = living.sharing(&team);
        survey.0[team as usize].rebuild(units.iter().map(|(unit, at)| (cell_of(at), unit)));
    }
}

fn cell_of(position: &Position) -> Cell {
    let shift = |at: i32| u16::try_from(at + MARGIN).expect("units stay on the field");
    Cell::new(shift(position.x), shift(position.y))
}
