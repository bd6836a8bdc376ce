//! The world, and the order of the systems in a tick.

use throng::TickReport;
use throng::prelude::*;

use crate::army::{Barracks, Team};
use crate::survey::{self, Survey};
use crate::{damage, movement, targeting, weapons};

pub struct Battle {
    pub world: World,
    schedule: Schedule,
}

impl Battle {
    /// An empty field.
    pub fn new() -> Self {
        // Last tick's attacks land first, so that whoever they kill does nothing in this tick.
        let schedule = Schedule::new()
            .add(damage::take_hits)
            .add(survey::locate_units)
            .add(targeting::lock_targets)
            .add(targeting::measure_range)
            .add(movement::choose_pursuit)
            .add(movement::steer)
            .add(movement::march)
            .add(weapons::aim)
            .add(weapons::fire);
        let mut world = World::new();
        world.insert_resource(Survey::default());
        Self { world, schedule }
    }

    /// Two armies that face each other.
    pub fn between_armies_of(units: i32) -> Self {
        let mut battle = Self::new();
        let barracks = Barracks::new(&mut battle.world);
        for team in Team::ALL {
            barracks.deploy(&mut battle.world, team, units);
        }
        battle
    }

    pub fn tick(&mut self) -> &TickReport {
        self.schedule.tick(&mut self.world)
    }

    /// How many units the team has left.
    pub fn strength(&self, team: Team) -> usize {
        self.world.query::<Entity>().sharing(&team).count()
    }

    pub fn is_over(&self) -> bool {
        Team::ALL.into_iter().any(|team| self.strength(team) == 0)
    }
}
