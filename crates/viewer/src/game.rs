//! Whichever scenario is open, as the inspector's subject.

use std::error::Error;

use npc_sim::Simulation;
use npc_sim::nav::Marker;
use rayon::ThreadPool;
use throng::{Entity, Schedule, World};
use throng_inspector::{Crowd, Room, Subject};
use throng_scenarios::{Crowd as AnyCrowd, Scenario, Visitor, agent_id};

pub(crate) struct Game {
    pub(crate) scene: Box<dyn Scene>,
    /// Those that the map file marks. They show if the scenario has no rooms.
    places: Vec<Marker>,
    /// A browser has none.
    pool: Option<ThreadPool>,
}

/// What the viewer knows of a scenario beyond its simulation. With none, all is empty.
pub(crate) trait Scene: Subject + Send {
    fn name(&self) -> Option<&'static str> {
        None
    }

    fn ticks_per_second(&self) -> u32 {
        30
    }

    /// The time of day, such as `lunch`.
    fn phase(&self) -> Option<String> {
        None
    }

    /// Whether the alarm rings, if there is one.
    fn alarm(&self) -> Option<bool> {
        None
    }

    fn ring_alarm(&mut self) {}

    fn agent(&self, _number: u32) -> Option<Entity> {
        None
    }

    /// A tick with the scenario's own part.
    fn play(&mut self) {
        self.tick();
    }

    fn own_rooms(&self) -> Vec<Room> {
        Vec::new()
    }
}

impl Game {
    /// One with no scenario, beside which only saves are looked at.
    pub(crate) fn empty(pool: Option<ThreadPool>) -> Self {
        Self { scene: Box::new((World::new(), Schedule::new())), places: Vec::new(), pool }
    }

    pub(crate) fn replace(&mut self, (crowd, places): (AnyCrowd, Vec<Marker>)) {
        (self.scene, self.places) = (crowd.visit(IntoScene), places);
    }
}

impl Subject for Game {
    fn world(&self) -> &World {
        self.scene.world()
    }

    fn world_mut(&mut self) -> &mut World {
        self.scene.world_mut()
    }

    fn schedule_mut(&mut self) -> &mut Schedule {
        self.scene.schedule_mut()
    }

    fn tick(&mut self) {
        match &self.pool {
            Some(pool) => pool.install(|| self.scene.play()),
            None => self.scene.play(),
        }
    }

    fn load(&mut self, save: &[u8]) -> Result<(), Box<dyn Error>> {
        self.replace((AnyCrowd::load(save)?, Vec::new()));
        Ok(())
    }

    fn crowd(&mut self) -> Option<Crowd<'_>> {
        self.scene.crowd()
    }

    fn rooms(&self) -> Vec<Room> {
        let places =
            self.places.iter().map(|it| Room { name: it.name.clone(), corners: it.corners });
        Some(self.scene.own_rooms())
            .filter(|rooms| !rooms.is_empty())
            .unwrap_or_else(|| places.collect())
    }
}

impl Scene for (World, Schedule) {}

impl<S: Scenario> Scene for Simulation<S> {
    fn name(&self) -> Option<&'static str> {
        Some(S::NAME)
    }

    fn ticks_per_second(&self) -> u32 {
        self.settings().ticks_per_second
    }

    fn phase(&self) -> Option<String> {
        S::phase(self)
    }

    fn alarm(&self) -> Option<bool> {
        S::HAS_ALARM.then(|| S::is_alarm_ringing(self))
    }

    fn ring_alarm(&mut self) {
        S::ring_alarm(self);
    }

    fn agent(&self, number: u32) -> Option<Entity> {
        self.entity_of(agent_id(number)).ok()
    }

    fn play(&mut self) {
        S::tick(self);
        // Nobody reads them, and every snapshot would hold them.
        self.drain_events().for_each(drop);
    }

    fn own_rooms(&self) -> Vec<Room> {
        S::rooms(self)
            .into_iter()
            .map(|it| Room { name: it.name.into(), corners: it.corners })
            .collect()
    }
}

struct IntoScene;

impl Visitor for IntoScene {
    type Output = Box<dyn Scene>;

    fn visit<S: Scenario>(self, simulation: Simulation<S>) -> Box<dyn Scene> {
        Box::new(simulation)
    }
}
