//! One system for each type of action, which starts, ticks and stops the intents that are awake.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{Schema, SystemConfig};

use super::{Effect, Effects};
use crate::events::Report;
use crate::game::Facts;
use crate::intents::{Awake, Intent, Phase};
use crate::situation::{Purpose, Surroundings, SurroundingsParam};
use crate::{Action, ActionKind, Game, Outcome, Progress, Status};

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
    pub(crate) system: fn() -> SystemConfig,
    pub(crate) add_to_schema: fn(Schema) -> Schema,
    pub(crate) is_payload_of: fn(&World, Entity) -> bool,
}

impl ActionType {
    pub(crate) fn of<G: Game, A: Action<G>>() -> Self {
        Self {
            name: A::NAME,
            kind: Self::kind_of::<G, A>(),
            type_id: TypeId::of::<A>(),
            rust_name: type_name::<A>(),
            system: || run_action::<G, A>.named(Self::system_name(A::NAME)),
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
    pub(crate) fn system_name(action: &'static str) -> &'static str {
        // A schedule wants a static name, so each is made once in a process.
        static NAMES: Mutex<BTreeMap<&str, &str>> = Mutex::new(BTreeMap::new());
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        names.entry(action).or_insert_with(|| format!("npc.action.{action}").leak())
    }
}

fn run_action<G: Game, A: Action<G>>(
    mut intents: Query<(Entity, &mut Intent, &mut Payload<G, A>), With<Awake>>,
    (surroundings, facts): (SurroundingsParam<G>, Query<&Facts<G>>),
    (mut effects, mut reports): (EventWriter<Effect>, EventWriter<Report<G>>),
) {
    let around = Surroundings::new(&surroundings);
    intents.par_for_each_with(
        (&mut effects, &mut reports),
        |(effects, reports), (entity, intent, Payload(action, _))| {
            let (agent, decay) = (intent.agent, &around.rules.decay);
            let effects = &mut Effects { agent, intent: entity, decay, effects, reports };
            stop_if_interrupted(intent, action, effects);
            let starts = intent.is_in(Phase::Ready);
            if !starts && !intent.is_in(Phase::Running) {
                return;
            }
            let Ok(Facts(facts)) = facts.get(agent) else { return };
            let situation = around.of(agent, Purpose::Action(entity));
            intent.owes_stop = true;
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
        },
    );
}

#[inline]
fn stop_if_interrupted<G: Game>(
    intent: &mut Intent,
    action: &mut impl Action<G>,
    effects: &mut Effects<'_, G>,
) {
    if intent.owes_stop && !intent.is_acting() {
        intent.owes_stop = false;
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
