//! Dividing the ordered systems into stages whose members may overlap.
//!
//! Invariant: no two steps of a stage conflict, and of two steps that conflict, the one with the
//! lower position is in the earlier stage. So running the stages gives the outcome of running the
//! steps one by one, by position.

use crate::access::Access;
use crate::order::{Graph, Member, end, sets_of, start};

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
    stage: usize,
}

/// Positions of steps.
#[derive(Default)]
pub(crate) struct Stage {
    pub(crate) on_pool: Vec<usize>,
    /// Thread-bound systems conflict with each other, so there is at most one.
    pub(crate) on_caller: Option<usize>,
}

impl Plan {
    /// `accesses` is by node.
    #[track_caller]
    pub(crate) fn new(members: &[Member], accesses: &[&Access]) -> Self {
        let graph = Graph::new(members);
        let mut plan = Self::default();
        // For each vertex, the first stage that is open to what follows it.
        let mut earliest = vec![0; graph.predecessors.len()];
        for vertex in graph.sorted() {
            let after_predecessors =
                graph.predecessors[vertex].iter().map(|&it| earliest[it]).max();
            earliest[vertex] = earliest[vertex].max(after_predecessors.unwrap_or(0));
            let (index, member) = (vertex / 2, &members[vertex / 2]);
            if let Some(node) = member.node.filter(|_| vertex == start(index)) {
                let of_sets = sets_of(members, member).flat_map(|set| &members[set].conditions);
                let conditions: Vec<_> = of_sets.chain(&member.conditions).copied().collect();
                let mut stage = earliest[vertex];
                for &condition in &conditions {
                    let placed = plan
                        .steps
                        .iter()
                        .find(|step| step.node == condition)
                        .map(|step| step.stage);
                    let step = Step {
                        node: condition,
                        is_condition: true,
                        conditions: Vec::new(),
                        stage: earliest[vertex],
                    };
                    stage = stage.max(placed.unwrap_or_else(|| plan.place(step, accesses)) + 1);
                }
                earliest[end(index)] =
                    plan.place(Step { node, is_condition: false, conditions, stage }, accesses) + 1;
            }
        }
        plan
    }

    /// Adds the step to the first stage, from its own on, that follows all that it conflicts with.
    fn place(&mut self, mut step: Step, accesses: &[&Access]) -> usize {
        let access = accesses[step.node];
        let conflicting =
            self.steps.iter().filter(|earlier| accesses[earlier.node].conflicts_with(access));
        let stage = conflicting.map(|earlier| earlier.stage + 1).fold(step.stage, usize::max);
        if self.stages.len() <= stage {
            self.stages.resize_with(stage + 1, Stage::default);
        }
        if access.is_thread_bound {
            self.stages[stage].on_caller = Some(self.steps.len());
        } else {
            self.stages[stage].on_pool.push(self.steps.len());
        }
        if access.commands > 0 {
            self.recording.push(step.node);
        }
        step.stage = stage;
        self.steps.push(step);
        stage
    }
}
