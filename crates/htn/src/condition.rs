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

/// Conditions that must all hold, tested in the order in which they were added.
#[derive(Clone, Debug)]
pub(crate) struct Conditions<State, Argument>(Vec<(Box<str>, Formula<State, Argument, bool>)>);

impl<State, Argument: Copy> Conditions<State, Argument> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn push(
        &mut self,
        name: &str,
        holds: impl Fn(&State, Argument) -> bool + Send + Sync + 'static,
    ) {
        self.0.push((name.into(), Formula::new(holds)));
    }

    /// The name of the first condition that does not hold. Later ones are not tested.
    #[inline]
    pub(crate) fn first_unmet(&self, state: &State, argument: Argument) -> Option<&str> {
        let (name, _) = self.0.iter().find(|(_, holds)| !holds.evaluate(state, argument))?;
        Some(name)
    }

    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|(name, _)| &**name)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
