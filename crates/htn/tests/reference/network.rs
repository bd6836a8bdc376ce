//! Random task networks as plain data, which both planners can read.

use proptest::collection::vec;
use proptest::prelude::*;
use throng_htn::{Compound, Domain, Method, Primitive};

/// States are `0..STATE_COUNT`, so a condition is a bit set and an effect is a table.
pub const STATE_COUNT: usize = 8;
const PRIMITIVE_COUNT: usize = 5;
const COMPOUND_COUNT: usize = 4;
pub const ROOT: Task = Task::Compound(0);

#[derive(Clone, Debug)]
pub struct Network {
    pub primitives: Vec<PrimitiveData>,
    pub compounds: Vec<Vec<MethodData>>,
}

#[derive(Clone, Debug)]
pub struct PrimitiveData {
    pub conditions: Vec<Condition>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub struct MethodData {
    pub conditions: Vec<Condition>,
    pub subtasks: Vec<Task>,
}

#[derive(Clone, Copy, Debug)]
pub enum Task {
    Primitive(usize),
    Compound(usize),
}

impl Task {
    pub fn name(self) -> String {
        format!("{self:?}")
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Condition(u8);

impl Condition {
    pub fn holds(self, state: usize) -> bool {
        self.0 >> state & 1 == 1
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub next_state: [usize; STATE_COUNT],
    expected: bool,
}

pub fn networks() -> impl Strategy<Value = Network> {
    // A condition holds in three states out of four, or long plans would hardly ever survive.
    let condition = || any::<(u8, u8)>().prop_map(|(some, more)| Condition(some | more));
    let conditions = || vec(condition(), 0..3);
    let effect = (prop::array::uniform(0..STATE_COUNT), any::<bool>())
        .prop_map(|(next_state, expected)| Effect { next_state, expected });
    let primitive = (conditions(), vec(effect, 0..3))
        .prop_map(|(conditions, effects)| PrimitiveData { conditions, effects });
    let task = prop_oneof![
        3 => (0..PRIMITIVE_COUNT).prop_map(Task::Primitive),
        2 => (0..COMPOUND_COUNT).prop_map(Task::Compound),
    ];
    let method = (conditions(), vec(task, 0..6))
        .prop_map(|(conditions, subtasks)| MethodData { conditions, subtasks });
    (vec(primitive, PRIMITIVE_COUNT), vec(vec(method, 1..5), COMPOUND_COUNT))
        .prop_map(|(primitives, compounds)| Network { primitives, compounds })
}

impl Network {
    /// The same network as a domain, in which each action is its primitive task's index.
    pub fn build(&self) -> Domain<usize, usize> {
        let mut builder = Domain::builder();
        for (index, methods) in self.compounds.iter().enumerate() {
            let mut compound = Compound::new(&Task::Compound(index).name());
            for (number, method) in methods.iter().enumerate() {
                compound = compound.method(method.build(number));
            }
            builder = builder.compound(compound);
        }
        for (index, primitive) in self.primitives.iter().enumerate() {
            builder = builder.primitive(primitive.build(index));
        }
        builder.build(&ROOT.name()).unwrap()
    }
}

impl PrimitiveData {
    fn build(&self, index: usize) -> Primitive<usize, usize> {
        let mut primitive = Primitive::new(&Task::Primitive(index).name(), index);
        for &condition in &self.conditions {
            primitive = primitive.condition("in set", move |state| condition.holds(*state));
        }
        for &effect in &self.effects {
            let apply = move |state: &mut usize| *state = effect.next_state[*state];
            primitive = if effect.expected {
                primitive.expected_effect(apply)
            } else {
                primitive.effect(apply)
            };
        }
        primitive
    }
}

impl MethodData {
    fn build(&self, number: usize) -> Method<usize> {
        let mut method = Method::new(&format!("method {number}"));
        for &condition in &self.conditions {
            method = method.condition("in set", move |state| condition.holds(*state));
        }
        method.subtasks(self.subtasks.iter().map(|task| task.name()))
    }
}
