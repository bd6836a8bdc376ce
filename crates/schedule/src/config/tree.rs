//! Systems and sets with their constraints, nested as the tuples that they were written in.

use super::label::Label;
use crate::SystemFunction;
use crate::system::function::System;

pub(crate) struct Config {
    pub(crate) content: Content,
    pub(crate) sets: Vec<&'static str>,
    pub(crate) order: Ordering,
    pub(crate) conditions: Vec<System>,
}

pub(crate) enum Content {
    System(Box<System>),
    Set { name: &'static str, may_be_empty: bool },
    Tuple { parts: Vec<Config>, name: Option<&'static str>, is_chained: bool },
}

#[derive(Default)]
pub(crate) struct Ordering {
    pub(crate) after: Vec<Label>,
    pub(crate) before: Vec<Label>,
}

impl Config {
    pub(crate) fn new(content: Content) -> Self {
        Self { content, sets: Vec::new(), order: Ordering::default(), conditions: Vec::new() }
    }

    pub(crate) fn tuple(parts: Vec<Self>) -> Self {
        Self::new(Content::Tuple { parts, name: None, is_chained: false })
    }

    /// Does nothing to a single system or set, which is a chain of one.
    pub(crate) fn chain(&mut self) {
        if let Content::Tuple { is_chained, .. } = &mut self.content {
            *is_chained = true;
        }
    }

    /// Calls `visit` with each system and each run condition.
    pub(crate) fn for_each_system(&self, visit: &mut dyn FnMut(&System)) {
        self.conditions.iter().for_each(&mut *visit);
        match &self.content {
            Content::System(system) => visit(system),
            Content::Set { .. } => {}
            Content::Tuple { parts, .. } => parts.iter().for_each(|it| it.for_each_system(visit)),
        }
    }

    #[track_caller]
    pub(crate) fn add_condition<F: SystemFunction<M, Output = bool> + Send, M: 'static>(
        &mut self,
        condition: F,
    ) {
        let condition = System::new::<F, M>(Box::new(condition));
        if let Some(written) = condition.access().state_written() {
            panic!(
                "the run condition `{}` changes the world through `{written}`; move that into a system",
                condition.name
            );
        }
        self.conditions.push(condition);
    }
}
