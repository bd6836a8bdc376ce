//! The reference's plans, which spell out all that a real plan packs or leaves to be retraced.

use throng_htn::{Plan, PlanError};

use crate::network::{Network, ROOT, Subtask, Task};

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub origin: Vec<Open>,
    /// Each compound task, with the method chosen for it.
    pub choices: Vec<(usize, usize)>,
    /// Each primitive task, with its argument.
    pub steps: Vec<(usize, usize)>,
    /// The methods that are open at each step, and then at the end.
    pub stacks: Vec<Vec<Open>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Open {
    pub task: usize,
    pub method: usize,
    pub next: usize,
    pub argument: usize,
    pub in_origin: bool,
    /// Whether the argument came down unchanged from the origin.
    pub inherited: bool,
}

impl Trace {
    pub fn starting_from(origin: &[Open]) -> Self {
        let origin = origin.iter().map(|&open| Open { in_origin: true, inherited: true, ..open });
        Self { origin: origin.collect(), ..Self::default() }
    }

    pub fn continuation(&self) -> &[Open] {
        self.stacks.last().unwrap()
    }

    pub fn bits(&self, network: &Network) -> u32 {
        let methods = self.choices.iter().map(|&(task, _)| network.compounds[task].1.len());
        methods.map(|count| [0, 0, 1, 2, 2][count]).sum()
    }

    pub fn check_size(self, network: &Network) -> Result<Self, PlanError> {
        let innermost = self.continuation().last().or(self.origin.last());
        let task = innermost.map_or(ROOT, |open| Task::Compound(open.task)).name().into();
        match (self.steps.len(), self.origin.len() + self.continuation().len(), self.bits(network))
        {
            (length, 0, _) if length > Plan::CAPACITY => {
                Err(PlanError::PlanTooLong { task, length })
            }
            (length, levels, _) if length + levels > Plan::CAPACITY => {
                Err(PlanError::PauseTooDeep { task, length, levels })
            }
            (_, _, bits) if bits > Plan::RECORD_BITS => {
                Err(PlanError::RecordTooLong { task, bits })
            }
            _ => Ok(self),
        }
    }
}

impl Open {
    pub fn next_subtask(&self, network: &Network) -> Option<Subtask> {
        network.compounds[self.task].1[self.method].subtasks.get(self.next).copied()
    }
}

/// Cuts out each round of a loop that has ended by calling its own task.
pub fn without_old_rounds(network: &Network, stack: &[Open]) -> Vec<Open> {
    let mut stack = stack.to_vec();
    for inner in 0..stack.len() {
        for outer in 0..inner {
            let ended = stack[outer..inner].iter().all(|open| open.next_subtask(network).is_none());
            if ended && stack[outer].task == stack[inner].task {
                stack[inner].in_origin = stack[outer].in_origin;
                stack.drain(outer..inner);
                return without_old_rounds(network, &stack);
            }
        }
    }
    stack
}
