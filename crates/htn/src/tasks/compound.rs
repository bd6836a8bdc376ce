//! Compound tasks and their methods as a game writes them, with subtasks given by name.

use std::sync::Arc;

use super::closure::{Closure, Condition, Getter};

/// A task that is done by one of several [`Method`]s: the first that leads to a complete plan.
///
/// ```
/// use throng_htn::{Compound, Domain, Method, Planner, Primitive};
///
/// let climb = Compound::new("climb")
///     .method(Method::new("arrived").condition("at the top", |floor: &u8| *floor >= 3))
///     .method(Method::new("keep going").subtasks(["go up", "climb"]));
/// let domain: Domain<u8, ()> = Domain::builder()
///     .compound(climb)
///     .primitive(Primitive::new("go up", ()).effect(|floor| *floor += 1))
///     .build("climb")?;
///
/// assert_eq!(Planner::new().plan(&domain, &1, 0)?.steps().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[derive(Clone, Debug)]
pub struct Compound<State, Argument = ()> {
    pub(crate) name: Arc<str>,
    pub(crate) selector: Selector,
    pub(crate) methods: Vec<Method<State, Argument>>,
}

/// The order in which a task's methods are tried. The numbers are part of a domain's fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selector {
    Priority = 0,
    Random = 1,
    Utility = 2,
}

impl<State, Argument> Compound<State, Argument> {
    /// A task whose methods are tried in the order in which they are added, which is also their
    /// priority. It needs at least one before the domain is built.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), selector: Selector::Priority, methods: Vec::new() }
    }

    /// A task whose methods, 64 at most, are drawn by [`Method::weight`] from the planner's seed.
    /// If one fails, another is drawn from the rest. They are of equal priority.
    pub fn random(name: &str) -> Self {
        Self { selector: Selector::Random, ..Self::new(name) }
    }

    /// A task whose methods, 64 at most, are tried from the highest [`Method::score`] down, with
    /// ties in the order in which they are added. They are of equal priority.
    pub fn utility(name: &str) -> Self {
        Self { selector: Selector::Utility, ..Self::new(name) }
    }

    /// Adds a method after those already added.
    pub fn method(mut self, method: Method<State, Argument>) -> Self {
        self.methods.push(method);
        self
    }
}

/// One way to do a [`Compound`] task: conditions, and the subtasks to do in order.
#[must_use]
#[derive(Clone, Debug)]
pub struct Method<State, Argument = ()> {
    pub(crate) name: String,
    pub(crate) conditions: Vec<Condition<State, Argument>>,
    pub(crate) subtasks: Vec<Subtask<State, Argument>>,
    pub(crate) weight: Option<u32>,
    pub(crate) score: Option<Getter<State, Argument, i32>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Subtask<State, Argument> {
    Call { task: String, argument: Option<Getter<State, Argument, Argument>> },
    Pause,
}

impl<State, Argument: Copy> Method<State, Argument> {
    /// A method that always applies and succeeds by doing nothing.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), conditions: vec![], subtasks: vec![], weight: None, score: None }
    }

    /// Adds a condition for choosing this method, and for going on with it: a plan is given up when
    /// the world makes it false (see [`Domain::broken_condition`](crate::Domain::broken_condition)).
    ///
    /// It must depend on the state alone, and have an answer in every state, even one in which an
    /// earlier condition fails.
    pub fn condition(
        self,
        name: &str,
        holds: impl Fn(&State) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.condition_with(name, move |state, _| holds(state))
    }

    /// Adds a [condition](Self::condition) that also receives the task's argument.
    pub fn condition_with(
        mut self,
        name: &str,
        holds: impl Fn(&State, Argument) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.conditions.push(Condition::new(name, holds));
        self
    }

    /// Adds a condition for choosing this method only. Once chosen, the method goes on whatever
    /// becomes of the condition. It is not tested if an earlier condition fails.
    pub fn start_condition(
        self,
        name: &str,
        holds: impl Fn(&State) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.start_condition_with(name, move |state, _| holds(state))
    }

    /// Adds a [start condition](Self::start_condition) that also receives the task's argument.
    pub fn start_condition_with(
        mut self,
        name: &str,
        holds: impl Fn(&State, Argument) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.conditions.push(Condition { is_for_start: true, ..Condition::new(name, holds) });
        self
    }

    /// Appends subtasks by name, and passes each the argument of this method's task. They may be
    /// defined later, and may include that task itself.
    pub fn subtasks(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let call = |task| Subtask::Call { task, argument: None };
        self.subtasks.extend(names.into_iter().map(Into::into).map(call));
        self
    }

    /// Appends a subtask whose argument is computed when the planner reaches it, from the planning
    /// state at that point and the argument of this method's task.
    pub fn subtask_with(
        mut self,
        name: &str,
        argument: impl Fn(&State, Argument) -> Argument + Send + Sync + 'static,
    ) -> Self {
        let argument: Option<Getter<_, _, _>> = Some(Closure(Arc::new(argument)));
        self.subtasks.push(Subtask::Call { task: name.into(), argument });
        self
    }

    /// Ends the plan here for now. What follows, in this method and in those around it, is planned
    /// by [`Planner::resume`](crate::Planner::resume) from the state as it is by then.
    pub fn pause(mut self) -> Self {
        self.subtasks.push(Subtask::Pause);
        self
    }

    /// Sets this method's share of the draws in a [random](Compound::random) task. The default is
    /// 1, and a method of weight 0 is never tried.
    pub fn weight(mut self, weight: u32) -> Self {
        self.weight = Some(weight);
        self
    }

    /// Sets this method's worth in a [utility](Compound::utility) task. It is computed before the
    /// method's conditions are tested, and again each time that another method fails.
    pub fn score(self, score: impl Fn(&State) -> i32 + Send + Sync + 'static) -> Self {
        self.score_with(move |state, _| score(state))
    }

    /// Sets a [score](Self::score) that also receives the task's argument.
    pub fn score_with(
        mut self,
        score: impl Fn(&State, Argument) -> i32 + Send + Sync + 'static,
    ) -> Self {
        self.score = Some(Closure(Arc::new(score)));
        self
    }
}
