//! Authoring: everything about a game that is code rather than state.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use throng::prelude::*;
use throng_htn::Limits;

use crate::actions::ActionType;
use crate::agent::Decay;
use crate::saves::SchemaChange;
use crate::{
    Action, ActionKind, AgentKind, Animation, Domain, Error, Format1Migration, Game, GoTo, Idle,
    Migration, Need, Sit, Situation, Talk, UseObject,
};

type Sensor<G> = Box<dyn Fn(&Situation<'_, G>, &mut <G as Game>::Facts) + Send + Sync>;
type Consent<G> = Box<dyn Fn(&<G as Game>::Facts) -> bool + Send + Sync>;

/// A game's kinds of agent, sensors, needs, animation states and actions.
///
/// Rules are code, so a save does not hold them: build them again to load it. For results to be
/// repeatable, a closure must depend only on its arguments and on constants.
#[must_use]
pub struct Rules<G: Game> {
    /// By the index of the kind.
    kinds: Vec<Option<(&'static str, Domain<G>)>>,
    pub(crate) sensors: Vec<Sensor<G>>,
    pub(crate) needs: Vec<(Need, &'static str)>,
    pub(crate) decay: Decay,
    animations: Vec<(Animation, &'static str)>,
    /// By name, so that the order of adding has no effect.
    pub(crate) actions: Vec<ActionType>,
    retired_actions: Vec<&'static str>,
    pub(crate) accepts_talk: Consent<G>,
    pub(crate) plan_limits: Limits,
    pub(crate) schema_changes: Vec<SchemaChange>,
    /// They come after the others, and so take their place in saves of that format.
    pub(crate) format_1_changes: Vec<SchemaChange>,
}

#[derive(Resource)]
#[resource(name = "npc.Rules", transient)]
pub(crate) struct InstalledRules<G: Game>(pub(crate) Arc<Rules<G>>);

impl<G: Game> Clone for InstalledRules<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G: Game> Rules<G> {
    /// Rules with the built-in actions, and no kind of agent yet.
    pub fn new() -> Self {
        let rules = Self {
            kinds: Vec::new(),
            sensors: Vec::new(),
            needs: Vec::new(),
            decay: Decay::default(),
            animations: Vec::new(),
            actions: Vec::new(),
            retired_actions: Vec::new(),
            accepts_talk: Box::new(|_| true),
            plan_limits: Limits::default(),
            schema_changes: Vec::new(),
            format_1_changes: Vec::new(),
        };
        rules
            .action::<GoTo>()
            .action::<Idle>()
            .action::<Sit>()
            .action::<Talk>()
            .action::<UseObject>()
    }

    /// Adds a kind of agent, and the actions that its domain requests. Panics if it is there already.
    #[track_caller]
    pub fn kind(mut self, kind: AgentKind, name: &'static str, domain: Domain<G>) -> Self {
        for action in domain.actions().filter_map(|(_, operator)| operator.action) {
            self.add_action(action);
        }
        self.kinds.resize_with(self.kinds.len().max(kind.index() + 1), || None);
        if let Some((earlier, _)) = self.kinds[kind.index()].replace((name, domain)) {
            panic!(
                "the kinds `{earlier}` and `{name}` are both {kind:?}; give each its own number"
            );
        }
        self
    }

    /// Adds a sensor, which updates an agent's facts from what it can see.
    ///
    /// Sensors run in the order of adding: once in each [sensing period](crate::Settings), in the
    /// tick after the globals change, before the agent makes a new plan, and before it gives one up
    /// because the next step's conditions fail. They also run just before and after the agent's own task
    /// changes a need, to tell that from what the world does.
    pub fn sensor(
        mut self,
        sense: impl Fn(&Situation<'_, G>, &mut G::Facts) + Send + Sync + 'static,
    ) -> Self {
        self.sensors.push(Box::new(sense));
        self
    }

    /// Adds a need that falls from full to empty in `lasts`. Panics if it is there already.
    #[track_caller]
    pub fn need(mut self, need: Need, name: &'static str, lasts: Duration) -> Self {
        if let Some((_, earlier)) = self.needs.iter().find(|known| known.0 == need) {
            panic!(
                "the needs `{earlier}` and `{name}` are both {need:?}; give each its own number"
            );
        }
        self.needs.push((need, name));
        self.decay.declare(need, lasts);
        self
    }

    /// Names one of the game's animation states, or renames one of ours. Panics at a second name.
    #[track_caller]
    pub fn animation(mut self, animation: Animation, name: &'static str) -> Self {
        if let Some((_, earlier)) = self.animations.iter().find(|known| known.0 == animation) {
            panic!(
                "the animations `{earlier}` and `{name}` are the same; give each its own number"
            );
        }
        self.animations.push((animation, name));
        self
    }

    /// Adds an action, so that it can be ordered. Panics if another type has its name.
    #[track_caller]
    pub fn action<A: Action<G>>(mut self) -> Self {
        self.add_action(ActionType::of::<G, A>());
        self
    }

    /// Decides from its facts whether an agent whose head is free agrees to talk. By default it does.
    pub fn accepts_talk(
        mut self,
        agrees: impl Fn(&G::Facts) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.accepts_talk = Box::new(agrees);
        self
    }

    /// Sets how deep and how long one search for a plan may be, for all kinds of agent.
    pub fn plan_limits(mut self, limits: Limits) -> Self {
        self.plan_limits = limits;
        self
    }

    /// Opens the saves of an older [`Game::VERSION`].
    pub fn migration(mut self, migration: Migration<G>) -> Self {
        self.schema_changes.extend(migration.changes);
        self
    }

    /// Opens saves of format 1 after the game's types have been added to or reordered.
    pub fn format_1_migration(mut self, migration: Format1Migration<G>) -> Self {
        self.format_1_changes.extend(migration.changes);
        self
    }

    /// Opens saves that hold an action which the game no longer has. Its requests are cancelled.
    ///
    /// To change what an action's fields mean, give it a new name and retire the old one. Panics if
    /// the rules have an action of this name, now or later.
    #[track_caller]
    pub fn retired_action(mut self, name: &'static str) -> Self {
        self.retired_actions.push(name);
        self.check_retired_actions();
        self.schema_changes.push(Box::new(move |schema| ActionType::discard(schema, name)));
        self
    }

    /// The name of a kind of agent.
    pub fn kind_name(&self, kind: AgentKind) -> Option<&'static str> {
        Some(self.kinds.get(kind.index())?.as_ref()?.0)
    }

    /// The name of an animation state. Ours are lower-case words: `idle`, `walk` and so on.
    pub fn animation_name(&self, animation: Animation) -> Option<&'static str> {
        self.animations().find(|known| known.0 == animation).map(|known| known.1)
    }

    /// Every animation state with its name: ours, and then the game's in the order of adding.
    pub fn animations(&self) -> impl Iterator<Item = (Animation, &'static str)> {
        let is_renamed = |built_in| self.animations.iter().any(|own| own.0 == built_in);
        let built_in = Animation::BUILT_IN.into_iter().filter(move |known| !is_renamed(known.0));
        built_in.chain(self.animations.iter().copied())
    }

    /// Every need with its name, in the order of adding.
    pub fn needs(&self) -> impl Iterator<Item = (Need, &'static str)> {
        self.needs.iter().copied()
    }

    /// The name of an action.
    pub fn action_name(&self, action: ActionKind) -> Option<&'static str> {
        self.actions.iter().find(|known| known.kind == action).map(|known| known.name)
    }

    /// The kind must have been checked.
    #[inline]
    pub(crate) fn domain(&self, kind: AgentKind) -> &Domain<G> {
        &self.kinds[kind.index()].as_ref().expect("agents are of kinds that the rules have").1
    }

    /// By number.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = (AgentKind, &'static str)> {
        AgentKind::all().filter_map(|kind| Some((kind, self.kind_name(kind)?)))
    }

    pub(crate) fn check_kind(&self, kind: AgentKind) -> Result<(), Error> {
        self.kind_name(kind).map(drop).ok_or(Error::UnknownKind(kind))
    }

    pub(crate) fn check_need(&self, need: Need) -> Result<(), Error> {
        self.needs.iter().any(|known| known.0 == need).then_some(()).ok_or(Error::UnknownNeed(need))
    }

    #[track_caller]
    fn add_action(&mut self, action: ActionType) {
        if let Some(known) = self.actions.iter().find(|known| known.kind == action.kind) {
            assert!(
                known.type_id == action.type_id,
                "the actions `{}` and `{}` cannot be told apart by name; change the `NAME` of one",
                known.rust_name,
                action.rust_name,
            );
            return;
        }
        let place = self.actions.partition_point(|known| known.name < action.name);
        self.actions.insert(place, action);
        self.check_retired_actions();
    }

    /// A load would discard the payloads of an action that is both in use and retired.
    #[track_caller]
    fn check_retired_actions(&self) {
        if let Some(action) = self.actions.iter().find(|it| self.retired_actions.contains(&it.name))
        {
            let ActionType { name, rust_name, .. } = action;
            panic!(
                "the action `{name}` is retired, but `{rust_name}` has that name; change its `NAME`"
            );
        }
    }
}

impl<G: Game> Default for Rules<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> fmt::Debug for Rules<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Rules").field("game", &G::NAME).finish_non_exhaustive()
    }
}
