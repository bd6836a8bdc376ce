//! Requests: each asks for one action of the agent that it is addressed to, and becomes an intent.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::intent::{AwaitsSlots, GoTo, Intent, IntentKind, IntentStatus, Priority};
use super::slots::SlotSet;
use crate::agent::AgentId;

#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) id: RequestId,
    pub(crate) priority: Priority,
    pub(crate) action: Action,
}

/// Each agent numbers its own requests, because a shared counter would depend on timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct RequestId {
    pub(crate) agent: AgentId,
    pub(crate) serial: u32,
}

impl RequestId {
    /// Orders are numbered together, under an id that no agent has.
    pub(crate) fn of_order(serial: u32) -> Self {
        Self { agent: AgentId(u32::MAX), serial }
    }
}

/// The kind of intent that is asked for, with its payload.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) enum Action {
    GoTo(GoTo),
}

pub(super) fn spawn_intents(
    mut requests: EventReader<Request>,
    mut agents: Query<Entity, With<AgentId>>,
    mut commands: Commands,
) {
    requests.par_deliver_with(&mut agents, &mut commands, |commands, agent, request| {
        let intent = |kind, slots| Intent {
            agent,
            request: request.id,
            kind,
            slots,
            priority: request.priority,
            status: IntentStatus::Pending,
        };
        match request.action {
            Action::GoTo(go_to) => {
                commands.spawn((intent(IntentKind::GoTo, SlotSet::LEGS), go_to, AwaitsSlots));
            }
        }
    });
}
