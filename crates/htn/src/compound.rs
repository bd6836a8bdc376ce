//! Compound tasks and their methods as a game writes them, with subtasks given by name.

use std::sync::Arc;

use crate::condition::Conditions;

/// A task that is done by one of several [`Method`]s.
///
/// The planner takes the first method that leads to a complete plan, so order is priority.
///
/// ```
/// use throng_htn::{Compound, Domain, Method, Planner, Primitive};
///
/// let climb = Compound::new("climb")
///     .method(Method::new("arrived").condition("at the top", |floor: &u8| *floor >= 3))
///     .method(Method::new("keep going").subtasks(["go up", "climb"]));
/// let domain = Domain::builder()
///     .compound(climb)
///     .primitive(Primitive::new("go up", ()).effect(|floor| *floor += 1))
///     .build("climb")?;
///
/// assert_eq!(Planner::new().plan(&domain, &1)?.steps().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[derive(Debug)]
pub struct Compound<State> {
    pub(crate) name: Arc<str>,
    pub(crate) methods: Vec<Method<State>>,
}

impl<State> Compound<State> {
    /// A task with no methods yet. It needs at least one before the domain is built.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), methods: Vec::new() }
    }

    /// Adds a method, to be tried after those already added.
    pub fn method(mut self, method: Method<State>) -> Self {
        self.methods.push(method);
        self
    }
}

/// One way to do a [`Compound`] task: conditions, and the subtasks to do in order.
#[must_use]
#[derive(Debug)]
pub struct Method<State> {
    pub(crate) name: String,
    pub(crate) conditions: Conditions<State>,
    pub(crate) subtasks: Vec<String>,
}

impl<State> Method<State> {
    /// A method that always applies and succeeds by doing nothing.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), conditions: Conditions::new(), subtasks: Vec::new() }
    }

    /// Adds a condition for choosing this method. It is tested only while planning, and must
    /// depend on the state alone. Testing stops at the first condition that fails.
    pub fn condition(
        mut self,
        name: &str,
        holds: impl Fn(&State) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.conditions.push(name, holds);
        self
    }

    /// Appends subtasks by name. They may be defined later, and may include the method's own task.
    pub fn subtasks(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.subtasks.extend(names.into_iter().map(Into::into));
        self
    }
}
