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

/// Reads each method as far as its subtasks are known to finish, so no line is read twice.
fn find_exits<State, Action, Argument>(network: &Network<State, Action, Argument>) -> Vec<Exits> {
    let count = network.compounds.len();
    let mut exits = vec![Exits::default(); count];
    // For each task: the lines that wait for it to finish, and the tasks that get as far as calling it.
    let (mut waiting, mut callers) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    let methods = network.compounds.iter().flat_map(|task| task.candidates());
    let (mut reached, mut pausing): (Vec<_>, _) =
        (methods.map(|it| it.start).collect(), Vec::new());
    while let Some(index) = reached.pop() {
        let line = network.line(index);
        let task = usize::from(line.compound);
        match line.instruction {
            Instruction::Primitive(_) => reached.push(index + 1),
            Instruction::Compound(callee) => {
                let callee = usize::from(callee);
                callers[callee].push(task);
                let list = if exits[callee].finishes { &mut reached } else { &mut waiting[callee] };
                list.push(index + 1);
            }
            Instruction::Pause => pausing.push(task),
            Instruction::End => {
                exits[task].finishes = true;
                reached.append(&mut waiting[task]);
            }
        }
    }
    while let Some(task) = pausing.pop() {
        exits[task].pauses = true;
        pausing.append(&mut callers[task]);
    }
    exits
}
