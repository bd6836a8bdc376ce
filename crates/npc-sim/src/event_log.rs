//! What the simulation tells the game.

use std::collections::VecDeque;

use crate::agents::RemovedAgents;
use crate::intents::{Ended, Requester};
use crate::prelude::*;

pub(crate) struct EventLogPlugin;

impl Plugin for EventLogPlugin {
    fn build_for<G: Game>(&self, registry: &mut Registry) {
        registry.init_resource::<EventLog<G>>();
        add_systems!(registry, Present: self::log_events::<G>);
    }
}

/// Something that happened to an agent. `E` is the game's own [`Game::Event`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event<E> {
    /// When it happened.
    pub tick: u64,
    /// To whom. The agent may have been removed since.
    pub agent: Uuid,
    /// What happened.
    pub kind: EventKind<E>,
}

game_wrapper! {
    /// When the game drains it makes no difference to the state hash.
    #[derive(Resource)]
    #[resource(name = format!("npc.EventLog<{}>", G::NAME), version = G::VERSION)]
    EventLog<G>(Unhashed<BoundedLog<G::Event>>)
}

/// An order's end is dropped only after it has waited so many ticks to be drained.
const TICKS_TO_DRAIN: u64 = 1024;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BoundedLog<E> {
    pub(crate) events: VecDeque<Event<E>>,
    pub(crate) dropped: u64,
    /// The ends of orders that were pushed out of `events`, and so are older than all of those.
    #[serde(default = "VecDeque::new")]
    pub(crate) overflow: VecDeque<Event<E>>,
}

impl<E> Default for BoundedLog<E> {
    fn default() -> Self {
        Self { events: VecDeque::new(), dropped: 0, overflow: VecDeque::new() }
    }
}

impl<E> BoundedLog<E> {
    pub(crate) fn map<New>(self, convert: fn(E) -> New) -> BoundedLog<New> {
        let converted =
            |Event { tick, agent, kind }| Event { tick, agent, kind: kind.map(convert) };
        let [events, overflow] =
            [self.events, self.overflow].map(|list| list.into_iter().map(converted).collect());
        BoundedLog { events, dropped: self.dropped, overflow }
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &Event<E>> + ExactSizeIterator {
        let older = self.overflow.len();
        (0..older + self.events.len())
            .map(move |at| self.overflow.get(at).unwrap_or_else(|| &self.events[at - older]))
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Event<E>> {
        self.overflow.drain(..).chain(self.events.drain(..))
    }

    /// Makes room at the cost of earlier ticks only, as the game has had no chance to drain this one.
    fn push(&mut self, event: Event<E>, capacity: usize) {
        if capacity == 0 {
            return self.dropped = self.dropped.saturating_add(1);
        }
        while self.events.len() >= capacity
            && let Some(oldest) = self.events.pop_front_if(|oldest| oldest.tick < event.tick)
        {
            match oldest.kind {
                EventKind::Ended { request, .. } if request.is_order() => {
                    self.overflow.push_back(oldest)
                }
                _ => self.dropped = self.dropped.saturating_add(1),
            }
        }
        let is_stale = |old: &mut Event<E>| event.tick.saturating_sub(old.tick) > TICKS_TO_DRAIN;
        while self.overflow.pop_front_if(is_stale).is_some() {
            self.dropped = self.dropped.saturating_add(1);
        }
        self.events.push_back(event);
    }
}

/// Logs the tick's reports and then its outcomes, each in the order of sending.
pub(crate) fn log_events<G: Game>(
    (mut reports, mut ended): (EventReader<Report<G>>, EventReader<Ended>),
    (ids, removed): (Query<&AgentId>, Res<RemovedAgents>),
    (clock, settings): (Res<Clock>, Res<Settings>),
    mut log: ResMut<EventLog<G>>,
    mut counters: ResMut<Counters>,
) {
    let mut record = |entity, kind| {
        if let Some(agent) = ids.get(entity).map(|id| id.0).ok().or_else(|| removed.id_of(entity)) {
            log.0.push(Event { tick: clock.tick, agent, kind }, settings.event_capacity as usize);
        }
    };
    for report in reports.read() {
        let (entity, kind) = report.0.clone();
        record(entity, kind);
    }
    for envelope in ended.read() {
        let &Ended { request, requester, action, outcome, .. } = &**envelope;
        if requester == Requester::Partner {
            continue;
        }
        counters.outcomes += 1;
        match outcome {
            Outcome::Succeeded => {}
            Outcome::Failed(failure) => counters.failures[failure.index()] += 1,
            Outcome::Cancelled => counters.cancellations += 1,
        }
        if let Some(&[agent]) = envelope.recipients().filter(|_| requester.is_reported(&settings)) {
            record(agent, EventKind::Ended { request, action, outcome });
        }
    }
}
