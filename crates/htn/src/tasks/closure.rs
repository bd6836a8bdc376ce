//! The game's closures, and the named tests that are made of them.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// A function of the game's. It is shared so that builders can be cloned.
pub(crate) struct Closure<Function: ?Sized>(pub(crate) Arc<Function>);

/// Computes a value from the state and a task's argument.
pub(crate) type Getter<State, Argument, Output> =
    Closure<dyn Fn(&State, Argument) -> Output + Send + Sync>;

impl<Function: ?Sized> Clone for Closure<Function> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<Function: ?Sized> Deref for Closure<Function> {
    type Target = Function;

    fn deref(&self) -> &Function {
        &self.0
    }
}

impl<Function: ?Sized> fmt::Debug for Closure<Function> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Closure")
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Condition<State, Argument> {
    pub(crate) name: Box<str>,
    pub(crate) holds: Getter<State, Argument, bool>,
    /// Whether it is a method's, and no longer matters once the method is chosen.
    pub(crate) is_for_start: bool,
}

impl<State, Argument> Condition<State, Argument> {
    pub(crate) fn new(
        name: &str,
        holds: impl Fn(&State, Argument) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), holds: Closure(Arc::new(holds)), is_for_start: false }
    }
}

/// The name of the first condition that does not hold. Later ones are not tested.
#[inline]
pub(crate) fn first_unmet<'a, State, Argument: Copy>(
    conditions: &'a [Condition<State, Argument>],
    state: &State,
    argument: Argument,
) -> Option<&'a str> {
    Some(&conditions.iter().find(|it| !(it.holds)(state, argument))?.name)
}

/// A named value of the state whose change is a reason to replan.
#[derive(Clone, Debug)]
pub(crate) struct Watch<State> {
    pub(crate) name: String,
    pub(crate) differs: Closure<Comparison<State>>,
}

impl<State> Watch<State> {
    pub(crate) fn new<Value: PartialEq>(
        name: &str,
        value: impl Fn(&State) -> Value + Send + Sync + 'static,
    ) -> Self {
        let differs = move |before: &State, after: &State| value(before) != value(after);
        Self { name: name.into(), differs: Closure(Arc::new(differs)) }
    }
}

type Comparison<State> = dyn Fn(&State, &State) -> bool + Send + Sync;
