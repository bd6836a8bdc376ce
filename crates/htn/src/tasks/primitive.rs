//! Primitive tasks: the steps that plans are made of.

use std::sync::Arc;

use super::closure::{Closure, Condition};

/// A task that an agent carries out directly: an action, its conditions and its effects.
///
/// Conditions and effects must depend on the state and the argument alone, because the planner also
/// runs them for steps that it later abandons. While planning, effects of all three kinds run in
/// the order in which they were added.
///
/// ```
/// use throng_htn::{Domain, Planner, Primitive};
///
/// #[derive(Clone, Debug, PartialEq)]
/// struct Guard { stamina: u8, sees_thief: bool }
///
/// let search = Primitive::new("search", ())
///     .condition("rested", |guard: &Guard| guard.stamina > 0)
///     .effect(|guard| guard.stamina -= 1)
///     .expected_effect(|guard| guard.sees_thief = true);
/// let domain: Domain<Guard, ()> = Domain::builder().primitive(search).build("search")?;
///
/// let mut guard = Guard { stamina: 3, sees_thief: false };
/// let plan = Planner::new().plan(&domain, &guard, 0)?;
/// domain.apply_effects(plan.current().unwrap(), &mut guard);
/// assert_eq!(guard, Guard { stamina: 2, sees_thief: false });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[derive(Clone, Debug)]
pub struct Primitive<State, Action, Argument = ()> {
    pub(crate) name: Arc<str>,
    pub(crate) action: Action,
    pub(crate) conditions: Vec<Condition<State, Argument>>,
    pub(crate) executing_conditions: Vec<Condition<State, Argument>>,
    pub(crate) effects: Vec<Effect<State, Argument>>,
}

impl<State, Action, Argument: Copy> Primitive<State, Action, Argument> {
    /// A task with no conditions and no effects. The planner never looks inside `action`.
    pub fn new(name: &str, action: Action) -> Self {
        Self {
            name: name.into(),
            action,
            conditions: Vec::new(),
            executing_conditions: Vec::new(),
            effects: Vec::new(),
        }
    }

    /// Adds a condition that must hold before this step. Testing stops at the first that fails.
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

    /// Adds a condition that must hold for as long as this step runs (see
    /// [`Domain::unmet_executing_condition`](crate::Domain::unmet_executing_condition)). The
    /// planner tests it too, or the step would be planned and stopped for ever.
    pub fn executing_condition(
        self,
        name: &str,
        holds: impl Fn(&State) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.executing_condition_with(name, move |state, _| holds(state))
    }

    /// Adds an [executing condition](Self::executing_condition) that also receives the argument.
    pub fn executing_condition_with(
        mut self,
        name: &str,
        holds: impl Fn(&State, Argument) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.executing_conditions.push(Condition::new(name, holds));
        self
    }

    /// Adds an effect that changes the planning state and, when the step succeeds, the real state
    /// (see [`Domain::apply_effects`](crate::Domain::apply_effects)).
    pub fn effect(self, apply: impl Fn(&mut State) + Send + Sync + 'static) -> Self {
        self.effect_with(move |state, _| apply(state))
    }

    /// Adds an [effect](Self::effect) that also receives the task's argument.
    pub fn effect_with(self, apply: impl Fn(&mut State, Argument) + Send + Sync + 'static) -> Self {
        self.push_effect(EffectKind::OnSuccess, Arc::new(apply))
    }

    /// Adds an effect that changes only the planning state. Use it for what the world brings
    /// about and the game then observes, such as arriving somewhere.
    pub fn expected_effect(self, apply: impl Fn(&mut State) + Send + Sync + 'static) -> Self {
        self.expected_effect_with(move |state, _| apply(state))
    }

    /// Adds an [expected effect](Self::expected_effect) that also receives the task's argument.
    pub fn expected_effect_with(
        self,
        apply: impl Fn(&mut State, Argument) + Send + Sync + 'static,
    ) -> Self {
        self.push_effect(EffectKind::Expected, Arc::new(apply))
    }

    /// Adds an effect that changes the planning state and, when the plan is adopted, the real state
    /// (see [`Domain::commit`](crate::Domain::commit)). It stays even if the step never runs.
    /// Test what it changes in a method's condition: a step's own would fail when tested again.
    pub fn permanent_effect(self, apply: impl Fn(&mut State) + Send + Sync + 'static) -> Self {
        self.permanent_effect_with(move |state, _| apply(state))
    }

    /// Adds a [permanent effect](Self::permanent_effect) that also receives the task's argument.
    pub fn permanent_effect_with(
        self,
        apply: impl Fn(&mut State, Argument) + Send + Sync + 'static,
    ) -> Self {
        self.push_effect(EffectKind::Permanent, Arc::new(apply))
    }

    fn push_effect(mut self, kind: EffectKind, apply: Arc<Change<State, Argument>>) -> Self {
        self.effects.push(Effect { kind, apply: Closure(apply) });
        self
    }

    pub(crate) fn apply_only(&self, kind: EffectKind, state: &mut State, argument: Argument) {
        for effect in self.effects.iter().filter(|effect| effect.kind == kind) {
            (effect.apply)(state, argument);
        }
    }
}

pub(crate) type Change<State, Argument> = dyn Fn(&mut State, Argument) + Send + Sync;

#[derive(Clone, Debug)]
pub(crate) struct Effect<State, Argument> {
    pub(crate) kind: EffectKind,
    pub(crate) apply: Closure<Change<State, Argument>>,
}

/// The numbers are part of a domain's fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EffectKind {
    Expected = 0,
    OnSuccess = 1,
    Permanent = 2,
}
