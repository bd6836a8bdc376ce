//! The facade. Each file here adds one group of methods to [`Simulation`].

mod agents;
mod audit;
mod explanation;
mod frame;
mod orders;
mod snapshot;
mod surroundings;
mod timing;
mod views;

use std::borrow::{Borrow, BorrowMut};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use throng::prelude::*;
use throng_nav::Level;

pub use self::audit::Audit;
pub use self::snapshot::Snapshot;
pub use self::timing::SystemTime;
pub use self::views::{Agent, IntentView, PlanView};
use crate::clock::Clock;
use crate::rules::InstalledRules;
use crate::{Counters, Error, Game, Rules, Settings, embed};

/// A crowd on a map. The [crate's documentation](crate) has a whole example.
///
/// `H` is for engines that [share their world](crate::embed); a game can ignore it.
pub struct Simulation<G: Game, H = Standalone> {
    host: H,
    game: PhantomData<G>,
}

/// The world and the schedule of a [`Simulation`] that has its own.
#[derive(Debug)]
pub struct Standalone {
    world: World,
    schedule: Schedule,
    /// Of the latest tick; empty unless the schedule is timed.
    times: Vec<SystemTime>,
}

impl<G: Game> Simulation<G> {
    /// A simulation with no agents yet, on a [`Level`] or a [`Grid`](throng_nav::Grid). Each of a
    /// level's markers becomes a [`Site`](crate::Site) with its index, and a seat or an exit belongs to
    /// the smallest place around it.
    ///
    /// # Errors
    /// Refuses settings out of range, a map with no open cell and a marker outside the map.
    pub fn new(
        rules: impl Into<Arc<Rules<G>>>,
        level: impl Into<Level>,
        settings: Settings,
    ) -> Result<Self, Error> {
        let mut world = World::new();
        embed::install(&mut world, rules, level, settings)?;
        Ok(Self::owning(world))
    }

    pub(crate) fn owning(world: World) -> Self {
        let schedule =
            embed::add_systems(Schedule::new(), &world.resource::<InstalledRules<G>>().0);
        Self { host: Standalone { world, schedule, times: Vec::new() }, game: PhantomData }
    }

    /// Advances by one tick on the current rayon pool.
    ///
    /// Inside `ThreadPool::install`, a tick allocates only if it needs more room than any before it,
    /// settles claims, records a failure, or begins a search that spans ticks.
    pub fn tick(&mut self) {
        let Standalone { world, schedule, times } = &mut self.host;
        let report = schedule.tick(world);
        world.resource_mut::<Counters>().commands += report.commands.applied() as u64;
        timing::record(report, times);
    }

    /// A hash of everything that can affect a later tick. It leaves out drawn positions, the
    /// [`Space`](crate::Space) and events that wait to be drained.
    pub fn state_hash(&self) -> u64 {
        self.world().state_hash().expect("all of the simulation's state is `Hash` or transient")
    }
}

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// The facade of a simulation that is [installed](embed::install) in an engine's world, which may
    /// be borrowed mutably or not. Panics if it holds none of this game.
    #[track_caller]
    pub fn within(world: H) -> Self {
        assert!(
            world.borrow().get_resource::<InstalledRules<G>>().is_some(),
            "the world holds no simulation of `{}`; call `embed::install` or `embed::after_load` first",
            G::NAME
        );
        Self { host: world, game: PhantomData }
    }

    /// The rules that it runs by.
    pub fn rules(&self) -> &Arc<Rules<G>> {
        &self.world().resource::<InstalledRules<G>>().0
    }

    /// The number of ticks that have run.
    pub fn ticks(&self) -> u64 {
        self.clock().tick
    }

    /// The simulated time that they amount to.
    pub fn time(&self) -> Duration {
        Duration::from_millis(self.clock().now())
    }

    /// What the crowd has done so far.
    pub fn counters(&self) -> &Counters {
        self.world().resource()
    }

    /// The ECS world, for tools that show its statistics. A game does not need it.
    pub fn world(&self) -> &World {
        self.host.borrow()
    }

    fn clock(&self) -> Clock {
        *self.world().resource()
    }
}

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    fn world_mut(&mut self) -> &mut World {
        self.host.borrow_mut()
    }

    fn resource_mut<R: Resource>(&mut self) -> &mut R {
        self.world_mut().resource_mut()
    }
}

impl Borrow<World> for Standalone {
    fn borrow(&self) -> &World {
        &self.world
    }
}

impl BorrowMut<World> for Standalone {
    fn borrow_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl<G: Game, H: Borrow<World>> fmt::Debug for Simulation<G, H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Simulation");
        fields.field("game", &G::NAME).field("ticks", &self.ticks());
        fields.field("agents", &self.agent_count()).finish_non_exhaustive()
    }
}
