//! The one way in which an intent is put together, whoever asks for it.

use std::marker::PhantomData;

use super::action::Action;
use super::party::Party;
use crate::intents::{Awake, Intent, NewIntent, Patience};
use crate::prelude::*;

/// An intent that is yet to be spawned.
pub(crate) struct IntentParts<A> {
    pub(crate) intent: Intent,
    pub(super) action: A,
    pub(super) patience: Option<Patience>,
    pub(super) party: Option<Box<Party>>,
}

impl<A> IntentParts<A> {
    #[inline]
    pub(crate) fn spawn<G: Game, S: IntentSpawner>(self, spawner: &mut S) -> S::Id
    where
        A: Action<G>,
    {
        let parts = (self.intent, Payload::<G, A>::new(self.action));
        if const { !A::ROLES.is_empty() }
            && let Some(party) = self.party
        {
            return spawn_waiting(spawner, (parts, *party), self.patience);
        }
        spawn_waiting(spawner, parts, self.patience)
    }
}

#[inline]
pub(super) fn spawn_waiting<S: IntentSpawner>(
    spawner: &mut S,
    parts: impl Bundle,
    patience: Option<Patience>,
) -> S::Id {
    match patience {
        None => spawner.spawn_intent(parts),
        Some(patience) => spawner.spawn_intent((parts, patience)),
    }
}

pub(crate) trait IntentSpawner {
    type Id;

    fn spawn_intent(&mut self, parts: impl Bundle) -> Self::Id;
}

/// During a tick. The intent bids for its body slots in the next.
impl IntentSpawner for Recorder {
    type Id = Pending;

    #[inline]
    fn spawn_intent(&mut self, parts: impl Bundle) -> Pending {
        self.spawn((parts, NewIntent, Disabled(Awake)))
    }
}

/// Between ticks. The caller adds the entry to the agent's body, so the intent sends no bid.
impl IntentSpawner for World {
    type Id = Entity;

    fn spawn_intent(&mut self, parts: impl Bundle) -> Entity {
        self.spawn((parts, Disabled(NewIntent), Awake))
    }
}

game_wrapper! {
    /// An action's value, as a component of its intent.
    #[derive(Component)]
    #[component(name = ActionKind::component_name(A::NAME))]
    Payload<G, A: Action<G>>(A, PhantomData<G>)
}

impl<G: Game, A: Action<G>> Payload<G, A> {
    pub(crate) fn new(action: A) -> Self {
        Self(action, PhantomData)
    }
}
