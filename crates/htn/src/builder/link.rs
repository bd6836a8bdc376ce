//! Checks each compound task, and lays its methods out as lines.

use std::collections::HashSet;

use super::error::BuildError;
use super::names::{Meaning, Names};
use crate::network::{AFTER_ROOT, Instruction, Line, LinkedCompound, LinkedMethod, Network};
use crate::tasks::{Compound, Condition, Method, Primitive, Selector, Subtask};

pub(super) fn link<State, Action, Argument: Copy>(
    primitives: Vec<Primitive<State, Action, Argument>>,
    compounds: Vec<Compound<State, Argument>>,
    names: &Names,
    root: &str,
) -> Result<Network<State, Action, Argument>, BuildError> {
    let Some((_, &Meaning::Task(root))) = names.resolve(root) else {
        return Err(BuildError::MissingRoot { task: root.into() });
    };
    let mut linker = Linker { names, lines: Vec::new(), conditions: 0 };
    for instruction in [root, Instruction::End] {
        linker.lines.push(Line { instruction, argument: None, compound: 0, method: 0 });
    }

    let mut linked = Vec::with_capacity(compounds.len());
    for (index, compound) in (0..=u16::MAX).zip(compounds) {
        check_methods(&compound)?;
        let Compound { name, selector, methods } = compound;
        let width = methods.len().next_power_of_two().ilog2();
        // Every method takes a line, so lines run out before the numbers of methods do.
        let methods = (0..=u16::MAX)
            .zip(methods)
            .map(|(number, method)| linker.link_method(&name, (index, number), method))
            .collect::<Result<_, _>>()?;
        linked.push(LinkedCompound { name, selector, methods, width, computes_arguments: false });
    }
    let computes_arguments = mark_computed_arguments(&linker.lines, &mut linked);
    let has_lasting_conditions = (linked.iter().flat_map(|task| &task.methods))
        .any(|method| method.conditions.iter().any(|condition| !condition.is_for_start));
    Ok(Network {
        primitives: primitives.into(),
        compounds: linked.into(),
        lines: linker.lines.into(),
        has_lasting_conditions,
        computes_arguments,
    })
}

/// Marks each task that computes an argument for a compound task, and its callers in turn. Says
/// whether there is any.
fn mark_computed_arguments<State, Argument>(
    lines: &[Line<State, Argument>],
    compounds: &mut [LinkedCompound<State, Argument>],
) -> bool {
    let (mut callers, mut found) = (vec![Vec::new(); compounds.len()], Vec::new());
    for line in &lines[usize::from(AFTER_ROOT)..] {
        if let Instruction::Compound(callee) = line.instruction {
            callers[usize::from(callee)].push(line.compound);
            // A type of no size has one value.
            if line.argument.is_some() && size_of::<Argument>() > 0 {
                found.push(line.compound);
            }
        }
    }
    let any = !found.is_empty();
    while let Some(task) = found.pop().map(usize::from) {
        compounds[task].computes_arguments = true;
        found.append(&mut callers[task]);
    }
    any
}

struct Linker<'a, State, Argument> {
    names: &'a Names,
    lines: Vec<Line<State, Argument>>,
    conditions: usize,
}

impl<State, Argument: Copy> Linker<'_, State, Argument> {
    fn link_method(
        &mut self,
        task_name: &str,
        (compound, number): (u16, u16),
        method: Method<State, Argument>,
    ) -> Result<LinkedMethod<State, Argument>, BuildError> {
        let Method { name, mut conditions, subtasks, weight, score } = method;
        let line = |instruction, argument| Line { instruction, argument, compound, method: number };
        let start = self.lines.len();
        let mut empty_slot = None;
        for subtask in subtasks {
            let Subtask::Call { task, argument } = subtask else {
                self.lines.push(line(Instruction::Pause, None));
                continue;
            };
            match self.names.resolve(&task) {
                Some((_, &Meaning::Task(call))) => self.lines.push(line(call, argument)),
                Some((slot, Meaning::Slot(_))) => empty_slot = empty_slot.or(Some(slot)),
                None => {
                    let (task, subtask) = (task_name.into(), task);
                    return Err(BuildError::UnknownSubtask { task, method: name, subtask });
                }
            }
        }
        // Failing on entry also covers a slot that lies beyond a pause.
        if let Some(slot) = empty_slot {
            self.lines.truncate(start);
            conditions = vec![Condition::new(&format!("slot {slot} is filled"), |_, _| false)];
        }
        self.lines.push(line(Instruction::End, None));
        if u16::try_from(self.lines.len()).is_err() {
            return Err(BuildError::TooManySubtasks { task: task_name.into() });
        }
        let first_condition = self.conditions as u16;
        self.conditions += conditions.len();
        if u16::try_from(self.conditions).is_err() {
            return Err(BuildError::TooManyConditions { task: task_name.into() });
        }
        let weight = weight.unwrap_or(1);
        Ok(LinkedMethod { name, conditions, first_condition, start: start as u16, weight, score })
    }
}

fn check_methods<State, Argument>(compound: &Compound<State, Argument>) -> Result<(), BuildError> {
    let Compound { name, selector, methods } = compound;
    let task = name.to_string();
    if methods.is_empty() {
        return Err(BuildError::NoMethod { task });
    }
    // The search keeps a selector's untried methods as the bits of one word.
    if *selector != Selector::Priority && methods.len() > u64::BITS as usize {
        return Err(BuildError::TooManyMethods { task });
    }
    let mut seen = HashSet::new();
    for Method { name, weight, score, .. } in methods {
        let method = name.clone();
        if !seen.insert(name) {
            return Err(BuildError::DuplicateMethod { task, method });
        }
        if weight.is_some() && *selector != Selector::Random {
            return Err(BuildError::MisplacedWeight { task, method });
        }
        match (score.is_some(), *selector == Selector::Utility) {
            (true, false) => return Err(BuildError::MisplacedScore { task, method }),
            (false, true) => return Err(BuildError::MissingScore { task, method }),
            _ => {}
        }
    }
    if methods.iter().all(|method| method.weight == Some(0)) {
        return Err(BuildError::ZeroWeight { task });
    }
    Ok(())
}
