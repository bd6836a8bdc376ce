//! A hash of everything that gives a saved plan its meaning.
//!
//! Saves keep the result, so what is hashed and how must never change. `std`'s hashers and `Hash`
//! implementations make no such promise. Every list is preceded by its length.

use crate::condition::Conditions;
use crate::mix::mix;
use crate::network::{Instruction, Network};

pub(super) fn of<State, Action, Argument: Copy>(
    network: &Network<State, Action, Argument>,
    version: u32,
    plugged_versions: &[(String, u32)],
) -> u64 {
    let mut hash = Fingerprint(0);
    hash.number(version);
    hash.list(plugged_versions, |hash, (slot, version)| {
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
        hash.number(task.order as u8);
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

struct Fingerprint(u64);

impl Fingerprint {
    fn number(&mut self, number: impl Into<u64>) {
        self.0 = mix(self.0, number.into());
    }

    fn list<Items>(&mut self, items: Items, mut add: impl FnMut(&mut Self, Items::Item))
    where
        Items: IntoIterator<IntoIter: ExactSizeIterator>,
    {
        let items = items.into_iter();
        self.number(items.len() as u64);
        items.for_each(|item| add(self, item));
    }

    fn text(&mut self, text: &str) {
        self.list(text.bytes(), Self::number);
    }

    fn conditions<State, Argument: Copy>(&mut self, conditions: &Conditions<State, Argument>) {
        self.list(conditions.iter(), |hash, condition| {
            if condition.is_for_start {
                // No name is this long.
                hash.number(u64::MAX);
            }
            hash.text(&condition.name);
        });
    }
}
