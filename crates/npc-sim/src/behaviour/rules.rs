//! Authoring: everything about a game that is code rather than state.

use std::collections::BTreeMap;

use throng::Schema;
use throng_htn::{Limits, Planner};

use super::operator::{Domain, Vocabulary};
use crate::actions::{
    Action, ActionRules, ActionType, Context, GoTo, Idle, Purpose, Sit, Situation, Talk, UseObject,
};
use crate::agents::Decay;
use crate::prelude::*;

pub(crate) type SchemaChange = Arc<dyn Fn(Schema) -> Schema + Send + Sync>;
type Sensor<G> = Arc<dyn Fn(&Situation<'_, G>, &mut <G as Game>::Facts) + Send + Sync>;

/// A game's kinds of agent, sensors, needs, animation states and actions.
///
/// Rules are code, so a save does not hold them: build them again to load it. For results to be
/// repeatable, a closure must depend only on its arguments and on constants.
#[derive(derive_more::Debug)]
#[debug("Rules {{ game: {:?}, .. }}", G::NAME)]
#[must_use]
pub struct Rules<G: Game> {
    /// By the index of the kind.
    kinds: Vec<Option<Kind<G>>>,
    pub(crate) vocabulary: Option<Arc<Vocabulary<G>>>,
    pub(crate) sensors: Vec<Sensor<G>>,
    pub(crate) needs: Vec<(Need, &'static str)>,
    pub(crate) decay: Decay,
    pub(crate) item_kinds: BTreeMap<ItemKind, &'static str>,
    pub(crate) job_kinds: BTreeMap<JobKind, &'static str>,
    animations: Vec<(Animation, &'static str)>,
    pub(crate) actions: ActionRules<G::Facts>,
    retired_actions: Vec<&'static str>,
    pub(crate) plan_limits: Limits,
    pub(crate) schema_changes: Vec<SchemaChange>,
    /// They come after the others, and so take their place in saves of that format.
    pub(crate) format_1_changes: Vec<SchemaChange>,
}

struct Kind<G: Game> {
    name: &'static str,
    /// The domain that the rules were built with.
    own: Arc<Domain<G>>,
    /// The same, unless a reload has replaced it.
    running: Arc<Domain<G>>,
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
            vocabulary: None,
            sensors: Vec::new(),
            needs: Vec::new(),
            decay: Decay::default(),
            item_kinds: BTreeMap::new(),
            job_kinds: BTreeMap::new(),
            animations: Vec::new(),
            actions: ActionRules { types: Arc::default(), accepts_talk: Arc::new(|_| true) },
            retired_actions: Vec::new(),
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
        let own = Arc::new(domain);
        let new = Kind { name, running: own.clone(), own };
        if let Some(Kind { name: earlier, .. }) = self.kinds[kind.index()].replace(new) {
            panic!(
                "the kinds `{earlier}` and `{name}` are both {kind:?}; give each its own number"
            );
        }
        self
    }

    /// Sets the names that a [reloaded](crate::Simulation::reload) file can use, and adds the actions
    /// of all their operators. Panics if the rules have a vocabulary already.
    #[track_caller]
    pub fn vocabulary(mut self, vocabulary: Vocabulary<G>) -> Self {
        assert!(self.vocabulary.is_none(), "rules have one vocabulary; put all names into it");
        for action in vocabulary.actions().filter_map(|operator| operator.action) {
            self.add_action(action);
        }
        Self { vocabulary: Some(Arc::new(vocabulary)), ..self }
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
        self.sensors.push(Arc::new(sense));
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
        self.actions.accepts_talk = Arc::new(agrees);
        self
    }

    /// Sets how deep and how long one search for a plan may be, for all kinds of agent.
    pub fn plan_limits(mut self, limits: Limits) -> Self {
        self.plan_limits = limits;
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
        self.schema_changes.push(Arc::new(move |schema| ActionType::discard(schema, name)));
        self
    }

    /// The name of a kind of agent.
    pub fn kind_name(&self, kind: AgentKind) -> Option<&'static str> {
        Some(self.kinds.get(kind.index())?.as_ref()?.name)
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
        self.actions.get(action).map(|known| known.name)
    }

    /// Puts the rules into a world, and apart from them the parts that lower layers read. Reloads
    /// belong to the state that made them, so they are left behind.
    pub(crate) fn install(self: &Arc<Self>, world: &mut World) {
        world.insert_resource(InstalledRules(self.with_domains(|_| None)));
        world.insert_resource(self.actions.clone());
        world.insert_resource(self.decay);
    }

    #[inline]
    pub(super) fn sense(&self, context: &Context<'_, G>, agent: Entity, facts: &mut G::Facts) {
        for (index, sensor) in self.sensors.iter().enumerate() {
            sensor(&context.of(agent, Purpose::Sensor(index)), facts);
        }
    }

    /// The kind must have been checked.
    #[inline]
    pub(crate) fn domain(&self, kind: AgentKind) -> &Domain<G> {
        &self.checked_kind(kind).running
    }

    /// The domain that they were built with, whatever has been reloaded.
    pub(crate) fn own_domain(&self, kind: AgentKind) -> &Domain<G> {
        &self.checked_kind(kind).own
    }

    #[inline]
    fn checked_kind(&self, kind: AgentKind) -> &Kind<G> {
        self.kinds[kind.index()].as_ref().expect("agents are of kinds that the rules have")
    }

    /// Rules in which each kind runs by the domain that `reloaded` gives, or else by its own.
    pub(crate) fn with_domains(
        self: &Arc<Self>,
        reloaded: impl Fn(AgentKind) -> Option<Arc<Domain<G>>>,
    ) -> Arc<Self> {
        let wanted = |kind, it: &Kind<G>| reloaded(kind).unwrap_or_else(|| it.own.clone());
        let numbered = || AgentKind::all().zip(self.kinds.iter().map(Option::as_ref));
        if numbered()
            .all(|(kind, it)| it.is_none_or(|it| Arc::ptr_eq(&it.running, &wanted(kind, it))))
        {
            return self.clone();
        }
        let change =
            |kind, it: &Kind<G>| Kind { running: wanted(kind, it), own: it.own.clone(), ..*it };
        Arc::new(Self {
            kinds: numbered().map(|(kind, it)| Some(change(kind, it?))).collect(),
            vocabulary: self.vocabulary.clone(),
            sensors: self.sensors.clone(),
            needs: self.needs.clone(),
            item_kinds: self.item_kinds.clone(),
            job_kinds: self.job_kinds.clone(),
            animations: self.animations.clone(),
            actions: self.actions.clone(),
            retired_actions: self.retired_actions.clone(),
            schema_changes: self.schema_changes.clone(),
            format_1_changes: self.format_1_changes.clone(),
            ..**self
        })
    }

    /// A planner reserves memory for each step that it may take, and most domains need few.
    pub(super) fn planner(&self) -> GamePlanner<G> {
        let limits = self.plan_limits;
        if self.vocabulary.is_some() {
            // It is kept across a reload, which may bring a domain of any size.
            return Planner::with_limits(limits);
        }
        let most = self.kinds().map(|(kind, _)| self.domain(kind).max_work(limits)).max();
        Planner::with_limits(Limits::new(limits.depth, most.unwrap_or(0) as u16))
    }

    /// By number.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = (AgentKind, &'static str)> {
        AgentKind::all().filter_map(|kind| Some((kind, self.kind_name(kind)?)))
    }

    pub(crate) fn check_kind(&self, kind: AgentKind) -> Result<(), Error> {
        self.kind_name(kind).map(drop).ok_or(Error::UnknownKind(kind))
    }

    #[track_caller]
    fn add_action(&mut self, action: ActionType) {
        if let Some(known) = self.actions.get(action.kind) {
            assert!(
                known.type_id == action.type_id,
                "the actions `{}` and `{}` cannot be told apart by name; change the `NAME` of one",
                known.rust_name,
                action.rust_name,
            );
            return;
        }
        let types = Arc::make_mut(&mut self.actions.types);
        types.insert(types.partition_point(|known| known.name < action.name), action);
        self.check_retired_actions();
    }

    /// A load would discard the payloads of an action that is both in use and retired.
    #[track_caller]
    fn check_retired_actions(&self) {
        let is_retired = |action: &&ActionType| self.retired_actions.contains(&action.name);
        if let Some(ActionType { name, rust_name, .. }) = self.actions.types.iter().find(is_retired)
        {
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

pub(crate) type GamePlanner<G> = Planner<<G as Game>::Facts, <G as Game>::Argument>;

/// A planner that is made when it is first needed, which in many games is never.
pub(crate) type LazyPlanner<G> = Option<GamePlanner<G>>;
