//! The world, and the order of the systems in a tick.
//!
//! No system makes a pass over the grass. Even with a `Burning` enable bit, such a pass would look
//! at the mask of every chunk. Instead each flame and each mark is an entity of its own, and blades
//! are only ever reached through their ids: by events, and by the hierarchy.

use throng::TickReport;
use throng::prelude::*;

use crate::fire::{self, Spark};
use crate::grass::{Field, Fuel};
use crate::marks;
use crate::sheep::{self, Sheep};

pub struct Meadow {
    pub world: World,
    pub field: Field,
    schedule: Schedule,
}

/// How many rows the systems have visited. Unlike time, it is the same on every machine.
#[derive(Resource, Hash)]
pub struct Visits(pub u64);

impl Visits {
    pub fn add(&mut self, mut counts: Reduction<u64>) {
        self.0 += counts.finish(|left, right| left + right);
    }
}

impl Meadow {
    pub fn new(side: i32) -> Self {
        let mut world = World::new();
        world.insert_resource(Visits(0));
        let field = Field::sow(&mut world, side);
        // `catch_fire` follows `burn`, so that sparks land in the tick in which they fly.
        let schedule = Schedule::new()
            .add(fire::burn)
            .add(fire::catch_fire)
            .add(sheep::perish)
            .add(marks::fade);
        Self { world, field, schedule }
    }

    /// Puts a sheep on every tenth blade of every tenth row.
    pub fn add_flock(&mut self) {
        let spots = self.field.spots().filter(|(x, y)| x % 10 == 0 && y % 10 == 0);
        let blades = spots.filter_map(|(x, y)| self.field.blade(x, y));
        self.world.spawn_batch(blades.map(|blade| (Sheep, ChildOf(blade))));
    }

    /// Lightning: the blade there, if there is one, catches fire in the next tick.
    pub fn strike(&mut self, x: i32, y: i32) {
        if let Some(blade) = self.field.blade(x, y) {
            self.world.outbox().send_to(blade, Spark);
        }
    }

    pub fn tick(&mut self) -> &TickReport {
        self.schedule.tick(&mut self.world)
    }

    pub fn count<T: Component>(&self) -> usize {
        self.world.query::<&T>().count()
    }

    /// How many blades have caught fire so far. This does look at the whole field.
    pub fn burnt(&self) -> usize {
        self.field.blades().len() - self.count::<Fuel>()
    }
}
