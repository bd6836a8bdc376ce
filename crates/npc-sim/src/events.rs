//! What the simulation tells the game.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::Cell;
use uuid::Uuid;

use crate::agent::{AgentId, RemovedAgents};
use crate::clock::Clock;
use crate::game::game_wrapper;
use crate::intents::{Ended, Requester};
use crate::unhashed::Unhashed;
use crate::{ActionKind, Counters, Game, Outcome, RequestId, Settings};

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

/// What an [`Event`](crate::Event) says.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind<E> {
    /// The agent reached the destination of a request, and its action starts.
    #[non_exhaustive]
    Arrived {
        /// The request.
        request: RequestId,
        /// Where the agent stands.
        cell: Cell,
    },
    /// A request ended. Each does, exactly once.
    #[non_exhaustive]
    Ended {
        /// The request.
        request: RequestId,
        /// What it asked for.
        action: ActionKind,
        /// How it ended, and why if it failed.
        outcome: Outcome,
    },
    /// A conversation that the agent asked for has begun.
    #[non_exhaustive]
    Met {
        /// The other agent.
        partner: Uuid,
    },
    /// The planner reached a limit, which points to a mistake in the agent's domain.
    #[non_exhaustive]
    PlanFailed {
        /// Names the limit and the task.
        cause: String,
    },
    /// One of the game's actions [emitted](crate::Effects::emit) this.
    Game(E),
}

impl<E> EventKind<E> {
    pub(crate) fn map<New>(self, convert: fn(E) -> New) -> EventKind<New> {
        match self {
            Self::Arrived { request, cell } => EventKind::Arrived { request, cell },
            Self::Ended { request, action, outcome } => {
                EventKind::Ended { request, action, outcome }
            }
            Self::Met { partner } => EventKind::Met { partner },
            Self::PlanFailed { cause } => EventKind::PlanFailed { cause },
            Self::Game(event) => EventKind::Game(convert(event)),
        }
    }
}

game_wrapper! {
    /// An event on its way to the log, with its agent.
    #[derive(throng::Event)]
    #[event(name = format!("npc.Report<{}>", G::NAME), version = G::VERSION)]
    Report((Entity, EventKind<G::Event>))
}

game_wrapper! {
    /// When the game drains it makes no difference to the state hash.
    #[derive(Resource)]
    #[resource(name = format!("npc.EventLog<{}>", G::NAME), version = G::VERSION)]
    EventLog(Unhashed<BoundedLog<G::Event>>)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BoundedLog<E> {
    pub(crate) events: VecDeque<Event<E>>,
    pub(crate) dropped: u64,
}

impl<E> BoundedLog<E> {
    pub(crate) fn new() -> Self {
        Self { events: VecDeque::new(), dropped: 0 }
    }

    pub(crate) fn map<New>(self, convert: fn(E) -> New) -> BoundedLog<New> {
        let converted =
            |Event { tick, agent, kind }| Event { tick, agent, kind: kind.map(convert) };
        BoundedLog {
            events: self.events.into_iter().map(converted).collect(),
            dropped: self.dropped,
        }
    }

    fn push(&mut self, event: Event<E>, capacity: usize) {
        while self.events.len() >= capacity {
            self.dropped = self.dropped.saturating_add(1);
            if self.events.pop_front().is_none() {
                return;
            }
        }
        self.events.push_back(event);
    }
}

/// Logs the tick's reports and then its outcomes, each in the order of sending.
pub(crate) fn log_events<G: Game>(
    (mut reports, mut ended): (EventReader<Report<G>>, EventReader<Ended>),
    (ids, departed): (Query<&AgentId>, Res<RemovedAgents>),
    (clock, settings): (Res<Clock>, Res<Settings>),
    mut log: ResMut<EventLog<G>>,
    mut counters: ResMut<Counters>,
) {
    let mut record = |entity, kind| {
        if let Some(agent) = ids.get(entity).map(|id| id.0).ok().or_else(|| departed.id_of(entity))
        {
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
            Outcome::Failed(failure) => counters.count_failure(failure),
            Outcome::Cancelled => counters.cancellations += 1,
        }
        if let Some(&[agent]) = envelope.recipients().filter(|_| requester.is_reported(&settings)) {
            record(agent, EventKind::Ended { request, action, outcome });
        }
    }
}
