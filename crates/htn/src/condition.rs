//! Named tests of the state, which guard primitive tasks and methods.

use std::fmt;

/// Conditions that must all hold, tested in the order in which they were added.
pub(crate) struct Conditions<State>(Vec<Condition<State>>);

struct Condition<State> {
    name: Box<str>,
    holds: Box<dyn Fn(&State) -> bool + Send + Sync>,
}

impl<State> Conditions<State> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn push(
        &mut self,
        name: &str,
        holds: impl Fn(&State) -> bool + Send + Sync + 'static,
    ) {
        self.0.push(Condition { name: name.into(), holds: Box::new(holds) });
    }

    /// The name of the first condition that does not hold. Later ones are not tested.
    pub(crate) fn first_unmet(&self, state: &State) -> Option<&str> {
        let unmet = self.0.iter().find(|condition| !(condition.holds)(state))?;
        Some(&unmet.name)
    }

    pub(crate) fn hold(&self, state: &State) -> bool {
        self.first_unmet(state).is_none()
    }
}

impl<State> fmt::Debug for Conditions<State> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.0.iter().map(|condition| &condition.name);
        formatter.debug_list().entries(names).finish()
    }
}
