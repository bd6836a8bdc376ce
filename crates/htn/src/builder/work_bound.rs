//! An upper bound on the work of one search.
//!
//! Pauses are read as doing nothing. Whatever a plan, a replan or a resumption tries is then a
//! part of one search tree, whose size is counted here.

use crate::network::{Instruction, Line, LinkedCompound, Network, ROOT};

/// The bound for a whole network, which is `u32::MAX` if its root reaches a recursive task.
pub(super) fn of<State, Action, Argument: Copy>(network: &Network<State, Action, Argument>) -> u32 {
    let mut costs = Costs { network, known: vec![None; network.compounds.len()] };
    // A task is costed once its callees are, so those that reach a cycle never are.
    let mut progressed = true;
    while progressed {
        progressed = false;
        for (task, compound) in network.compounds.iter().enumerate() {
            if costs.known[task].is_none() {
                costs.known[task] = costs.of_compound(compound);
                progressed |= costs.known[task].is_some();
            }
        }
    }
    costs.of_body(ROOT).map_or(u32::MAX, |cost| cost.first)
}

#[derive(Clone, Copy)]
struct Cost {
    /// The work to find one decomposition, or to learn that there is none.
    first: u32,
    /// The work to find them all, as happens when what follows keeps failing.
    all: u32,
    decompositions: u32,
    can_fail: bool,
}

impl Cost {
    const NOTHING: Self = Self { first: 0, all: 0, decompositions: 1, can_fail: false };

    /// Testing the conditions of one method or primitive task.
    fn attempt(can_fail: bool) -> Self {
        Self { first: 1, all: 1, decompositions: 1, can_fail }
    }

    fn then(self, rest: Self) -> Self {
        let retrying = |work| self.all.saturating_add(self.decompositions.saturating_mul(work));
        let once = self.first.saturating_add(rest.first);
        Self {
            first: if rest.can_fail { retrying(rest.first) } else { once },
            all: retrying(rest.all),
            decompositions: self.decompositions.saturating_mul(rest.decompositions),
            can_fail: self.can_fail || rest.can_fail,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            first: self.first.saturating_add(other.first),
            all: self.all.saturating_add(other.all),
            decompositions: self.decompositions.saturating_add(other.decompositions),
            can_fail: self.can_fail && other.can_fail,
        }
    }
}

struct Costs<'a, State, Action, Argument> {
    network: &'a Network<State, Action, Argument>,
    known: Vec<Option<Cost>>,
}

impl<State, Action, Argument: Copy> Costs<'_, State, Action, Argument> {
    fn of_compound(&self, compound: &LinkedCompound<State, Argument>) -> Option<Cost> {
        let no_method = Cost { decompositions: 0, can_fail: true, ..Cost::NOTHING };
        compound.candidates().try_fold(no_method, |cost, method| {
            let attempt = Cost::attempt(!method.conditions.is_empty());
            Some(cost.or(attempt.then(self.of_body(method.start)?)))
        })
    }

    fn of_body(&self, start: u16) -> Option<Cost> {
        let mut lines = self.network.body(start).iter();
        lines.try_rfold(Cost::NOTHING, |rest, line| Some(self.of_line(line)?.then(rest)))
    }

    fn of_line(&self, line: &Line<State, Argument>) -> Option<Cost> {
        match line.instruction {
            Instruction::Primitive(id) => {
                let task = self.network.primitive(id);
                let unguarded = task.conditions.is_empty() && task.executing_conditions.is_empty();
                Some(Cost::attempt(!unguarded))
            }
            Instruction::Compound(task) => self.known[usize::from(task)],
            Instruction::Pause | Instruction::End => Some(Cost::NOTHING),
        }
    }
}
