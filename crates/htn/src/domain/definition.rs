//! A checked, immutable task network, and what a game asks of it while a plan runs.

use crate::network::Network;
use crate::plan::{Plan, Step};
use crate::search::Limits;
use crate::tasks::{EffectKind, Watch, first_unmet};

/// Everything that one kind of agent can do, over the game's own `State` and `Action` types. Every
/// task is called with one `Argument`, and the root with its default.
///
/// A domain never changes, and is `Send + Sync` if `Action` is, so all agents can share one. The
/// [crate documentation](crate) shows how to build one and run its plans.
///
/// # Panics
///
/// A [`Plan`] and its [`Step`]s belong to the domain that planned them. Given one from another
/// domain, the methods here panic or answer for an unrelated task. See [`Plan::fits`].
#[derive(Debug)]
pub struct Domain<State, Action, Argument = ()> {
    pub(crate) network: Network<State, Action, Argument>,
    pub(crate) watches: Box<[Watch<State>]>,
    pub(crate) watches_everything: bool,
    pub(crate) fingerprint: u64,
    /// The most work that a search could take with no limits.
    pub(crate) work_bound: u32,
}

impl<State, Action, Argument: Copy + Default> Domain<State, Action, Argument> {
    /// The name of the step's task.
    pub fn name(&self, step: Step<Argument>) -> &str {
        &self.network.primitive(step.task).name
    }

    /// What the game must do to carry out the step.
    pub fn action(&self, step: Step<Argument>) -> &Action {
        &self.network.primitive(step.task).action
    }

    /// The name and the action of every primitive task, sorted by name.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = (&str, &Action)> {
        self.network.primitives.iter().map(|task| (&*task.name, &task.action))
    }

    /// The name of the step's first condition that fails in `state`, or `None` if it may start.
    ///
    /// ```
    /// use throng_htn::{Domain, Planner, Primitive};
    ///
    /// let pay = Primitive::new("pay", ()).condition("has a coin", |coins: &u32| *coins > 0);
    /// let domain: Domain<u32, ()> = Domain::builder().primitive(pay).build("pay")?;
    /// let step = Planner::new().plan(&domain, &1, 0)?.current().unwrap();
    ///
    /// assert_eq!(domain.unmet_condition(step, &1), None);
    /// assert_eq!(domain.unmet_condition(step, &0), Some("has a coin"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn unmet_condition(&self, step: Step<Argument>, state: &State) -> Option<&str> {
        first_unmet(&self.network.primitive(step.task).conditions, state, step.argument)
    }

    /// The name of the step's first [executing condition](crate::Primitive::executing_condition)
    /// that fails in `state`, or `None` if it may go on.
    pub fn unmet_executing_condition(&self, step: Step<Argument>, state: &State) -> Option<&str> {
        first_unmet(&self.network.primitive(step.task).executing_conditions, state, step.argument)
    }

    /// Applies the step's [effects](crate::Primitive::effect), but not its expected or permanent
    /// ones. Call it once, when the step succeeds.
    pub fn apply_effects(&self, step: Step<Argument>, state: &mut State) {
        self.network.primitive(step.task).apply_only(EffectKind::OnSuccess, state, step.argument);
    }

    /// Applies the [permanent effects](crate::Primitive::permanent_effect) of the plan's steps, in
    /// order. Call it once for each plan that is adopted, whether planned, replanned or resumed.
    pub fn commit(&self, plan: &Plan<Argument>, state: &mut State) {
        for Step { task, argument } in plan.steps() {
            self.network.primitive(task).apply_only(EffectKind::Permanent, state, argument);
        }
    }

    /// The name of the first [watched](crate::DomainBuilder::watch) value that differs between the
    /// two states. In a domain that watches nothing, any difference counts, under the name `state`.
    ///
    /// Take `before` after the agent's own effects, so that they cause no replan. A later replan
    /// still finds what they made possible. To rule that out, replan in `before` too, and keep the
    /// running plan if one result [chooses as](Plan::chooses_as) the other.
    ///
    /// ```
    /// use throng_htn::{Domain, Primitive};
    ///
    /// let domain: Domain<u8, ()> = Domain::builder()
    ///     .primitive(Primitive::new("eat", ()))
    ///     .watch("hungry", |hunger| *hunger > 50)
    ///     .build("eat")?;
    /// assert_eq!(domain.relevant_change(&49, &50), None);
    /// assert_eq!(domain.relevant_change(&50, &51), Some("hungry"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn relevant_change(&self, before: &State, after: &State) -> Option<&str>
    where
        State: PartialEq,
    {
        match self.watches.iter().find(|watch| (watch.differs)(before, after)) {
            Some(watch) => Some(&watch.name),
            None => (self.watches_everything && before != after).then_some("state"),
        }
    }

    /// A hash of the domain's names, structure and [version](crate::DomainBuilder::version), the
    /// same on every platform and build. The order in which tasks were added does not affect it.
    /// Actions and the insides of closures are not part of it.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// An upper bound on the [work](crate::Planner::work) of any one search of this domain under
    /// `limits`. It is computed when the domain is built, and is the step limit if the root can
    /// reach a task that recurses.
    pub fn max_work(&self, limits: Limits) -> u32 {
        self.work_bound.min(limits.steps.into())
    }
}
