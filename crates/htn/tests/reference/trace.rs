//! The reference's plans, which spell out all that a real plan packs or leaves to be retraced.

use crate::network::{Network, Subtask};

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub origin: Vec<Open>,
    /// Each compound task, with the method chosen for it.
    pub choices: Vec<(usize, usize)>,
    /// Each primitive task, with its argument.
    pub steps: Vec<(usize, usize)>,
    /// The methods that are open at each step, and then at the end.
    pub stacks: Vec<Vec<Open>>,
    /// The number of choices before each step.
    pub choices_before: Vec<usize>,
    /// The methods that are open just after each choice.
    pub stacks_at_choices: Vec<Vec<Open>>,
    /// The state that the search began in.
    pub state: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Open {
    pub task: usize,
    pub method: usize,
    pub next: usize,
    pub argument: usize,
    /// How many steps are done once it, or the first round of its loop, is under way.
    pub under_way_at: usize,
    /// The number of steps before it.
    pub first_step: usize,
}

impl Trace {
    pub fn starting_from(origin: &[Open], state: usize) -> Self {
        let origin = origin.iter().map(|&open| Open { under_way_at: 0, first_step: 0, ..open });
        Self { origin: origin.collect(), state, ..Self::default() }
    }

    pub fn continuation(&self) -> &[Open] {
        self.stacks.last().unwrap()
    }

    pub fn bits(&self, network: &Network) -> u32 {
        let methods = self.choices.iter().map(|&(task, _)| network.compounds[task].1.len());
        methods.map(|count| [0, 0, 1, 2, 2][count]).sum()
    }

    /// At most an entry for each step and method, and two waivers for each condition.
    pub fn most_entries(&self, network: &Network) -> usize {
        let origin = self.origin.iter().map(|open| (open.task, open.method));
        let methods = origin.chain(self.choices.iter().copied());
        let conditions =
            |(task, method): (usize, usize)| &network.compounds[task].1[method].conditions;
        self.steps.len() + methods.map(|it| 1 + 2 * conditions(it).len()).sum::<usize>()
    }

    /// The first part, which ends after so many steps and choices.
    pub fn cut(mut self, network: &Network, steps: usize, choices: usize) -> Self {
        let last = match steps.checked_sub(1) {
            Some(step) => &self.stacks[step],
            None => &self.stacks_at_choices[choices - 1],
        };
        let last = unfinished(network, last).to_vec();
        self.steps.truncate(steps);
        self.choices.truncate(choices);
        self.stacks.truncate(steps);
        self.stacks.push(last);
        self
    }
}

/// Without the innermost methods that have nothing left to do.
pub fn unfinished<'a>(network: &Network, mut stack: &'a [Open]) -> &'a [Open] {
    while let [outer @ .., inner] = stack
        && inner.next_subtask(network).is_none()
    {
        stack = outer;
    }
    stack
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
                stack[inner].under_way_at = stack[outer].under_way_at;
                stack.drain(outer..inner);
                return without_old_rounds(network, &stack);
            }
        }
    }
    stack
}
