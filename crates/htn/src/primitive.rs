//! Primitive tasks: the steps that plans are made of.

use std::fmt;
use std::sync::Arc;

use crate::condition::Conditions;

/// A task that an agent carries out directly: an action, its conditions and its effects.
///
/// Conditions and effects must depend on the state alone, because the planner also runs them for
/// steps that it later abandons. Effects of both kinds run in the order in which they were added.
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
/// let domain = Domain::builder().primitive(search).build("search")?;
///
/// let mut guard = Guard { stamina: 3, sees_thief: false };
/// let plan = Planner::new().plan(&domain, &guard)?;
/// domain.apply_effects(plan.steps()[0], &mut guard);
/// assert_eq!(guard, Guard { stamina: 2, sees_thief: false });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[derive(Debug)]
pub struct Primitive<State, Action> {
    pub(crate) name: Arc<str>,
    pub(crate) action: Action,
    pub(crate) conditions: Conditions<State>,
    effects: Vec<Effect<State>>,
}

impl<State, Action> Primitive<State, Action> {
    /// A task with no conditions and no effects. The planner never looks inside `action`.
    pub fn new(name: &str, action: Action) -> Self {
        Self { name: name.into(), action, conditions: Conditions::new(), effects: Vec::new() }
    }

    /// Adds a condition that must hold before this step. Testing stops at the first that fails.
    pub fn condition(
        mut self,
        name: &str,
        holds: impl Fn(&State) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.conditions.push(name, holds);
        self
    }

    /// Adds an effect that changes the planning state and, when the step succeeds, the real state
    /// (see [`Domain::apply_effects`](crate::Domain::apply_effects)).
    pub fn effect(self, apply: impl Fn(&mut State) + Send + Sync + 'static) -> Self {
        self.with_effect(EffectKind::OnSuccess, apply)
    }

    /// Adds an effect that changes only the planning state. Use it for what the world brings
    /// about and the game then observes, such as arriving somewhere.
    pub fn expected_effect(self, apply: impl Fn(&mut State) + Send + Sync + 'static) -> Self {
        self.with_effect(EffectKind::Expected, apply)
    }

    fn with_effect(
        mut self,
        kind: EffectKind,
        apply: impl Fn(&mut State) + Send + Sync + 'static,
    ) -> Self {
        self.effects.push(Effect { kind, apply: Box::new(apply) });
        self
    }

    pub(crate) fn apply_to_planning_state(&self, state: &mut State) {
        for effect in &self.effects {
            (effect.apply)(state);
        }
    }

    pub(crate) fn apply_to_real_state(&self, state: &mut State) {
        for effect in &self.effects {
            if effect.kind == EffectKind::OnSuccess {
                (effect.apply)(state);
            }
        }
    }
}

struct Effect<State> {
    kind: EffectKind,
    apply: Box<dyn Fn(&mut State) + Send + Sync>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum EffectKind {
    Expected,
    OnSuccess,
}

impl<State> fmt::Debug for Effect<State> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(formatter)
    }
}
