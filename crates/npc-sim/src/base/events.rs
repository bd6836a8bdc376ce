//! The events by which any layer reports what happened, for a higher one to act on.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::Cell;
use uuid::Uuid;

use super::game::{Game, game_wrapper};
use super::ids::RequestId;
use super::kinds::ActionKind;
use super::status::Outcome;
use super::work::{ItemChange, ItemId, ItemKind, JobChange, JobId, JobKind};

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
    /// A conversation or a joint action that the agent asked for has begun. There is one for each partner.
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
    /// The agent did something with an item. The game's own calls give no such event.
    #[non_exhaustive]
    Item {
        /// The item.
        item: ItemId,
        /// Its type.
        kind: ItemKind,
        /// What the agent did.
        change: ItemChange,
    },
    /// The agent got a job, or has it no more. The game's own calls give no such event.
    #[non_exhaustive]
    Job {
        /// The job.
        job: JobId,
        /// Its type.
        kind: JobKind,
        /// The game's [number](crate::Job::tag) for it.
        tag: u64,
        /// What became of it.
        change: JobChange,
    },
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
            Self::Item { item, kind, change } => EventKind::Item { item, kind, change },
            Self::Job { job, kind, tag, change } => EventKind::Job { job, kind, tag, change },
        }
    }
}

game_wrapper! {
    /// An event on its way to the log, with its agent.
    #[derive(throng::Event)]
    #[event(name = format!("npc.Report<{}>", G::NAME), version = G::VERSION)]
    Report<G>((Entity, EventKind<G::Event>))
}

/// Addressed to an intent, by arbitration or by movement.
#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[event(name = "npc.Notice")]
pub(crate) enum Notice {
    /// Its bid was refused for now.
    Deferred,
    Granted,
    Suspended,
    Arrived(Cell),
    Ended(Outcome),
    /// Its agent is on its way to the destination again.
    Restarted,
}
