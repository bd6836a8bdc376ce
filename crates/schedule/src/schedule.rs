//! The schedule and its tick.

use std::any::Any;
use std::time::Instant;

use throng_command_buffer::__private::play;
use throng_command_buffer::CommandBuffer;
use throng_storage::__private::{
    DelayedPanic, WORTH_SHARING, WorldId, timeline, without_paths, world_id,
};
use throng_storage::World;

use crate::config::Constraints;
use crate::executor::{self, NodeCell};
use crate::order::Member;
use crate::plan::Plan;
use crate::system::System;
use crate::{IntoSystem, Set, SystemTime, TickReport};

/// Systems in an order, and the one sync point that ends each tick.
///
/// The outcome is that of running the systems one by one, in the order in which they were added
/// unless constraints say otherwise, and then their commands in that order. Systems that do not
/// conflict may overlap on the current rayon pool: the global one, or the one whose `install` the
/// caller is in. A schedule belongs to the first world that it is used on; a world can have several.
/// Dropping one takes its systems' [`Local`](crate::Local)s and places in event queues out of the world.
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
    members: Vec<Member>,
    nodes: Vec<NodeCell>,
    /// `None` until it is needed, and after each addition.
    plan: Option<Plan>,
    world: Option<WorldId>,
    /// The world's timeline when all systems were last prepared.
    prepared: Option<u64>,
    name: Option<&'static str>,
    is_read_only: bool,
    is_timed: bool,
    /// Whether the systems of the last tick took too little time to be worth sharing.
    was_brief: bool,
    /// Where the systems' commands line up for the sync point, by position.
    lined_up: Vec<CommandBuffer>,
    report: TickReport,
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
    /// send events nor record commands. [`add`](Self::add) panics at one that does. It gets
    /// the events sent from its first run on, or from [`prepare`](Self::prepare).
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

    /// Keeps the state of its systems under `name.system` instead of `system`. A world can only be
    /// forked or saved if that is unique, so name schedules that have a system in common.
    #[must_use]
    pub fn named(mut self, name: &'static str) -> Self {
        self.name = Some(name);
        self
    }

    /// Makes each [`TickReport`] give the time of every system and of the sync point. Reading the
    /// clock costs some tens of nanoseconds for each system.
    #[must_use]
    pub fn timed(mut self) -> Self {
        self.is_timed = true;
        self
    }

    /// Adds a system. Panics if its parameters conflict with each other.
    #[must_use]
    #[track_caller]
    #[expect(clippy::should_implement_trait, reason = "it adds a system, not a number")]
    pub fn add<Marker>(mut self, system: impl IntoSystem<Marker>) -> Self {
        let config = system.into_config();
        let System { name, function_type, .. } = config.system;
        if let Some(written) = config.system.access().state_written().filter(|_| self.is_read_only)
        {
            panic!(
                "system `{name}` changes the world through `{written}`, but its schedule is \
                 read-only; move it to another schedule, or write only transient data"
            );
        }
        for &set in &config.sets {
            if !self.members.iter().any(|member| member.node.is_none() && member.name == set) {
                self = self.add_set(Set::new(set));
            }
        }
        let node = self.add_node(config.system, stable_name(name));
        let member = self.add_member(name, config.constraints);
        (member.node, member.function_type, member.sets) =
            (Some(node), Some(function_type), config.sets);
        self
    }

    /// Adds constraints for the members of a set, before or after they are added.
    #[must_use]
    pub fn add_set(mut self, set: Set) -> Self {
        self.add_member(set.name, set.constraints);
        self
    }

    /// Orders the systems and registers their event readers, as the first tick would. Call it
    /// earlier if the schedule must not miss the events of another that ticks first.
    ///
    /// Panics on an ordering cycle, on a constraint that points at nothing, and on a second world.
    #[track_caller]
    pub fn prepare(&mut self, world: &mut World) {
        assert!(
            self.world.get_or_insert_with(|| world_id(world).clone()) == world_id(world),
            "this schedule was first used on another world; make one for each world"
        );
        if self.plan.is_some() && self.prepared == Some(timeline(world)) {
            return;
        }
        self.prepared = None;
        if self.plan.is_none() {
            let accesses: Vec<_> =
                self.nodes.iter_mut().map(|node| node.get_mut().system.access()).collect();
            self.plan = Some(Plan::new(&self.members, &accesses));
        }
        for node in &mut self.nodes {
            node.get_mut().prepare(world, self.name, self.is_read_only);
        }
        self.prepared = Some(timeline(world));
    }

    /// Runs the systems, and then their commands.
    ///
    /// If a system panics, those that may overlap with it finish, the tick's commands and that
    /// system's events are dropped, and the panic continues. The world and the schedule can be used
    /// again. What was written stays written, and events that were read stay read.
    #[track_caller]
    pub fn tick(&mut self, world: &mut World) -> &TickReport {
        self.run(world, None)
    }

    /// [`tick`](Self::tick), lending `host` to the systems that take a [`NonSend`](crate::NonSend).
    #[track_caller]
    pub fn tick_with<T: 'static>(&mut self, world: &mut World, host: &mut T) -> &TickReport {
        self.run(world, Some(host))
    }

    #[track_caller]
    fn run(&mut self, world: &mut World, host: Option<&mut dyn Any>) -> &TickReport {
        self.prepare(world);
        let Self { plan, nodes, lined_up, report, is_read_only, is_timed, was_brief, .. } = self;
        let plan = plan.as_ref().expect("it was just prepared");
        report.overflows.clear();
        if !*is_read_only {
            report.overflows.extend(world.begin_tick());
        }
        report.tick = world.current_tick();

        let mut panic = DelayedPanic::default();
        let execute = if *was_brief && !*is_timed { executor::run_inline } else { executor::run };
        let started = Instant::now();
        let has_panicked = panic.catch(|| execute(plan, nodes, world, host)).is_none();
        let executed = Instant::now();
        *was_brief = executed - started < WORTH_SHARING;
        if has_panicked {
            for node in nodes.iter_mut().map(NodeCell::get_mut) {
                panic.catch(|| node.commands.clear());
                panic.catch(|| node.system.discard());
            }
        } else if !*is_read_only {
            #[cfg(feature = "profiling")]
            profiling::scope!("sync point");
            swap_commands(plan, nodes, lined_up);
            panic.catch(|| play(world, lined_up, &mut report.commands));
            swap_commands(plan, nodes, lined_up);
            report.sync_time = is_timed.then(|| executed.elapsed());
        }
        panic.resume();

        report.systems.clear();
        for step in plan.steps.iter().filter(|step| *is_timed && !step.is_condition) {
            let node = nodes[step.node].get_mut();
            report.systems.push(SystemTime { name: node.system.name, time: node.time });
        }
        report
    }

    /// A name that the schedule has already gets `#2`, `#3` and so on.
    fn add_node(&mut self, system: System, name: String) -> usize {
        let (mut free, mut nth) = (name.clone(), 1);
        while self.nodes.iter_mut().any(|node| node.get_mut().stable_name == free) {
            nth += 1;
            free = format!("{name}#{nth}");
        }
        self.nodes.push(NodeCell::new(system, free));
        self.nodes.len() - 1
    }

    /// Adds a set; `add` goes on to make it a system.
    fn add_member(&mut self, name: &'static str, constraints: Constraints) -> &mut Member {
        self.plan = None;
        let Constraints { order, conditions } = constraints;
        let conditions = conditions
            .into_iter()
            .map(|condition| self.add_node(condition, stable_name(name) + " condition"))
            .collect();
        self.members.push_mut(Member {
            name,
            function_type: None,
            sets: Vec::new(),
            order,
            node: None,
            conditions,
        })
    }
}

/// A function's name without paths; a closure goes by the function that it was written in.
fn stable_name(name: &str) -> String {
    without_paths(&name.replace("::{{closure}}", " closure"))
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
        let systems = self.members.iter().filter(|member| member.node.is_some());
        f.debug_list().entries(systems.map(|member| member.name)).finish()
    }
}
