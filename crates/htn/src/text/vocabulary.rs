//! The names that a game offers to its files.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::node::{Name, Read};
use crate::builder::DomainBuilder;
use crate::tasks::{Change, Closure, Getter, Watch};

/// The game's conditions, effects and operators, under the names by which a file uses them.
///
/// ```
/// use throng_htn::{DomainFile, Planner, Vocabulary};
///
/// let vocabulary = Vocabulary::<u32, &str>::new()
///     .condition("has a coin", |coins| *coins > 0)
///     .effect("pay", |coins| *coins -= 1)
///     .operator("buy", "bread");
/// let text = r#"
///     root = "shop"
///     primitive.shop = { operator = "buy", conditions = ["has a coin"], effects = ["pay"] }
/// "#;
/// let domain = vocabulary.read(&DomainFile::new("shopper.toml", text)?)?;
/// assert_eq!(Planner::new().plan(&domain, &1, 0)?.steps().len(), 1);
///
/// let error = vocabulary.read(&DomainFile::new("shopper.toml", text.replace("pay", "pya"))?);
/// assert_eq!(error.unwrap_err().to_string(), "shopper.toml:3: unknown effect `pya`; the nearest is `pay`");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
///
/// Each method that adds a name panics if it is there already for that kind of thing.
#[must_use]
#[derive(Clone, Debug)]
pub struct Vocabulary<State, Action, Argument = ()> {
    pub(super) conditions: Words<Getter<State, Argument, bool>>,
    pub(super) effects: Words<Closure<Change<State, Argument>>>,
    pub(super) operators: Words<Action>,
    pub(super) arguments: Words<Getter<State, Argument, Argument>>,
    pub(super) scores: Words<Getter<State, Argument, i32>>,
    pub(super) watches: Words<Watch<State>>,
    pub(super) domains: Words<DomainBuilder<State, Action, Argument>>,
    pub(super) version: u32,
}

impl<State: 'static, Action, Argument: Copy + Default + 'static>
    Vocabulary<State, Action, Argument>
{
    /// A vocabulary with no names.
    pub fn new() -> Self {
        Self {
            conditions: Words::new("condition"),
            effects: Words::new("effect"),
            operators: Words::new("operator"),
            arguments: Words::new("argument"),
            scores: Words::new("score"),
            watches: Words::new("value to watch"),
            domains: Words::new("domain"),
            version: 0,
        }
    }

    /// Names a condition of methods and primitive tasks. A file can also write `not` before it, and
    /// watch it.
    #[track_caller]
    pub fn condition(
        self,
        name: &str,
        holds: impl Fn(&State) -> bool + Send + Sync + 'static,
    ) -> Self {
        let holds = Arc::new(holds);
        let value = Arc::clone(&holds);
        self.condition_with(name, move |state, _| holds(state)).watch(name, move |it| value(it))
    }

    /// Names a condition that also receives the task's argument, and so cannot be watched.
    #[track_caller]
    pub fn condition_with(
        mut self,
        name: &str,
        holds: impl Fn(&State, Argument) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.conditions.add(name, Closure(Arc::new(holds)));
        self
    }

    /// Names an effect. The file says whether it is plain, expected or permanent.
    #[track_caller]
    pub fn effect(self, name: &str, apply: impl Fn(&mut State) + Send + Sync + 'static) -> Self {
        self.effect_with(name, move |state, _| apply(state))
    }

    /// Names an effect that also receives the task's argument.
    #[track_caller]
    pub fn effect_with(
        mut self,
        name: &str,
        apply: impl Fn(&mut State, Argument) + Send + Sync + 'static,
    ) -> Self {
        self.effects.add(name, Closure(Arc::new(apply)));
        self
    }

    /// Names an action, which any number of primitive tasks can have.
    #[track_caller]
    pub fn operator(mut self, name: &str, action: Action) -> Self {
        self.operators.add(name, action);
        self
    }

    /// Names a way to compute [the argument of a subtask](crate::Method::subtask_with).
    #[track_caller]
    pub fn argument(
        mut self,
        name: &str,
        compute: impl Fn(&State, Argument) -> Argument + Send + Sync + 'static,
    ) -> Self {
        self.arguments.add(name, Closure(Arc::new(compute)));
        self
    }

    /// Names a [score](crate::Method::score) for the methods of utility tasks.
    #[track_caller]
    pub fn score(self, name: &str, score: impl Fn(&State) -> i32 + Send + Sync + 'static) -> Self {
        self.score_with(name, move |state, _| score(state))
    }

    /// Names a score that also receives the task's argument.
    #[track_caller]
    pub fn score_with(
        mut self,
        name: &str,
        score: impl Fn(&State, Argument) -> i32 + Send + Sync + 'static,
    ) -> Self {
        self.scores.add(name, Closure(Arc::new(score)));
        self
    }

    /// Names a value that a file can [watch](DomainBuilder::watch).
    #[track_caller]
    pub fn watch<Value: PartialEq>(
        mut self,
        name: &str,
        value: impl Fn(&State) -> Value + Send + Sync + 'static,
    ) -> Self {
        self.watches.add(name, Watch::new(name, value));
        self
    }

    /// Names a sub-domain that is written in code, for a file to plug into its slots.
    #[track_caller]
    pub fn domain(mut self, name: &str, tasks: DomainBuilder<State, Action, Argument>) -> Self {
        self.domains.add(name, tasks);
        self
    }

    /// Sets a number that is mixed into the [fingerprint](crate::Domain::fingerprint) of every
    /// domain that it reads. Raise it after changing what a name stands for. The default is 0.
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Every action that a domain which it reads can have.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        let primitives = self.domains.by_name.values().flat_map(|domain| &domain.primitives);
        self.operators.by_name.values().chain(primitives.map(|task| &task.action))
    }
}

impl<State: 'static, Action, Argument: Copy + Default + 'static> Default
    for Vocabulary<State, Action, Argument>
{
    fn default() -> Self {
        Self::new()
    }
}

/// The names of one kind of thing.
#[derive(Clone, Debug)]
pub(super) struct Words<Meaning> {
    kind: &'static str,
    pub(super) by_name: BTreeMap<String, Meaning>,
}

impl<Meaning> Words<Meaning> {
    fn new(kind: &'static str) -> Self {
        Self { kind, by_name: BTreeMap::new() }
    }

    #[track_caller]
    fn add(&mut self, name: &str, meaning: Meaning) {
        let is_new = self.by_name.insert(name.into(), meaning).is_none();
        assert!(is_new, "the vocabulary has the {} `{name}` twice; rename one", self.kind);
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    pub(super) fn find(&self, name: Name<'_>) -> Read<&Meaning> {
        self.by_name.get(name.text).ok_or_else(|| name.unknown(self.kind, self.names()))
    }
}
