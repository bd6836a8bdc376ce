//! What each name in a domain stands for.
//!
//! The map is only looked up, so neither the ids nor the choice of error depends on its order.

use std::collections::HashMap;

use super::error::BuildError;
use crate::network::{Instruction, TaskId};
use crate::tasks::{Compound, Primitive};

/// A slot that a sub-domain fills with its task `root`.
#[derive(Clone, Debug)]
pub(super) struct Plug {
    pub(super) slot: String,
    pub(super) root: String,
    pub(super) version: u32,
}

pub(super) struct Names(HashMap<String, Meaning>);

pub(super) enum Meaning {
    Task(Instruction),
    /// A slot, with the name of what fills it.
    Slot(Option<String>),
}

impl Names {
    pub(super) fn new<State, Action, Argument>(
        primitives: &[Primitive<State, Action, Argument>],
        compounds: &[Compound<State, Argument>],
        mut slots: Vec<String>,
        plugs: &[Plug],
    ) -> Result<Self, BuildError> {
        // Slots come first: plugging one twice also repeats names, which is only a symptom.
        let mut names = Self(slots.iter().map(|it| (it.clone(), Meaning::Slot(None))).collect());
        for Plug { slot, root, .. } in plugs {
            match names.0.get_mut(slot) {
                Some(Meaning::Slot(filling @ None)) => *filling = Some(root.clone()),
                Some(_) => return Err(BuildError::FilledSlot { slot: slot.clone() }),
                None => return Err(BuildError::UnknownSlot { slot: slot.clone() }),
            }
        }
        slots.sort();
        if let Some(pair) = slots.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(BuildError::DuplicateTask { task: pair[0].clone() });
        }

        let tasks = primitives.iter().map(|it| &it.name).chain(compounds.iter().map(|it| &it.name));
        for (position, name) in tasks.enumerate() {
            let Ok(id) = u16::try_from(position) else {
                return Err(BuildError::TooManyTasks { task: name.to_string() });
            };
            let task = match position.checked_sub(primitives.len()) {
                None => Instruction::Primitive(TaskId(id)),
                Some(index) => Instruction::Compound(index as u16),
            };
            if names.0.insert(name.to_string(), Meaning::Task(task)).is_some() {
                return Err(BuildError::DuplicateTask { task: name.to_string() });
            }
        }
        match plugs.iter().find(|plug| !names.0.contains_key(&plug.root)) {
            Some(plug) => Err(BuildError::MissingRoot { task: plug.root.clone() }),
            None => Ok(names),
        }
    }

    /// Follows filled slots to a task or to an empty slot, and gives that one's name too.
    pub(super) fn resolve(&self, name: &str) -> Option<(&String, &Meaning)> {
        match self.0.get_key_value(name)? {
            // What fills a slot has a longer name than the slot, so this ends.
            (_, Meaning::Slot(Some(root))) => self.resolve(root),
            found => Some(found),
        }
    }
}
