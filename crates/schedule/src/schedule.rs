//! The schedule and its tick.

use std::any::Any;
use std::sync::Arc;

use throng_command_buffer::__private::{play, take_spare};
use throng_command_buffer::CommandBuffer;
use throng_storage::__private::{DelayedPanic, Stopwatch, WorldId, WorldInternals};
#[cfg(feature = "serde")]
use throng_storage::{
    __private::{Schedules, Systems},
    Schema,
};
use throng_storage::{EventOverflow, World};

use crate::config::tree::Config;
use crate::costs::Costs;
use crate::errors::Errors;
use crate::node::{Contents, NodeCell, Nodes};
use crate::plan::member::{Members, Scope};
use crate::plan::stages::Plan;
use crate::probe::{Probe, TickPart};
use crate::registry::Registry;
use crate::state::error::StateError;
use crate::state::owner::Owner;
use crate::state::{claim, keys};
use crate::system::fetch::ScheduleSetup;
use crate::system::function::System;
use crate::{IntoSet, IntoSystem, SystemError, SystemTime, TickReport, executor};

/// Systems in an order, and the one sync point that ends each tick.
///
/// The outcome is that of running the systems one by one, in the order in which they were added
/// unless constraints say otherwise, and then their commands in that order. Systems that do not
/// conflict may overlap on the current rayon pool: the global one, or the one whose `install` the
/// caller is in. A schedule belongs to the first world that it is used on; a world can have several.
///
/// What its systems keep, such as [`Local`](crate::Local)s and places among events, is the world's.
/// So dropping a schedule changes nothing, and one that is built anew carries on where it stopped.
///
/// That state goes by the schedule's [name](Self::named) and the system's. The module counts only
/// where two functions have one name. A closure goes by the function that it is written in. A save
/// and a rebuilt schedule refuse state that only the order of adding tells apart.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Health(u8);
/// #[derive(Resource)]
/// struct Poison(u8);
///
/// fn suffer(mut living: Query<&mut Health>, poison: Res<Poison>) {
///     living.par_for_each(|health| health.0 = health.0.saturating_sub(poison.0));
/// }
///
/// fn reap(mut living: Query<(Entity, &Health)>, mut commands: Commands) {
///     living.par_for_each_with(&mut commands, |commands, (entity, health)| {
///         if health.0 == 0 {
///             commands.despawn(entity);
///         }
///     });
/// }
///
/// let mut world = World::new();
/// world.insert_resource(Poison(5));
/// world.spawn_batch([Health(3), Health(9)]);
/// let mut schedule = Schedule::new().add(suffer).add(reap);
/// assert_eq!(schedule.tick(&mut world).commands.applied(), 1);
/// assert_eq!(world.len(), 1);
/// ```
#[derive(Default)]
pub struct Schedule {
    pub(crate) members: Members,
    pub(crate) nodes: Nodes,
    /// `None` until it is needed, and after each change. With it, the nodes are registered.
    pub(crate) plan: Option<Plan>,
    world: Option<WorldId>,
    /// The world's state epoch when all systems were last prepared.
    prepared: Option<u64>,
    name: Option<&'static str>,
    is_read_only: bool,
    is_timed: bool,
    uses_cosmetics: bool,
    /// Whether any of its systems returns a `Result`.
    can_fail: bool,
    errors: Errors,
    costs: Costs,
    /// Where the systems' commands line up for the sync point, by position.
    lined_up: Vec<CommandBuffer>,
    /// The events that its readers came too late for, until the next report.
    late: Vec<EventOverflow>,
    pub(crate) report: TickReport,
    pub(crate) probe: Option<Probe>,
}

impl Schedule {
    /// A schedule with no systems.
    pub fn new() -> Self {
        Self::default()
    }

    /// A schedule that only looks at the simulation, such as a renderer's. However often it runs, it
    /// misses no change or event, and leaves the tick count and the state hash alone.
    ///
    /// Its systems may write transient components and resources, but no others, and may neither
    /// send events nor record commands, except through [`Cosmetic`](crate::Cosmetic).
    /// [`add`](Self::add) panics at one that does. It gets
    /// the events sent from its first run on, or from [`prepare`](Self::prepare).
    ///
    /// Its `Local`s are its own, and no event waits for it once it is dropped. If it is built anew,
    /// it sees everything as changed, but gets no event again.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, Hash)]
    /// struct Sprite(u8);
    ///
    /// fn upload(sprites: Query<&Sprite, Changed<Sprite>>, mut screen: NonSend<Vec<u8>>) {
    ///     screen.extend(sprites.iter().map(|sprite| sprite.0));
    /// }
    ///
    /// let mut world = World::new();
    /// world.spawn(Sprite(7));
    /// let hash = world.state_hash();
    /// let mut render = Schedule::read_only().add(upload);
    /// let mut screen: Vec<u8> = Vec::new();
    /// render.tick_with(&mut world, &mut screen);
    /// render.tick_with(&mut world, &mut screen);
    /// assert_eq!((screen, world.state_hash()), (vec![7], hash));
    /// ```
    pub fn read_only() -> Self {
        Self { is_read_only: true, ..Self::default() }
    }

    /// Keeps the state of its systems under `name.system` instead of `system`. Two live schedules
    /// cannot keep state under one name, so name those that have such a system in common.
    #[must_use]
    pub fn named(mut self, name: &'static str) -> Self {
        (self.name, self.plan) = (Some(name), None);
        self
    }

    /// Makes each [`TickReport`] give the time of every system and of the sync point. Reading the
    /// clock costs some tens of nanoseconds for each system.
    #[must_use]
    pub fn timed(mut self) -> Self {
        self.is_timed = true;
        self
    }

    /// Gives `handler` each error that a system returns. With no handler, the tick panics and lists
    /// them all.
    ///
    /// Either happens when the tick is whole: all other systems have run, and all commands have been
    /// applied, also those that the system recorded before it failed. Errors come in the order of
    /// their systems, on the thread that called `tick`. If the tick panics first, they are dropped.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// fn follow(leaders: Query<Entity>) -> Result<(), throng::NotSingle> {
    ///     let _leader = leaders.single()?;
    ///     Ok(())
    /// }
    ///
    /// let (log, errors) = std::sync::mpsc::channel();
    /// let mut schedule = Schedule::new().add(follow).on_error(move |it| log.send(it).unwrap());
    /// schedule.tick(&mut World::new());
    /// assert!(errors.try_recv().unwrap().system.ends_with("follow"));
    /// ```
    #[must_use]
    pub fn on_error(mut self, handler: impl FnMut(SystemError) + Send + 'static) -> Self {
        self.errors.set_handler(Box::new(handler));
        self
    }

    /// Adds a system, or a tuple of them. Panics if one's parameters conflict with each other.
    #[must_use]
    #[track_caller]
    #[expect(clippy::should_implement_trait, reason = "it adds a system, not a number")]
    pub fn add<Marker>(mut self, systems: impl IntoSystem<Marker>) -> Self {
        self.add_systems(systems);
        self
    }

    /// Adds constraints for the members of sets, before or after they are added.
    #[must_use]
    pub fn add_set(mut self, sets: impl IntoSet) -> Self {
        self.configure_sets(sets);
        self
    }

    /// [`add`](Self::add) for a borrowed schedule, also one that has ticked.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// fn add_spawners(schedule: &mut Schedule) {
    ///     schedule.add_systems(|mut commands: Commands| _ = commands.spawn(()));
    /// }
    ///
    /// let (mut world, mut schedule) = (World::new(), Schedule::new());
    /// add_spawners(&mut schedule);
    /// schedule.tick(&mut world);
    /// assert_eq!(world.len(), 1);
    /// ```
    #[track_caller]
    pub fn add_systems<Marker>(&mut self, systems: impl IntoSystem<Marker>) -> &mut Self {
        self.add_config(systems.into_config().0, &Scope::default());
        self
    }

    /// [`add_set`](Self::add_set) for a borrowed schedule.
    pub fn configure_sets(&mut self, sets: impl IntoSet) -> &mut Self {
        self.add_config(sets.into_set().0, &Scope::default());
        self
    }

    #[track_caller]
    pub(crate) fn add_config(&mut self, config: Config, scope: &Scope) {
        let mut writer = None;
        config.for_each_system(&mut |system| {
            writer = writer.or(system.access().state_written().map(|it| (system.name, it)));
        });
        if let Some((name, written)) = writer.filter(|_| self.is_read_only) {
            panic!(
                "system `{name}` changes the world through `{written}`, but its schedule is \
                 read-only; move it to another schedule, or write only transient data"
            );
        }
        self.plan = None;
        self.members.add(config, scope, &mut |system| self.nodes.add(system));
    }

    /// Orders the systems and hands them their state, as the first tick would. From then on events
    /// wait for its readers, so call it earlier if other schedules tick before this one.
    ///
    /// Panics on an ordering cycle, on a constraint that points at nothing, on a second world, on two
    /// types of one stable name, and if a system's state is another live schedule's or does not suit it.
    #[track_caller]
    #[inline]
    pub fn prepare(&mut self, world: &mut World) {
        let internals = WorldInternals(world);
        let is_ready = self.plan.is_some() && self.prepared == Some(internals.state_epoch());
        if !is_ready || self.world.as_ref() != Some(internals.id()) {
            self.prepare_anew(world);
        }
    }

    /// Ends all that its systems keep in the world, so that they start as new ones do. Call it when
    /// a schedule's part of the game is over: events wait for its readers until then.
    ///
    /// Afterwards its readers are new ones, and get the events that have not expired. Like a
    /// schedule's first `prepare` or tick, this is an input to the simulation, which a restore
    /// undoes.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// let wave = |mut commands: Commands| _ = commands.spawn(());
    /// let (mut world, mut level) = (World::new(), Schedule::new().add(wave.run_if(every(100))));
    /// level.tick(&mut world);
    /// level.discard_state(&mut world);
    /// level.tick(&mut world);
    /// assert_eq!(world.len(), 2);
    /// ```
    pub fn discard_state(&self, world: &mut World) {
        claim::discard(WorldInternals(world), &self.owners());
    }

    /// Runs the systems, and then their commands.
    ///
    /// If a system panics, those that may overlap with it finish, the tick's commands and that
    /// system's events are dropped, and the panic continues. The world and the schedule can be used
    /// again. What was written stays written, and events that were read stay read. That is no whole
    /// tick, so the world refuses snapshots and saves until it has had one, or a restore or a load.
    #[track_caller]
    pub fn tick(&mut self, world: &mut World) -> &TickReport {
        self.run(world, None)
    }

    /// [`tick`](Self::tick), lending `host` to the systems that take a [`NonSend`](crate::NonSend).
    ///
    /// Data that is not `Send` cannot enter `ThreadPool::install`, so such a tick uses the pool of
    /// the calling thread.
    #[track_caller]
    pub fn tick_with<T: 'static>(&mut self, world: &mut World, host: &mut T) -> &TickReport {
        self.run(world, Some(host))
    }

    #[track_caller]
    fn run(&mut self, world: &mut World, host: Option<&mut dyn Any>) -> &TickReport {
        self.prepare(world);
        if self.is_read_only {
            self.run_prepared(world, host);
        } else {
            WorldInternals(world).run_tick(|world| self.run_prepared(world, host));
            self.nodes.shrink_if_due();
        }
        self.errors.handle();
        &self.report
    }

    fn run_prepared(&mut self, world: &mut World, host: Option<&mut dyn Any>) {
        let Self { plan, lined_up, report, is_read_only, is_timed, costs, probe, .. } = self;
        let plan = plan.as_ref().expect("it was just prepared");
        let Contents { cells: nodes, spare_report } = &mut *self.nodes.lock();
        let overflows = if *is_read_only { &[] } else { world.begin_tick() };
        // Nearly every tick has nothing to list, and nothing listed to replace.
        if overflows.len() + self.late.len() + report.overflows.len() > 0 {
            report.overflows = [&std::mem::take(&mut self.late), overflows].concat();
        }
        let stalled = WorldInternals(world).stalled_readers();
        if !*is_read_only && stalled.len() + report.stalled.len() > 0 {
            report.stalled = stalled.to_vec();
        }
        report.tick = world.current_tick();
        if self.uses_cosmetics {
            WorldInternals(world).begin_cosmetic_run(plan.steps.len());
        }

        let mut panic = DelayedPanic::default();
        let is_inline = costs.was_brief() && !*is_timed;
        let is_measured = *is_timed || (!is_inline && costs.is_measurement_due());
        let started = Stopwatch::start();
        let outcome = panic.catch(|| match probe {
            Some(probe) => probe.run_systems(plan, nodes, world, host),
            None if is_inline => executor::run_inline(plan, nodes, world, host, |_, _, _| {}),
            None => executor::run((plan, costs), nodes, world, host, is_measured),
        });
        let (has_panicked, executed) = (outcome.is_none(), Stopwatch::start());
        costs.note_tick(executed.since(started), is_measured);
        if self.can_fail {
            self.errors.collect(plan, nodes, report.tick);
        }
        if has_panicked {
            for node in nodes.iter_mut().map(NodeCell::get_mut) {
                panic.catch(|| node.commands.clear());
                panic.catch(|| node.system.body.discard());
            }
        } else if !*is_read_only || self.uses_cosmetics {
            #[cfg(feature = "profiling")]
            profiling::scope!("sync point");
            swap_commands(plan, nodes, lined_up);
            if let Some(spare) = spare_report.take() {
                report.commands = *spare;
            }
            if *is_read_only {
                panic.catch(|| play(world.cosmetic(), lined_up, &mut report.commands));
                // It despawns what has been given a dead owner.
                panic.catch(|| _ = world.cosmetic());
            } else {
                panic.catch(|| play(world, lined_up, &mut report.commands));
            }
            *spare_report = take_spare(&mut report.commands);
            swap_commands(plan, nodes, lined_up);
            report.sync_time = is_timed.then(|| executed.elapsed());
        }
        panic.resume();
        probe.iter().for_each(|probe| probe.0(TickPart::SyncPoint, world));

        report.systems.clear();
        for step in plan.steps.iter().filter(|step| *is_timed && !step.is_condition) {
            let node = nodes[step.node].get_mut();
            report.systems.push(SystemTime { name: node.system.name, time: node.time });
        }
    }

    #[track_caller]
    fn prepare_anew(&mut self, world: &mut World) {
        let mut internals = WorldInternals(world);
        if self.world.is_none() {
            self.world = Some(internals.id().clone());
            Registry::of(internals.schedules()).add_schedule(self.nodes.downgrade());
        }
        assert!(
            self.world.as_ref() == Some(internals.id()),
            "this schedule was first used on another world; make one for each world"
        );
        self.prepared = None;
        let cells = &mut self.nodes.lock().cells;
        let mut nodes: Vec<_> = cells.iter_mut().map(NodeCell::get_mut).collect();
        if self.plan.is_none() {
            nodes.iter_mut().for_each(|node| node.registration = None);
            let systems: Vec<_> = nodes.iter().map(|node| &node.system).collect();
            let plan = Plan::new(&self.members, &systems);
            let queries = systems.iter().flat_map(|system| &system.access().queries);
            queries.for_each(|query| internals.register_components(query));
            let (stateful, owners) = self.owners_among(&systems);
            let table = internals.keys().clone();
            let registrations =
                or_panic(Registry::of(internals.schedules()).register(owners, &table));
            for (node, registration) in stateful.into_iter().zip(registrations) {
                nodes[node].registration = Some(registration);
            }
            self.costs = Costs::new(plan.steps.len());
            self.plan = Some(plan);
        }

        let owners: Vec<_> =
            nodes.iter().flat_map(|it| &it.registration).map(|it| &it.owner).collect();
        let had_state = or_panic(claim::claim(internals.store(), &owners));
        let mut setup = ScheduleSetup {
            name: self.name,
            is_read_only: self.is_read_only,
            had_state,
            ..ScheduleSetup::default()
        };
        for node in nodes {
            let key =
                node.registration.as_ref().map(|it| it.owner.key_in(WorldInternals(world).keys()));
            node.prepare(world, key.as_ref(), &mut setup);
        }
        (self.uses_cosmetics, self.can_fail) = (setup.uses_cosmetics, setup.can_fail);
        self.late.append(&mut setup.late);
        self.prepared = Some(WorldInternals(world).state_epoch());
    }

    /// The nodes that keep state in the world, and each as an owner. `systems` is by node.
    fn owners_among(&self, systems: &[&System]) -> (Vec<usize>, Vec<Arc<Owner>>) {
        let owners = (!self.is_read_only).then(|| keys::owners(self.name, &self.members, systems));
        owners.into_iter().flatten().map(|(node, owner)| (node, Arc::new(owner))).unzip()
    }

    fn owners(&self) -> Vec<Arc<Owner>> {
        let cells = &mut self.nodes.lock().cells;
        let systems: Vec<_> = cells.iter_mut().map(|node| &node.get_mut().system).collect();
        self.owners_among(&systems).1
    }
}

#[cfg(feature = "serde")]
impl Systems for Schedule {
    fn list_in(&self, schema: &mut Option<Box<dyn Schedules>>) {
        Registry::of(schema).list(self.owners());
    }

    fn add_types(&self, schema: Schema) -> Schema {
        let cells = &mut self.nodes.lock().cells;
        cells.iter_mut().fold(schema, |schema, it| {
            it.get_mut().system.access().add_types(schema, self.is_read_only)
        })
    }
}

#[track_caller]
fn or_panic<T>(outcome: Result<T, StateError>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// Trades the buffers of the systems that take `Commands` for those in `lined_up`, by position.
fn swap_commands(plan: &Plan, nodes: &mut [NodeCell], lined_up: &mut Vec<CommandBuffer>) {
    lined_up.resize_with(plan.recording.len(), CommandBuffer::new);
    for (&node, place) in plan.recording.iter().zip(lined_up) {
        std::mem::swap(&mut nodes[node].get_mut().commands, place);
    }
}

impl std::fmt::Debug for Schedule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let systems = self.members.all.iter().filter(|member| member.node().is_some());
        f.debug_list().entries(systems.map(|member| member.name)).finish()
    }
}
