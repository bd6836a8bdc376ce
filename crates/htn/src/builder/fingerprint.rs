//! A hash of everything that gives a saved plan its meaning.
//!
//! Saves keep the result, so what is hashed and how must never change. `std`'s hashers and `Hash`
//! implementations make no such promise.

use super::names::Plug;
use crate::mix::Fingerprint;
use crate::network::{Instruction, Network};
use crate::tasks::Condition;

pub(super) fn of<State, Action, Argument: Copy>(
    network: &Network<State, Action, Argument>,
    version: u32,
    mut plugs: Vec<Plug>,
) -> u64 {
    let mut hash = Fingerprint(0);
    hash.number(version);
    plugs.sort_by(|left, right| left.slot.cmp(&right.slot));
    hash.list(&plugs, |hash, Plug { slot, version, .. }| {
        hash.text(slot);
        hash.number(*version);
    });
    hash.list(&network.primitives, |hash, task| {
        hash.text(&task.name);
        hash.conditions(&task.conditions);
        hash.conditions(&task.executing_conditions);
        hash.list(&task.effects, |hash, effect| hash.number(effect.kind as u8));
    });
    hash.list(&network.compounds, |hash, task| {
        hash.text(&task.name);
        hash.number(task.selector as u8);
        hash.list(&task.methods, |hash, method| {
            hash.text(&method.name);
            hash.conditions(&method.conditions);
            hash.number(method.weight);
        });
    });
    hash.list(&network.lines, |hash, line| {
        let (kind, task) = match line.instruction {
            Instruction::Primitive(id) => (0_u8, id.0),
            Instruction::Compound(index) => (1, index),
            Instruction::Pause => (2, 0),
            Instruction::End => (3, 0),
        };
        hash.number(kind);
        hash.number(task);
        hash.number(line.argument.is_some());
    });
    hash.0
}

impl Fingerprint {
    fn conditions<State, Argument: Copy>(&mut self, conditions: &[Condition<State, Argument>]) {
        self.list(conditions, |hash, condition| {
            if condition.is_for_start {
                // No name is this long.
                hash.number(u64::MAX);
            }
            hash.text(&condition.name);
        });
    }
}
