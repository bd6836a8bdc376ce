//! An upper bound on the work of one search.
//!
//! Pauses are read as doing nothing. Whatever a plan, a replan or a resumption tries is then a
//! part of one search tree, whose size is counted here.

use crate::network::{Instruction, Network, ROOT};

/// The bound for a whole network, which is `u32::MAX` if its root reaches a recursive task.
pub(super) fn of<State, Action, Argument: Copy>(network: &Network<State, Action, Argument>) -> u32 {
    let count = network.compounds.len();
    let (mut callers, mut unknown_calls) = (vec![Vec::new(); count], vec![0; count]);
    for (task, compound) in network.compounds.iter().enumerate() {
        for line in compound.candidates().flat_map(|method| network.body(method.start)) {
            if let Instruction::Compound(callee) = line.instruction {
                callers[usize::from(callee)].push(task);
                unknown_calls[task] += 1;
            }
        }
    }
    // A task is costed once its callees are, so those that reach a cycle never are.
    let mut ready: Vec<_> = (0..count).filter(|&task| unknown_calls[task] == 0).collect();
    let mut known = vec![None; count];
    while let Some(task) = ready.pop() {
        let mut methods = network.compounds[task].candidates();
        known[task] = methods.try_fold(Cost::NO_METHOD, |cost, method| {
            let attempt = Cost::attempt(!method.conditions.is_empty());
            Some(cost.or(attempt.then(of_body(network, &known, method.start)?)))
        });
        for &caller in &callers[task] {
            unknown_calls[caller] -= 1;
            ready.extend((unknown_calls[caller] == 0).then_some(caller));
        }
    }
    of_body(network, &known, ROOT).map_or(u32::MAX, |cost| cost.first)
}

/// `None` if the cost of a compound task in it is not `known` yet.
fn of_body<State, Action, Argument>(
    network: &Network<State, Action, Argument>,
    known: &[Option<Cost>],
    start: u16,
) -> Option<Cost> {
    network.body(start).iter().try_rfold(Cost::NOTHING, |rest, line| {
        let cost = match line.instruction {
            Instruction::Primitive(id) => {
                let task = network.primitive(id);
                Cost::attempt(!task.conditions.is_empty() || !task.executing_conditions.is_empty())
            }
            Instruction::Compound(task) => known[usize::from(task)]?,
            Instruction::Pause | Instruction::End => Cost::NOTHING,
        };
        Some(cost.then(rest))
    })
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
    const NO_METHOD: Self = Self { decompositions: 0, can_fail: true, ..Self::NOTHING };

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
