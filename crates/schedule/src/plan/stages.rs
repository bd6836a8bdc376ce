//! Dividing the ordered systems into stages whose members may overlap.
//!
//! Invariant: no two steps of a stage conflict, and of two steps that conflict, the one with the
//! lower position is in the earlier stage. So running the stages gives the outcome of running the
//! steps one by one, by position.

use std::any::TypeId;
use std::collections::HashMap;

use super::graph::{Graph, end, start};
use super::member::Members;
use super::order::sorted;
use crate::system::function::System;

#[derive(Default)]
pub(crate) struct Plan {
    /// By position.
    pub(crate) steps: Vec<Step>,
    pub(crate) stages: Vec<Stage>,
    /// The nodes that take `Commands`, by position.
    pub(crate) recording: Vec<usize>,
}

/// A system or a run condition.
pub(crate) struct Step {
    pub(crate) node: usize,
    pub(crate) is_condition: bool,
    /// The nodes of the conditions that must hold.
    pub(crate) conditions: Vec<usize>,
}

/// Positions of steps.
#[derive(Default)]
pub(crate) struct Stage {
    pub(crate) on_pool: Vec<usize>,
    /// Thread-bound systems conflict with each other, so there is at most one.
    pub(crate) on_caller: Option<usize>,
}

/// A plan in the making.
struct Planner<'a> {
    plan: Plan,
    /// By node.
    systems: &'a [&'a System],
    /// The stage of each node that has been placed.
    stages: Vec<Option<usize>>,
    /// One system of each access, with the last stage that has such a one. Many copies of a function
    /// thus cost no more than one.
    latest: HashMap<(TypeId, bool), (&'a System, usize)>,
    members: &'a Members,
    /// By member, once its conditions are placed.
    guards: Vec<Option<Guards>>,
}

/// The nodes of the conditions of a member, and of all the sets that it is in.
#[derive(Clone, Default)]
struct Guards {
    all: Vec<usize>,
    /// Of a state's transition. No other condition is evaluated outside that.
    transition: Option<usize>,
}

impl Plan {
    /// `systems` is by node.
    #[track_caller]
    pub(crate) fn new(members: &Members, systems: &[&System]) -> Self {
        let graph = Graph::new(members);
        let stages = vec![None; systems.len()];
        let (latest, guards) = (HashMap::new(), vec![None; members.all.len()]);
        let mut planner =
            Planner { plan: Self::default(), systems, stages, latest, members, guards };
        // For each vertex, the first stage that is open to what follows it.
        let mut earliest = vec![0; graph.predecessors.len()];
        for vertex in sorted(&graph) {
            let after_predecessors =
                graph.predecessors[vertex].iter().map(|it| earliest[it.0]).max();
            earliest[vertex] = earliest[vertex].max(after_predecessors.unwrap_or(0));
            let (index, member) = (vertex / 2, &members.all[vertex / 2]);
            if let Some(node) = member.node().filter(|_| vertex == start(index)) {
                let conditions = planner.place_conditions(index, earliest[vertex]).all;
                let step = Step { node, is_condition: false, conditions };
                earliest[end(index)] = planner.place(step, earliest[vertex]) + 1;
            }
        }
        planner.plan
    }
}

impl Planner<'_> {
    /// Places those conditions of a member and of its sets that have no stage yet, outermost first.
    ///
    /// A condition uses up the events and changes that it sees. So one that looks at any comes last,
    /// and is held back by the others as a system is: they wait until it can have an effect.
    fn place_conditions(&mut self, index: usize, earliest: usize) -> Guards {
        if let Some(guards) = &self.guards[index] {
            return guards.clone();
        }
        let (systems, members) = (self.systems, self.members);
        let (member, mut guards) = (&members.all[index], Guards::default());
        for &set in &member.sets {
            let mut outer = self.place_conditions(set, earliest);
            outer.all.retain(|it| !guards.all.contains(it));
            guards.all.append(&mut outer.all);
            guards.transition = guards.transition.or(outer.transition);
        }
        for reads_updates in [false, true] {
            let own = member.conditions.iter().copied();
            for node in own.filter(|&it| systems[it].access().reads_updates() == reads_updates) {
                let conditions = if reads_updates {
                    guards.all.clone()
                } else {
                    Vec::from_iter(guards.transition)
                };
                self.place(Step { node, is_condition: true, conditions }, earliest);
                guards.all.push(node);
            }
        }
        // The outermost member of a transition has just the condition that selects it.
        if member.scope.transition.is_some() {
            guards.transition = guards.transition.or(member.conditions.first().copied());
        }
        self.guards[index].insert(guards).clone()
    }

    /// Adds the step to the first stage, from `earliest` on, that follows its conditions and all
    /// that it conflicts with.
    fn place(&mut self, step: Step, earliest: usize) -> usize {
        let (plan, system) = (&mut self.plan, self.systems[step.node]);
        let access = system.access();
        let conflicting =
            self.latest.values().filter(|it| it.0.access().conflict_with(access).is_some());
        let conditions = step.conditions.iter().filter_map(|&it| self.stages[it]);
        let stage = conflicting
            .map(|it| it.1)
            .chain(conditions)
            .map(|it| it + 1)
            .fold(earliest, usize::max);
        let kind = (system.function_type, access.is_thread_bound);
        let latest = self.latest.entry(kind).or_insert((system, stage));
        latest.1 = latest.1.max(stage);
        self.stages[step.node] = Some(stage);

        if plan.stages.len() <= stage {
            plan.stages.resize_with(stage + 1, Stage::default);
        }
        if access.is_thread_bound {
            plan.stages[stage].on_caller = Some(plan.steps.len());
        } else {
            plan.stages[stage].on_pool.push(plan.steps.len());
        }
        if access.commands > 0 {
            plan.recording.push(step.node);
        }
        plan.steps.push(step);
        stage
    }
}
