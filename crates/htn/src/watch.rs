//! A named value of the state whose change is a reason to replan.

use std::fmt;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Watch<State> {
    pub(crate) name: String,
    differs: Arc<Comparison<State>>,
}

type Comparison<State> = dyn Fn(&State, &State) -> bool + Send + Sync;

impl<State> Watch<State> {
    pub(crate) fn new<Value: PartialEq>(
        name: &str,
        value: impl Fn(&State) -> Value + Send + Sync + 'static,
    ) -> Self {
        let differs = move |before: &State, after: &State| value(before) != value(after);
        Self { name: name.into(), differs: Arc::new(differs) }
    }

    pub(crate) fn differs(&self, before: &State, after: &State) -> bool {
        (self.differs)(before, after)
    }
}

impl<State> fmt::Debug for Watch<State> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(formatter)
    }
}
