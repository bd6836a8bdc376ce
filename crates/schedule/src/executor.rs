//! Running the stages of a plan on the current rayon pool.
//!
//! Measured time decides only on which thread a system runs, never what it sees. So a stage is
//! always finished, even inline, before its first panic continues.
#![allow(unsafe_code)]

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use throng_command_buffer::__private::set_author;
use throng_storage::__private::{
    DelayedPanic, Stopwatch, SystemWorld, WORTH_SHARING, WorldInternals,
};
use throng_storage::World;

use crate::costs::{Costs, nanos};
use crate::node::{Node, NodeCell};
use crate::plan::stages::{Plan, Stage, Step};
use crate::system::fetch::Context;

impl Node {
    /// Returns false if a parameter had the system skipped.
    ///
    /// # Safety
    /// During the call, nobody uses `world` in a way that conflicts with the system's access.
    #[inline]
    unsafe fn run(&mut self, world: &World, now: u64, host: Option<&mut dyn Any>) -> bool {
        let system = self.system.name;
        #[cfg(feature = "profiling")]
        profiling::scope!("system", system);
        let last_run = self.last_run.load(Relaxed);
        // A system of another live schedule may have the same key, and so the same last run.
        let is_shared =
            self.registration.as_ref().is_some_and(|it| Arc::strong_count(&it.live) > 1);
        set_author(&mut self.commands, system, last_run, is_shared);
        // SAFETY: The parameters take only what they declare, `System::new` has checked that against
        // itself, and our caller rules out the rest. In its schedule a `Local`'s key is one
        // parameter's alone, no other schedule runs meanwhile, and no system can copy the world.
        let world = unsafe { SystemWorld::new(world, last_run, now) };
        let commands = Some(&mut self.commands);
        let verdict = self.system.body.run(Context { system, world, commands, host });
        self.verdict = verdict == Some(true);
        if verdict.is_some() {
            self.last_run.store(now, Relaxed);
        }
        verdict.is_some()
    }
}

/// Runs every step once on this thread, with no lock and no clock: for a tick that is too short
/// for its systems to be worth sharing, or that has a probe. `after` sees the world after each step.
pub(crate) fn run_inline(
    plan: &Plan,
    nodes: &mut [NodeCell],
    world: &mut World,
    mut host: Option<&mut dyn Any>,
    after: impl Fn(&Step, &Node, &World),
) {
    let first_version = WorldInternals(world).reserve_versions(plan.steps.len());
    for stage in &plan.stages {
        let mut panic = DelayedPanic::default();
        for &position in stage.on_pool.iter().chain(&stage.on_caller) {
            let step = &plan.steps[position];
            if step.conditions.iter().all(|&condition| nodes[condition].get_mut().verdict) {
                let (node, now) = (nodes[step.node].get_mut(), first_version + position as u64);
                // SAFETY: The world is borrowed mutably, and nothing else runs meanwhile.
                panic.catch(|| unsafe { node.run(world, now, host.as_deref_mut()) });
                after(step, node, world);
            }
        }
        panic.resume();
    }
}

/// Runs every step once. `plan` was made from the accesses of `nodes`.
pub(crate) fn run(
    (plan, costs): (&Plan, &Costs),
    nodes: &mut [NodeCell],
    world: &mut World,
    mut host: Option<&mut dyn Any>,
    is_measured: bool,
) {
    if is_measured {
        nodes.iter_mut().for_each(|node| node.get_mut().time = None);
    }
    let first_version = WorldInternals(world).reserve_versions(plan.steps.len());
    let tick = Tick { plan, costs, nodes, world, first_version, is_measured };
    let is_thread_bound = plan.stages.iter().any(|stage| stage.on_caller.is_some());
    if is_worth_sharing((0..plan.steps.len()).map(|it| costs.of(it)).sum()) && !is_thread_bound {
        // Entering the pool once spares every pass in the tick the trip there and back.
        rayon::scope(|_| plan.stages.iter().for_each(|stage| tick.run_steps(&stage.on_pool)));
    } else {
        plan.stages.iter().for_each(|stage| tick.run_stage(stage, host.as_deref_mut()));
    }
}

fn is_worth_sharing(cost: u64) -> bool {
    cost >= nanos(WORTH_SHARING).into()
}

struct Tick<'a> {
    plan: &'a Plan,
    costs: &'a Costs,
    nodes: &'a [NodeCell],
    /// Borrowed mutably by `run`, so only the steps use it.
    world: &'a World,
    first_version: u64,
    is_measured: bool,
}

impl Tick<'_> {
    fn run_stage(&self, stage: &Stage, host: Option<&mut dyn Any>) {
        let Some(bound) = stage.on_caller else { return self.run_steps(&stage.on_pool) };
        let (mut of_pool, mut of_caller) = (DelayedPanic::default(), DelayedPanic::default());
        let mut on_pool = || _ = of_pool.catch(|| self.run_steps(&stage.on_pool));
        let on_caller = || _ = of_caller.catch(|| self.run_step(bound, host));
        if is_worth_sharing(
            self.costs.of(bound).min(stage.on_pool.iter().map(|&it| self.costs.of(it)).sum()),
        ) {
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| on_pool());
                on_caller();
            });
        } else {
            on_pool();
            on_caller();
        }
        of_pool.resume();
        of_caller.resume();
    }

    /// Runs steps of one stage, side by side where both sides have enough to do.
    fn run_steps(&self, positions: &[usize]) {
        let costs = positions.iter().map(|&position| self.costs.of(position));
        let (total, longest) =
            costs.fold((0, 0), |(total, longest), cost| (total + cost, cost.max(longest)));
        if is_worth_sharing(total - longest) {
            let (left, right) = positions.split_at(positions.len() / 2);
            rayon::join(|| self.run_steps(left), || self.run_steps(right));
        } else {
            let mut panic = DelayedPanic::default();
            for &position in positions {
                panic.catch(|| self.run_step(position, None));
            }
            panic.resume();
        }
    }

    fn run_step(&self, position: usize, host: Option<&mut dyn Any>) {
        let step = &self.plan.steps[position];
        if !step.conditions.iter().all(|&condition| self.nodes[condition].lock().verdict) {
            return;
        }
        let node = &mut *self.nodes[step.node].lock();
        let started = self.is_measured.then(Stopwatch::start);
        // SAFETY: Only steps of the same stage run meanwhile, and none conflicts with this one.
        let has_run = unsafe { node.run(self.world, self.first_version + position as u64, host) };
        if let Some(time) = started.map(|it| it.elapsed()) {
            self.costs.note_step(position, time);
            node.time = has_run.then_some(time);
        }
    }
}
