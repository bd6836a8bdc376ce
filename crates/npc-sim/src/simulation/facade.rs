//! The simulation itself: making one, and ticking it.

use std::borrow::{Borrow, BorrowMut};
use std::marker::PhantomData;

use throng_nav::Level;

use crate::behaviour::{InstalledRules, Rules};
use crate::embed;
use crate::prelude::*;

/// A crowd on a map. The [crate's documentation](crate) has a whole example.
///
/// Every method that takes the id of an agent or a site refuses an unknown one, with
/// [`Error::UnknownAgent`] or [`Error::UnknownSite`].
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

/// How long one part of a tick took, from [`Simulation::system_times`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemTime {
    /// A system such as `npc.walk`, or `sync point`. The names may change between releases.
    pub name: &'static str,
    /// The wall time from its start to its end.
    pub time: Duration,
}

impl<G: Game> Simulation<G> {
    /// A simulation with no agents yet, on a [`Level`] or a [`Grid`]. Each of a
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
        let systems = report.systems.iter().map(|it| (it.name, it.time.unwrap_or_default()));
        let sync_point = report.sync_time.map(|time| ("sync point", time));
        times.clear();
        times.extend(systems.chain(sync_point).map(|(name, time)| SystemTime { name, time }));
    }

    /// Makes every later tick measure its [`system_times`](Self::system_times). That changes no
    /// result. It is no part of the state, so it stays on after a restore and is off after a load.
    pub fn enable_timing(&mut self) {
        self.host.schedule = std::mem::take(&mut self.host.schedule).timed();
    }

    /// The systems of the latest tick in order, and then its sync point; empty unless that tick was
    /// [timed](Self::enable_timing). Systems may overlap, so their sum can exceed the tick's time.
    pub fn system_times(&self) -> &[SystemTime] {
        &self.host.times
    }

    /// The ECS schedule, for tools that look into it.
    pub fn schedule_mut(&mut self) -> &mut Schedule {
        &mut self.host.schedule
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
        &self.resource::<InstalledRules<G>>().0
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

    pub(super) fn resource<R: Resource>(&self) -> &R {
        self.world().resource()
    }

    pub(super) fn clock(&self) -> Clock {
        *self.resource()
    }
}

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// The ECS world, for tools that edit it. Nothing checks what they write.
    pub fn world_mut(&mut self) -> &mut World {
        self.host.borrow_mut()
    }

    pub(super) fn change<D: throng::QueryData + 'static, T>(
        &mut self,
        agent: Entity,
        change: impl FnOnce(D::Item<'_>) -> T,
    ) -> T {
        let mut agents = self.world_mut().query_mut::<D>();
        change(agents.get_mut(agent).expect("an agent has all of its components"))
    }

    pub(super) fn resource_mut<R: Resource>(&mut self) -> &mut R {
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
