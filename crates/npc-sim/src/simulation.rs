//! A world of agents together with the schedule that runs it.

use throng::TickReport;
use throng::prelude::*;
use throng_nav::NavMap;

use crate::order::Roster;
use crate::stages::behaviour::Behaviour;
use crate::terrain::Terrain;
use crate::{Agent, Counters, Scenario, SetupError, Wander, agent, stages};

/// A crowd on a map.
///
/// ```
/// use npc_sim::{Simulation, Wander, town_map};
///
/// let hash_after_a_second = |seed| {
///     let settings = Wander { agents: 20, seed, radius: 10 };
///     let mut simulation = Simulation::wander(town_map(), settings).unwrap();
///     for _ in 0..npc_sim::TICKS_PER_SECOND {
///         simulation.tick();
///     }
///     simulation.state_hash()
/// };
/// assert_eq!(hash_after_a_second(1), hash_after_a_second(1));
/// assert_ne!(hash_after_a_second(1), hash_after_a_second(2));
/// ```
#[derive(Debug)]
pub struct Simulation {
    pub(crate) world: World,
    schedule: Schedule,
    pub(crate) roster: Roster,
}

impl Simulation {
    /// Places a wandering crowd on `map`.
    ///
    /// # Errors
    /// Refuses settings that are out of range and a map with no open cell, before any work is done.
    pub fn wander(map: NavMap, settings: Wander) -> Result<Self, SetupError> {
        settings.build_world(map).map(Self::of)
    }

    pub(crate) fn of(world: World) -> Self {
        Self { world, schedule: stages::schedule(), roster: Roster::default() }
    }

    /// Advances by one tick on the current rayon pool, and reports the time of each stage.
    ///
    /// Inside `ThreadPool::install`, a tick allocates only if it needs more room for events or
    /// commands than any before it.
    pub fn tick(&mut self) -> &TickReport {
        let report = self.schedule.tick(&mut self.world);
        self.world.resource_mut::<Counters>().commands += report.commands.applied() as u64;
        report
    }

    /// The agents by ascending id.
    pub fn agents(&self) -> impl Iterator<Item = Agent> {
        agent::all(&self.world)
    }

    /// The map that the crowd walks on.
    pub fn map(&self) -> &NavMap {
        &self.world.resource::<Terrain>().0
    }

    /// The scenario and the settings that it began with.
    pub fn scenario(&self) -> Scenario {
        self.world.resource::<Behaviour>().scenario
    }

    /// What the crowd has done so far.
    pub fn counters(&self) -> Counters {
        *self.world.resource()
    }

    /// A hash of everything that can affect a later tick: agents, intents, unread events, the map,
    /// the settings and the counters. Drawn positions are left out.
    pub fn state_hash(&self) -> u64 {
        self.world.state_hash().expect("all of the simulation's state is `Hash` or transient")
    }

    /// The ECS world, for its tick count, its statistics and inspection.
    pub fn world(&self) -> &World {
        &self.world
    }
}
