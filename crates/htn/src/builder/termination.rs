//! Refuses a compound task that would recurse for ever whatever the state.

use super::error::BuildError;
use crate::network::{Instruction, Network};

/// The ways in which planning a task can stop, if every condition goes its way.
#[derive(Clone, Copy, Default, PartialEq)]
struct Exits {
    finishes: bool,
    pauses: bool,
}

pub(super) fn check<State, Action, Argument>(
    network: &Network<State, Action, Argument>,
) -> Result<(), BuildError> {
    let exits = find_exits(network);
    let is_endless = |task: usize| exits[task] == Exits::default();
    let Some(mut task) = (0..exits.len()).find(|&task| is_endless(task)) else {
        return Ok(());
    };
    // An endless task calls another. Follow them round, to name a cause and not a mere caller.
    let mut visited = vec![false; exits.len()];
    while !std::mem::replace(&mut visited[task], true) {
        let methods = network.compounds[task].candidates();
        let mut lines = methods.flat_map(|method| network.body(method.start));
        let callee = lines.find_map(|line| match line.instruction {
            Instruction::Compound(callee) if is_endless(callee.into()) => Some(callee.into()),
            _ => None,
        });
        task = callee.unwrap_or(task);
    }
    Err(BuildError::EndlessTask { task: network.compounds[task].name.to_string() })
}

/// Starts with no exits, and adds those that follow from the ones known until none is new.
fn find_exits<State, Action, Argument>(network: &Network<State, Action, Argument>) -> Vec<Exits> {
    let mut exits = vec![Exits::default(); network.compounds.len()];
    loop {
        let before = exits.clone();
        for (task, compound) in network.compounds.iter().enumerate() {
            for method in compound.candidates() {
                let finishes = network.body(method.start).iter().all(|line| {
                    let subtask = match line.instruction {
                        Instruction::Compound(callee) => exits[usize::from(callee)],
                        Instruction::Pause => Exits { finishes: false, pauses: true },
                        _ => Exits { finishes: true, pauses: false },
                    };
                    exits[task].pauses |= subtask.pauses;
                    subtask.finishes
                });
                exits[task].finishes |= finishes;
            }
        }
        if exits == before {
            return exits;
        }
    }
}
