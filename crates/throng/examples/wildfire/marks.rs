//! The marks that flames leave.

use throng::prelude::*;

use crate::meadow::Visits;

pub const FADE_TICKS: u8 = 30;

/// Scorched ground. Once it has faded it is despawned, and costs nothing more.
#[derive(Component, Hash)]
pub struct Mark {
    pub blade: Entity,
    pub darkness: u8,
}

impl Mark {
    pub fn on(blade: Entity) -> Self {
        Self { blade, darkness: FADE_TICKS }
    }
}

pub fn fade(
    mut marks: Query<(Entity, &mut Mark)>,
    mut commands: Commands,
    mut visits: ResMut<Visits>,
) {
    let mut visited = Reduction::new(0);
    marks.par_for_each_with(
        (&mut commands, &mut visited),
        |(commands, visited), (entity, mark)| {
            *visited += 1;
            mark.darkness -= 1;
            if mark.darkness == 0 {
                commands.despawn(entity);
            }
        },
    );
    visits.add(visited);
}
