//! What a tool can see of a schedule. None of it changes a result.

use throng_storage::World;

use crate::plan::stages::Plan;
use crate::probe::{Probe, TickPart};
use crate::system::function::System;
use crate::{Schedule, TickReport};

/// One system of [`Schedule::systems`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemOutline {
    /// The function's Rust name, unless it was given another.
    pub name: &'static str,
    /// The systems of one stage may overlap.
    pub stage: usize,
    /// The names of the run conditions that must hold.
    pub conditions: Vec<&'static str>,
    /// The Rust names of the types that it only reads, sorted.
    pub reads: Vec<&'static str>,
    /// The same for those that it writes.
    pub writes: Vec<&'static str>,
    /// Whether it takes [`Commands`](crate::Commands).
    pub has_commands: bool,
}

impl Schedule {
    /// The systems in their order, as a [`TickReport`] lists them. Panics on an ordering cycle.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Resource)]
    /// struct Gold(u32);
    ///
    /// let (earn, count) = (|_: ResMut<Gold>| {}, |_: Res<Gold>| {});
    /// let schedule = Schedule::new().add(count.named("count").after("earn")).add(earn.named("earn"));
    /// let systems = schedule.systems();
    /// assert_eq!((systems[1].name, systems[1].stage), ("count", 1));
    /// assert_eq!(schedule.conflicts_of(1), [(0, systems[0].writes[0])]);
    /// ```
    pub fn systems(&self) -> Vec<SystemOutline> {
        self.with_plan(|plan, systems| {
            let mut stages = vec![0; plan.steps.len()];
            for (number, stage) in plan.stages.iter().enumerate() {
                stage.on_pool.iter().chain(&stage.on_caller).for_each(|&it| stages[it] = number);
            }
            let steps = plan.steps.iter().zip(stages).filter(|it| !it.0.is_condition);
            let outlines = steps.map(|(step, stage)| {
                let (name, access) = (systems[step.node].name, systems[step.node].access());
                let [mut reads, writes] = [false, true].map(|is_written| {
                    let types = access.types().filter(|it| it.1 == is_written);
                    let mut names = Vec::from_iter(types.map(|it| it.0));
                    names.sort_unstable();
                    names.dedup();
                    names
                });
                reads.retain(|name| !writes.contains(name));
                let conditions = step.conditions.iter().map(|&it| systems[it].name).collect();
                let has_commands = access.commands > 0;
                SystemOutline { name, stage, conditions, reads, writes, has_commands }
            });
            outlines.collect()
        })
    }

    /// The systems that the one at `index` of [`systems`](Self::systems) cannot overlap with: each
    /// one's index, and the Rust name of a type that is the reason. Panics if there is no such system.
    pub fn conflicts_of(&self, index: usize) -> Vec<(usize, &'static str)> {
        self.with_plan(|plan, systems| {
            let steps = plan.steps.iter().filter(|step| !step.is_condition);
            let accesses = Vec::from_iter(steps.map(|step| systems[step.node].access()));
            let others = accesses.iter().enumerate().filter(|it| it.0 != index);
            others
                .filter_map(|(other, it)| Some((other, accesses[index].conflict_with(it)?)))
                .collect()
        })
    }

    /// What the latest tick returned.
    pub fn last_report(&self) -> &TickReport {
        &self.report
    }

    /// Has `probe` look at the world after each part of every tick, until
    /// [`remove_probe`](Self::remove_probe). Systems then run one by one, and are not timed.
    ///
    /// ```
    /// # use throng::{TickPart, prelude::*};
    /// #[derive(Resource)]
    /// struct Gold(u32);
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Gold(0));
    /// let mut schedule = Schedule::new().add((|mut gold: ResMut<Gold>| gold.0 = 5).named("earn"));
    /// let (log, seen) = std::sync::mpsc::channel();
    /// schedule.set_probe(move |part, world| log.send((part, world.resource::<Gold>().0)).unwrap());
    /// schedule.tick(&mut world);
    /// assert_eq!(seen.iter().find(|it| it.1 == 5), Some((TickPart::System("earn"), 5)));
    /// ```
    pub fn set_probe(&mut self, probe: impl Fn(TickPart, &World) + Send + Sync + 'static) {
        self.probe = Some(Probe(Box::new(probe)));
    }

    /// Lets systems overlap again.
    pub fn remove_probe(&mut self) {
        self.probe = None;
    }

    /// Preparing the schedule would be an input to the simulation, so a missing plan is made on the side.
    fn with_plan<T>(&self, look: impl FnOnce(&Plan, &[&System]) -> T) -> T {
        let cells = &mut self.nodes.lock().cells;
        let systems = Vec::from_iter(cells.iter_mut().map(|node| &node.get_mut().system));
        match &self.plan {
            Some(plan) => look(plan, &systems),
            None => look(&Plan::new(&self.members, &systems), &systems),
        }
    }
}
