//! Two systems for each type of action. One stops those that were interrupted, ahead of all actions of
//! any type. The other starts, ticks and stops the intents that are awake.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{Schema, SystemConfig};

use super::conversations::{EARSHOT, distance};
use super::{Effect, Effects, NeedChanges};
use crate::changes::Changes;
use crate::events::Report;
use crate::game::Facts;
use crate::intents::{Awake, Intent, Phase, Requester, Target};
use crate::movement::are_adjacent;
use crate::rules::InstalledRules;
use crate::situation::{Purpose, Surroundings, SurroundingsParam};
use crate::{Action, ActionKind, Failure, Game, Outcome, Progress, Status};

/// An action's value, as a component of its intent.
#[derive(Component, Serialize, Deserialize)]
#[component(name = ActionType::component_name(A::NAME))]
#[serde(bound = "")]
pub(crate) struct Payload<G: Game, A: Action<G>>(pub(crate) A, pub(super) PhantomData<G>);

/// What the rules know of a type of action.
#[derive(Clone, Copy)]
pub(crate) struct ActionType {
    pub(crate) name: &'static str,
    pub(crate) kind: ActionKind,
    pub(crate) type_id: TypeId,
    pub(crate) rust_name: &'static str,
    pub(crate) stop_system: fn() -> SystemConfig,
    pub(crate) run_system: fn() -> SystemConfig,
    pub(crate) add_to_schema: fn(Schema) -> Schema,
    pub(crate) is_payload_of: fn(&World, Entity) -> bool,
}

impl ActionType {
    /// Lets a save that holds the action of this name open without it.
    pub(crate) fn discard(schema: Schema, name: &'static str) -> Schema {
        let [stop, run] = Self::system_names(name);
        schema.discard(&Self::component_name(name)).discard(stop).discard(run)
    }

    pub(crate) fn of<G: Game, A: Action<G>>() -> Self {
        Self {
            name: A::NAME,
            kind: Self::kind_of::<G, A>(),
            type_id: TypeId::of::<A>(),
            rust_name: type_name::<A>(),
            stop_system: || stop_action::<G, A>.named(Self::system_names(A::NAME)[0]),
            run_system: || run_action::<G, A>.named(Self::system_names(A::NAME)[1]),
            add_to_schema: |schema| schema.component::<Payload<G, A>>(),
            is_payload_of: |world, intent| world.has::<Payload<G, A>>(intent),
        }
    }

    #[inline]
    pub(crate) fn kind_of<G: Game, A: Action<G>>() -> ActionKind {
        const { ActionKind::named(A::NAME) }
    }

    pub(crate) fn component_name(action: &str) -> String {
        format!("npc.Action<{action}>")
    }

    /// Undoes `component_name`.
    pub(crate) fn name_in(component: &str) -> Option<&str> {
        component.strip_prefix("npc.Action<")?.strip_suffix('>')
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
    (rules, changes): (Res<InstalledRules<G>>, Res<Changes>),
    (mut effects, mut reports): (EventWriter<Effect>, EventWriter<Report<G>>),
) {
    if !changes.has_interrupted_action {
        return;
    }
    intents.par_for_each_with(
        (&mut effects, &mut reports),
        |(effects, reports), (entity, intent, Payload(action, _))| {
            let (agent, decay, has_changed_need) = (intent.agent, &rules.0.decay, false);
            let mut effects =
                Effects { agent, intent: entity, decay, effects, reports, has_changed_need };
            stop_if_interrupted(intent, action, &mut effects);
        },
    );
}

fn run_action<G: Game, A: Action<G>>(
    mut intents: Query<(Entity, &mut Intent, &mut Payload<G, A>), With<Awake>>,
    (surroundings, facts): (SurroundingsParam<G>, Query<&Facts<G>>),
    (mut effects, mut reports): (EventWriter<Effect>, EventWriter<Report<G>>),
    mut need_changes: EventWriter<NeedChanges>,
) {
    let around = Surroundings::new(&surroundings);
    intents.par_for_each_with(
        (&mut effects, &mut reports, &mut need_changes),
        |(effects, reports, need_changes), (entity, intent, Payload(action, _))| {
            let (agent, decay, has_changed_need) = (intent.agent, &around.rules.decay, false);
            if intent.watches_other_agent() && has_lost_other_agent(intent, &around) {
                effects.send_to(agent, Effect::Follow(entity));
            }
            let effects =
                &mut Effects { agent, intent: entity, decay, effects, reports, has_changed_need };
            stop_if_interrupted(intent, action, effects);
            let starts = intent.is_in(Phase::Ready);
            if !starts && !intent.is_in(Phase::Running) {
                return;
            }
            let Ok(Facts(facts)) = facts.get(agent) else { return };
            let situation = around.of(agent, Purpose::Action(entity));
            intent.needs_stop = true;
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
fn has_lost_other_agent<G: Game>(intent: &mut Intent, around: &Surroundings<'_, G>) -> bool {
    let Some(other) = intent.other_agent().and_then(|other| around.on_map(other)) else {
        intent.end(Outcome::Failed(Failure::PartnerGone));
        return false;
    };
    let (Target::Agent(_), Status::Active, Some(own)) =
        (intent.target, intent.status, around.on_map(intent.agent))
    else {
        return false;
    };
    let is_in_reach = match intent.phase {
        // The two were next to each other before this tick's steps. Asking more would let one that
        // keeps walking never be reached.
        Phase::Ready => distance(own.cell(), other.cell()) <= EARSHOT,
        _ => are_adjacent(around.terrain.0.grid(), own.cell(), other.cell()),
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

impl<G: Game, A: Action<G>> Payload<G, A> {
    pub(crate) fn new(action: A) -> Self {
        Self(action, PhantomData)
    }
}

impl<G: Game, A: Action<G>> Clone for Payload<G, A> {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl<G: Game, A: Action<G>> Hash for Payload<G, A> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl<G: Game, A: Action<G>> fmt::Debug for Payload<G, A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
