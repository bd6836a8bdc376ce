//! The events by which any layer reports what happened, for a higher one to act on.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::Cell;
use uuid::Uuid;

use super::game::{Game, game_wrapper};
use super::ids::RequestId;
use super::kinds::ActionKind;
use super::status::Outcome;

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
