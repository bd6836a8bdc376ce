//! How the two systems see agents, and steer their intents.

use crate::actions::Payload;
use crate::agents::{OnMap, Position};
use crate::behaviour::{Brain, BrainData, Flag};
use crate::intents::{
    Body, Intent, Interrupt, NeedsArbitration, Patience, Phase, Requester, Target,
};
use crate::map::Keyring;
use crate::prelude::*;

type Traits = (&'static AgentId, &'static Position, Option<&'static Keyring>);

pub(super) type Agents<'w, G> = Query<'w, (Traits, &'static mut Body, BrainData<G>), With<OnMap>>;

/// The intents of one action.
pub(super) type Intents<'w, G, A> =
    Query<'w, (Entity, &'static mut Intent, &'static mut Payload<G, A>, Option<&'static Patience>)>;

/// An agent on the map.
pub(super) struct Worker<'a, G: Game> {
    pub(super) id: Uuid,
    pub(super) cell: Cell,
    pub(super) keys: Keys,
    pub(super) body: &'a mut Body,
    pub(super) brain: Brain<'a, G>,
}

impl<'a, G: Game> Worker<'a, G> {
    pub(super) fn of(agents: &'a mut Agents<'_, G>, agent: Entity) -> Option<Self> {
        let ((id, position, keys), body, brain) = agents.get_mut(agent).ok()?;
        let (keys, brain) = (Keyring::keys_of(keys), Brain::of(brain));
        Some(Self { id: id.0, cell: position.0, keys, body, brain })
    }

    /// Whether the intent goes on. One whose plan was dropped in this tick hears of that in the next.
    pub(super) fn stands_by(&self, intent: &Intent) -> bool {
        intent.outcome().is_none()
            && (intent.requester != Requester::Task || self.brain.task.awaits(intent.request))
    }

    /// Whether the plan that last called [`bind_to_plan`](Self::bind_to_plan) still runs.
    pub(super) fn has_same_plan(&self) -> bool {
        self.brain.task.is(Flag::HoldsSites)
    }

    pub(super) fn bind_to_plan(&mut self) {
        self.brain.task.set(Flag::HoldsSites, true);
    }

    pub(super) fn send_to(&mut self, target: Target, intent: (Entity, &mut Intent)) {
        send_to(target, intent, (self.body, &mut self.brain.needs_arbitration));
    }
}

/// The next arbitration sets the agent off, if the intent is active then.
pub(crate) fn send_to(
    target: Target,
    (entity, intent): (Entity, &mut Intent),
    (body, needs_arbitration): (&mut Body, &mut Toggle<'_, NeedsArbitration>),
) {
    (intent.target, intent.phase) = (target, Phase::Approaching);
    body.interrupt(Interrupt::Restart, |entry| entry.intent == entity);
    needs_arbitration.set_enabled(true);
}

/// The intent hears of this in the next tick, before any interruption, so the outcome stands.
pub(super) fn end(intent: Entity, result: Result<(), Failure>, notices: &mut EventWriter<Notice>) {
    let outcome = result.map_or_else(Outcome::Failed, |()| Outcome::Succeeded);
    notices.send_to(intent, Notice::Ended(outcome));
}

/// Whether all who wait look again in this tick, for what comes with no news: a way that has opened, a
/// new key, or the end of a bar. They do so together, so that the nearest wins.
pub(super) fn is_time_to_look(clock: &Clock) -> bool {
    clock.tick.is_multiple_of(clock.ticks_per_second.into())
}

pub(super) fn has_lost_patience(patience: Option<&Patience>, since: u64, clock: &Clock) -> bool {
    patience.is_none_or(|it| Duration::from_millis(clock.now().saturating_sub(since)) >= it.0)
}
