//! A checked, immutable task network.
//!
//! Invariant: every [`Task`] and every subtask range is in bounds, every compound task has a
//! method, and `subtasks[0]` is the root. The builder establishes this.

use std::ops::Range;
use std::sync::Arc;

use crate::condition::Conditions;
use crate::{DomainBuilder, Primitive, TaskId};

/// Everything that one kind of agent can do, over the game's own `State` and `Action` types.
///
/// A domain never changes, and is `Send + Sync` if `Action` is, so all agents can share one. The
/// [crate documentation](crate) shows how to build one and run its plans.
///
/// # Panics
///
/// A [`TaskId`] belongs to the domain that planned it. Given one from another domain, the methods
/// here panic if it is out of range, and otherwise answer for an unrelated task.
#[derive(Debug)]
pub struct Domain<State, Action> {
    pub(crate) primitives: Box<[Primitive<State, Action>]>,
    pub(crate) compounds: Box<[LinkedCompound<State>]>,
    /// The root, then the subtasks of every method end to end. A place in any method is thus an
    /// index, which a planner can keep without borrowing the domain.
    pub(crate) subtasks: Box<[Task]>,
}

impl<State, Action> Domain<State, Action> {
    /// Starts a domain with no tasks.
    pub fn builder() -> DomainBuilder<State, Action> {
        DomainBuilder::new()
    }

    /// The name of the step's task.
    pub fn name(&self, step: TaskId) -> &str {
        &self.primitive(step).name
    }

    /// What the game must do to carry out the step.
    pub fn action(&self, step: TaskId) -> &Action {
        &self.primitive(step).action
    }

    /// The name of the step's first condition that fails in `state`, or `None` if it may start.
    ///
    /// ```
    /// use throng_htn::{Domain, Planner, Primitive};
    ///
    /// let pay = Primitive::new("pay", ()).condition("has a coin", |coins: &u32| *coins > 0);
    /// let domain = Domain::builder().primitive(pay).build("pay")?;
    /// let step = Planner::new().plan(&domain, &1)?.steps()[0];
    ///
    /// assert_eq!(domain.unmet_condition(step, &1), None);
    /// assert_eq!(domain.unmet_condition(step, &0), Some("has a coin"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn unmet_condition(&self, step: TaskId, state: &State) -> Option<&str> {
        self.primitive(step).conditions.first_unmet(state)
    }

    /// Applies the step's [effects](Primitive::effect), but not its
    /// [expected effects](Primitive::expected_effect). Call it once, when the step succeeds.
    pub fn apply_effects(&self, step: TaskId, state: &mut State) {
        self.primitive(step).apply_to_real_state(state);
    }

    pub(crate) fn primitive(&self, id: TaskId) -> &Primitive<State, Action> {
        self.primitives.get(usize::from(id.0)).unwrap_or_else(|| {
            panic!("{id:?} is not in this domain; use a plan only with the domain that made it")
        })
    }

    pub(crate) fn root_name(&self) -> &Arc<str> {
        match self.subtasks[ROOT.start] {
            Task::Primitive(id) => &self.primitive(id).name,
            Task::Compound(index) => &self.compounds[index].name,
        }
    }
}

/// Where the root is in [`Domain::subtasks`].
pub(crate) const ROOT: Range<usize> = 0..1;

/// A task name, resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Task {
    Primitive(TaskId),
    /// An index into [`Domain::compounds`].
    Compound(usize),
}

#[derive(Debug)]
pub(crate) struct LinkedCompound<State> {
    pub(crate) name: Arc<str>,
    pub(crate) methods: Box<[LinkedMethod<State>]>,
}

#[derive(Debug)]
pub(crate) struct LinkedMethod<State> {
    pub(crate) conditions: Conditions<State>,
    /// A range of [`Domain::subtasks`].
    pub(crate) subtasks: Range<usize>,
}
