//! The game's closures, and the named tests that guard primitive tasks and methods.

use std::fmt;
use std::sync::Arc;

/// A function of the state and a task's argument. It is shared so that builders can be cloned.
#[derive(Clone)]
pub(crate) struct Formula<State, Argument, Output>(Arc<Function<State, Argument, Output>>);

type Function<State, Argument, Output> = dyn Fn(&State, Argument) -> Output + Send + Sync;

impl<State, Argument, Output> Formula<State, Argument, Output> {
    pub(crate) fn new(
        function: impl Fn(&State, Argument) -> Output + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(function))
    }

    pub(crate) fn evaluate(&self, state: &State, argument: Argument) -> Output {
        (self.0)(state, argument)
    }
}

impl<State, Argument, Output> fmt::Debug for Formula<State, Argument, Output> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Formula")
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Condition<State, Argument> {
    pub(crate) name: Box<str>,
    pub(crate) holds: Formula<State, Argument, bool>,
    /// Whether it is a method's, and no longer matters once the method is chosen.
    pub(crate) is_for_start: bool,
}

/// Conditions that must all hold, tested in the order in which they were added.
#[derive(Clone, Debug)]
pub(crate) struct Conditions<State, Argument>(Vec<Condition<State, Argument>>);

impl<State, Argument> Conditions<State, Argument> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn push(
        &mut self,
        name: &str,
        holds: impl Fn(&State, Argument) -> bool + Send + Sync + 'static,
    ) -> &mut Condition<State, Argument> {
        let (index, holds) = (self.0.len(), Formula::new(holds));
        self.0.push(Condition { name: name.into(), holds, is_for_start: false });
        &mut self.0[index]
    }

    /// The name of the first condition that does not hold. Later ones are not tested.
    #[inline]
    pub(crate) fn first_unmet(&self, state: &State, argument: Argument) -> Option<&str>
    where
        Argument: Copy,
    {
        Some(&self.0.iter().find(|it| !it.holds.evaluate(state, argument))?.name)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Condition<State, Argument>> {
        self.0.iter()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
