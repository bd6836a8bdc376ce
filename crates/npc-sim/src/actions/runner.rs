//! Two systems for each type of action. One stops those that were interrupted, ahead of all actions of
//! any type. The other starts, ticks and stops the intents that are awake.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use throng::{Schema, SystemConfig};

use super::action::{Action, Progress};
use super::assembly::Payload;
use super::conversations::TALK_RANGE;
use super::effects::{Effect, Effects, NeedChanges};
use super::joint_runner::{run_joint_action, steer_parties};
use super::role::Role;
use super::situation::{Context, ContextParam, Purpose};
use crate::agents::Decay;
use crate::intents::{Awake, Intent, Phase, Requester, Target};
use crate::map::{are_adjacent, chebyshev_distance};
use crate::prelude::*;

/// The part of the rules that is about actions. `F` is the game's facts.
#[derive(Resource, Clone)]
#[resource(name = "npc.ActionRules", transient)]
pub(crate) struct ActionRules<F: Data> {
    /// By name, so that the order of adding has no effect.
    pub(crate) types: Arc<Vec<ActionType>>,
    pub(crate) accepts_talk: Arc<dyn Fn(&F) -> bool + Send + Sync>,
}

impl<F: Data> ActionRules<F> {
    pub(crate) fn get(&self, kind: ActionKind) -> Option<&ActionType> {
        self.types.iter().find(|action| action.kind == kind)
    }
}

/// What the rules know of a type of action.
#[derive(Clone, Copy)]
pub(crate) struct ActionType {
    pub(crate) name: &'static str,
    pub(crate) kind: ActionKind,
    pub(crate) type_id: TypeId,
    pub(crate) rust_name: &'static str,
    pub(crate) roles: &'static [Role],
    pub(crate) stop_system: fn() -> SystemConfig,
    pub(crate) run_system: fn() -> SystemConfig,
    pub(crate) add_to_schema: fn(Schema) -> Schema,
    pub(crate) is_payload_of: fn(&World, Entity) -> bool,
}

impl ActionType {
    /// Lets a save that holds the action of this name open without it.
    pub(crate) fn discard(schema: Schema, name: &'static str) -> Schema {
        let [stop, run] = Self::system_names(name);
        schema.discard(&ActionKind::component_name(name)).discard(stop).discard(run)
    }

    pub(crate) fn of<G: Game, A: Action<G>>() -> Self {
        Self {
            name: A::NAME,
            kind: ActionKind::named(A::NAME),
            type_id: TypeId::of::<A>(),
            rust_name: type_name::<A>(),
            roles: A::ROLES,
            stop_system: || match Self::system_names(A::NAME) {
                [name, _] if const { A::ROLES.is_empty() } => stop_action::<G, A>.named(name),
                [name, _] => steer_parties::<G, A>.named(name),
            },
            run_system: || match Self::system_names(A::NAME) {
                [_, name] if const { A::ROLES.is_empty() } => run_action::<G, A>.named(name),
                [_, name] => run_joint_action::<G, A>.named(name),
            },
            add_to_schema: |schema| schema.component::<Payload<G, A>>(),
            is_payload_of: |world, intent| world.has::<Payload<G, A>>(intent),
        }
    }

    /// The prefix keeps an action apart from our stages and from an engine's own systems.
    pub(crate) fn system_names(action: &'static str) -> [&'static str; 2] {
        // A schedule wants a static name, so each is made once in a process.
        static NAMES: Mutex<BTreeMap<&str, [&str; 2]>> = Mutex::new(BTreeMap::new());
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let make = || ["stop", "action"].map(|stage| &*format!("npc.{stage}.{action}").leak());
        *names.entry(action).or_insert_with(make)
    }
}

fn stop_action<G: Game, A: Action<G>>(
    mut intents: Query<(Entity, &mut Intent, &mut Payload<G, A>), With<Awake>>,
    (decay, changes): (Res<Decay>, Res<Changes>),
    (mut effects, mut reports): (EventWriter<Effect>, EventWriter<Report<G>>),
) {
    if !changes.has_interrupted_action {
        return;
    }
    let lanes = (&mut effects, &mut reports);
    intents.par_for_each_with(lanes, |(effects, reports), (entity, intent, Payload(action, _))| {
        let mut effects = Effects::new(intent.agent, entity, &decay, effects, reports);
        stop_if_interrupted(intent, action, &mut effects);
    });
}

fn run_action<G: Game, A: Action<G>>(
    mut intents: Query<(Entity, &mut Intent, &mut Payload<G, A>), With<Awake>>,
    (parameters, facts): (ContextParam<G>, Query<&Facts<G>>),
    (mut effects, mut reports): (EventWriter<Effect>, EventWriter<Report<G>>),
    mut need_changes: EventWriter<NeedChanges>,
) {
    let context = Context::new(&parameters);
    intents.par_for_each_with(
        (&mut effects, &mut reports, &mut need_changes),
        |(effects, reports, need_changes), (entity, intent, Payload(action, _))| {
            let agent = intent.agent;
            if intent.watches_other_agent() && has_lost_other_agent(intent, &context) {
                effects.send_to(agent, Effect::Follow(entity));
            }
            let effects = &mut Effects::new(agent, entity, context.decay, effects, reports);
            stop_if_interrupted(intent, action, effects);
            let starts = intent.is_in(Phase::Ready);
            if !starts && !intent.is_in(Phase::Running) {
                return;
            }
            let Ok(Facts(facts)) = facts.get(agent) else { return };
            let situation = context.of(agent, Purpose::Action(entity));
            intent.needs_stop = true;
            if starts
                && let Some(spot) = intent.site_cell
                && intent.action != ActionKind::GO_TO
                && let Some(facing) = context.sites.facing(spot, context.terrain.0.grid())
            {
                effects.face(facing);
            }
            let progress = if starts {
                action.start(&situation, facts, effects)
            } else {
                action.tick(&situation, facts, effects)
            };
            match progress {
                Progress::Running => intent.phase = Phase::Running,
                Progress::Holding => intent.phase = Phase::Holding,
                Progress::Succeeded => intent.end(Outcome::Succeeded),
                Progress::Failed(failure) => intent.end(Outcome::Failed(failure)),
            }
            stop_if_interrupted(intent, action, effects);
            let restores = intent.restores.is_some() && progress == Progress::Succeeded;
            if (restores || effects.has_changed_need) && intent.requester == Requester::Task {
                need_changes.send_to(agent, NeedChanges);
            }
        },
    );
}

/// Fails the intent if the agent that it is aimed at is gone. If that has only got out of reach, the
/// intent goes back to approaching it, and this returns true.
fn has_lost_other_agent<G: Game>(intent: &mut Intent, context: &Context<'_, G>) -> bool {
    let Some(other) = intent.other_agent().and_then(|other| context.on_map(other)) else {
        intent.end(Outcome::Failed(Failure::PartnerGone));
        return false;
    };
    let (Target::Agent(_), Status::Active, Some(own)) =
        (intent.target, intent.status, context.on_map(intent.agent))
    else {
        return false;
    };
    let is_in_reach = match intent.phase {
        // The two were next to each other before this tick's steps. Asking more would let one that
        // keeps walking never be reached.
        Phase::Ready => chebyshev_distance(own.cell(), other.cell()) <= TALK_RANGE,
        _ => are_adjacent(context.terrain.0.grid(), own.cell(), other.cell()),
    };
    if !is_in_reach {
        intent.phase = Phase::Approaching;
    }
    !is_in_reach
}

#[inline]
fn stop_if_interrupted<G: Game>(
    intent: &mut Intent,
    action: &mut impl Action<G>,
    effects: &mut Effects<'_, G>,
) {
    if intent.needs_stop && !intent.is_acting() {
        intent.needs_stop = false;
        // One that begins again in this tick is active already.
        action.stop(intent.outcome().map_or(Status::Suspended, Status::Ended), effects);
    }
}
