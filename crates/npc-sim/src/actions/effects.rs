//! How an action changes its agent. Two actions of one agent may run at once, so they send events.

use throng::Outbox;

use super::role::{Cast, Role};
use crate::agents::{Decay, NeedsData};
use crate::intents::{Body, Interrupt, NeedsArbitration};
use crate::movement::Stride;
use crate::prelude::*;

/// What an [`Action`](crate::Action) can do to its agent. It takes effect later in the same tick.
#[derive(derive_more::Debug)]
#[debug("Effects {{ .. }}")]
pub struct Effects<'a, G: Game> {
    pub(super) agent: Entity,
    pub(super) intent: Entity,
    pub(super) decay: &'a Decay,
    pub(super) effects: &'a mut Outbox<Effect>,
    pub(super) reports: &'a mut Outbox<Report<G>>,
    pub(super) has_changed_need: bool,
    pub(super) cast: Option<&'a Cast<'a>>,
}

impl<'a, G: Game> Effects<'a, G> {
    #[inline]
    pub(super) fn new(
        agent: Entity,
        intent: Entity,
        decay: &'a Decay,
        effects: &'a mut Outbox<Effect>,
        reports: &'a mut Outbox<Report<G>>,
    ) -> Self {
        Self { agent, intent, decay, effects, reports, has_changed_need: false, cast: None }
    }

    /// The effects on the agent who plays `role`. Panics unless that is one of the action's
    /// [roles](crate::Action::ROLES).
    #[track_caller]
    pub fn of(&mut self, role: Role) -> Effects<'_, G> {
        let member = Cast::member(self.cast, role);
        Effects::new(member.agent, member.intent, self.decay, self.effects, self.reports)
    }

    /// Shows `animation` until the action stops, unless the agent walks or another action that holds
    /// its legs shows one.
    pub fn animate(&mut self, animation: Animation) {
        self.effects.send_to(self.agent, Effect::Animate(self.intent, animation));
    }

    /// Turns the agent, unless it walks.
    pub fn face(&mut self, direction: Direction) {
        self.effects.send_to(self.agent, Effect::Face(direction));
    }

    /// Adds to the level of a need, as far as it stays from 0 to [`Need::FULL`]. Panics if the
    /// rules lack the need.
    #[track_caller]
    pub fn change_need(&mut self, need: Need, amount: i32) {
        self.decay.require(need);
        self.has_changed_need = true;
        self.effects.send_to(self.agent, Effect::ChangeNeed(need, amount));
    }

    /// Gives the game an [`EventKind::Game`].
    pub fn emit(&mut self, event: G::Event) {
        self.reports.send(Report((self.agent, EventKind::Game(event))));
    }
}

/// Addressed to an agent.
#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[event(name = "npc.Effect")]
pub(crate) enum Effect {
    Animate(Entity, Animation),
    Face(Direction),
    ChangeNeed(Need, i32),
    /// The agent that this intent acts on has got away, or the intent has another target.
    Follow(Entity),
    /// The agent leads others, and covers this distance in a tick until it gets a new goal.
    Pace(u32),
}

/// Addressed to an agent whose own task changes one of its needs later in this tick.
#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[event(name = "npc.NeedChanges")]
pub(crate) struct NeedChanges;

pub(crate) fn apply_effects(
    mut effects: EventReader<Effect>,
    mut agents: Query<(&mut Body, &mut Stride, NeedsData, Toggle<NeedsArbitration>)>,
    (decay, clock): (Res<Decay>, Res<Clock>),
) {
    effects.par_deliver(&mut agents, |(body, stride, needs, mut needs_arbitration), effect| {
        match **effect {
            Effect::Animate(intent, animation) => body.animate(intent, animation),
            Effect::Face(direction) if !stride.is_moving() => stride.direction = direction,
            Effect::Face(_) => {}
            Effect::Follow(intent) => {
                body.interrupt(Interrupt::Restart, |entry| entry.intent == intent);
                needs_arbitration.set_enabled(true);
            }
            Effect::Pace(pace) if pace > 0 && (Stride { pace, ..*stride }).is_valid() => {
                stride.pace = pace;
            }
            Effect::Pace(_) => {}
            Effect::ChangeNeed(need, amount) => {
                if let Some((needs, rates)) = needs {
                    needs.change(need, amount, &decay.at(rates), clock.now());
                }
            }
        }
    });
}
