//! Random task networks as plain data, which both planners can read.

use proptest::collection::vec;
use proptest::prelude::*;
use throng_htn::{Compound, Domain, Method, Primitive};

/// States and arguments are `0..STATE_COUNT`, so a closure is a table over their sum.
pub const STATE_COUNT: usize = 8;
const PRIMITIVE_COUNT: usize = 5;
const COMPOUND_COUNT: usize = 4;
pub const ROOT: Task = Task::Compound(0);

#[derive(Clone, Debug)]
pub struct Network {
    pub primitives: Vec<PrimitiveData>,
    pub compounds: Vec<(Kind, Vec<MethodData>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Ordered,
    Random,
    Utility,
}

#[derive(Clone, Debug)]
pub struct PrimitiveData {
    /// The second, if there is one, is an executing condition.
    pub conditions: Vec<Table>,
    /// With a number for the kind of effect: 0 on success, 1 expected, 2 permanent.
    pub effects: Vec<(Table, u8)>,
}

#[derive(Clone, Debug)]
pub struct MethodData {
    pub conditions: Vec<Table>,
    pub subtasks: Vec<Subtask>,
    pub weight: u32,
    pub score: Table,
}

#[derive(Clone, Copy, Debug)]
pub enum Subtask {
    Call(Task, Option<Table>),
    Pause,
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
pub struct Table(u32);

impl Table {
    pub fn at(self, state: usize, argument: usize) -> usize {
        (self.0 as usize >> ((state + argument) % STATE_COUNT * 3)) % STATE_COUNT
    }

    /// True three times out of four, or long plans would hardly ever survive.
    pub fn holds(self, state: usize, argument: usize) -> bool {
        self.at(state, argument) >= 2
    }

    pub fn is_for_start(self) -> bool {
        self.0 >> 30 == 0
    }
}

/// Networks with `calls` calls to each pause, on average.
pub fn networks(calls: u32) -> impl Strategy<Value = Network> {
    let table = || any::<u32>().prop_map(Table);
    let conditions = || vec(table(), 0..3);
    let primitive = (conditions(), vec((table(), 0..3_u8), 0..3))
        .prop_map(|(conditions, effects)| PrimitiveData { conditions, effects });
    let task = prop_oneof![
        3 => (0..PRIMITIVE_COUNT).prop_map(Task::Primitive),
        2 => (0..COMPOUND_COUNT).prop_map(Task::Compound),
    ];
    let call = (task, prop::option::weighted(0.25, table()));
    let subtask = prop_oneof![
        calls => call.prop_map(|(task, argument)| Subtask::Call(task, argument)),
        1 => Just(Subtask::Pause),
    ];
    let method = (conditions(), vec(subtask, 0..6), 0..5_u32, table()).prop_map(
        |(conditions, subtasks, weight, score)| MethodData { conditions, subtasks, weight, score },
    );
    let kind =
        prop_oneof![4 => Just(Kind::Ordered), 1 => Just(Kind::Random), 1 => Just(Kind::Utility)];
    let compounds = vec((kind, vec(method, 1..5)), COMPOUND_COUNT);
    (vec(primitive, PRIMITIVE_COUNT), compounds, prop::bool::weighted(0.3)).prop_map(
        |(primitives, compounds, acyclic)| {
            let network = Network { primitives, compounds };
            if acyclic { network.without_recursion() } else { network }
        },
    )
}

impl Network {
    /// Makes plans long: each method does its subtasks so many times, and then no step can fail.
    pub fn repeated(mut self, times: usize) -> Self {
        if times > 1 {
            self.primitives.iter_mut().for_each(|primitive| primitive.conditions.clear());
            for method in self.compounds.iter_mut().flat_map(|(_, methods)| methods) {
                method.subtasks = method.subtasks.repeat(times);
            }
        }
        self
    }

    /// Only such networks have a work bound below the step limit.
    fn without_recursion(mut self) -> Self {
        for (caller, (_, methods)) in self.compounds.iter_mut().enumerate() {
            for method in methods {
                method.subtasks.retain(
                    |it| !matches!(it, Subtask::Call(Task::Compound(task), _) if *task <= caller),
                );
            }
        }
        self
    }

    /// The same network as a domain, in which each action is its primitive task's index, unless
    /// the builder refuses it.
    pub fn build(&self) -> Option<Domain<usize, usize, usize>> {
        let mut builder = Domain::builder();
        for (index, (kind, methods)) in self.compounds.iter().enumerate() {
            let name = Task::Compound(index).name();
            let mut compound = match kind {
                Kind::Ordered => Compound::new(&name),
                Kind::Random => Compound::random(&name),
                Kind::Utility => Compound::utility(&name),
            };
            for (number, method) in methods.iter().enumerate() {
                compound = compound.method(method.build((index, number), *kind));
            }
            builder = builder.compound(compound);
        }
        for (index, primitive) in self.primitives.iter().enumerate() {
            builder = builder.primitive(primitive.build(index));
        }
        builder.build(&ROOT.name()).ok()
    }
}

impl PrimitiveData {
    fn build(&self, index: usize) -> Primitive<usize, usize, usize> {
        let mut primitive = Primitive::new(&Task::Primitive(index).name(), index);
        for (number, &table) in self.conditions.iter().enumerate() {
            let holds = move |state: &usize, argument| table.holds(*state, argument);
            primitive = match number {
                0 => primitive.condition_with("in set", holds),
                _ => primitive.executing_condition_with("in set", holds),
            };
        }
        for &(table, kind) in &self.effects {
            let apply = move |state: &mut usize, argument| *state = table.at(*state, argument);
            primitive = match kind {
                0 => primitive.effect_with(apply),
                1 => primitive.expected_effect_with(apply),
                _ => primitive.permanent_effect_with(apply),
            };
        }
        primitive
    }
}

impl MethodData {
    fn build(&self, (task, number): (usize, usize), kind: Kind) -> Method<usize, usize> {
        let mut method = Method::new(&number.to_string());
        for (index, &table) in self.conditions.iter().enumerate() {
            let holds = move |state: &usize, argument| table.holds(*state, argument);
            method = if table.is_for_start() {
                method.start_condition_with("in set", holds)
            } else {
                method.condition_with(&format!("{:?}", (task, number, index)), holds)
            };
        }
        for &subtask in &self.subtasks {
            method = match subtask {
                Subtask::Pause => method.pause(),
                Subtask::Call(task, None) => method.subtasks([task.name()]),
                Subtask::Call(task, Some(table)) => {
                    method.subtask_with(&task.name(), move |state, it| table.at(*state, it))
                }
            };
        }
        let score = self.score;
        match kind {
            Kind::Ordered => method,
            Kind::Random => method.weight(self.weight),
            Kind::Utility => method.score_with(move |state, it| score.at(*state, it) as i32),
        }
    }
}
