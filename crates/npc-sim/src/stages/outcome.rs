//! Outcomes: an intent whose action has ended answers its request and is despawned.
//!
//! Invariant: an intent gets one `ActionEnded`, from the stage that refuses, takes or frees its slots.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::NoPath;

use super::intent::{Intent, IntentKind, IntentStatus};
use super::request::RequestId;
use crate::counters::{Counters, sum};

/// Why a request was not fulfilled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Failure {
    /// Another intent holds a slot that this one needs.
    SlotBusy,
    NoPath(NoPath),
    /// An order took a slot that this intent held.
    Overruled,
}

/// Addressed to an intent that holds no slot any more, or never got one.
#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct ActionEnded(pub(crate) Result<(), Failure>);

/// The answer to a request, addressed to its agent.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) request: RequestId,
    pub(crate) result: Result<(), Failure>,
}

pub(super) fn finish_intents(
    mut ended: EventReader<ActionEnded>,
    mut intents: Query<(Entity, &mut Intent)>,
    mut outcomes: EventWriter<Outcome>,
    mut commands: Commands,
    mut counters: ResMut<Counters>,
) {
    let (mut finished, mut arrivals) = (Reduction::new(0), Reduction::new(0));
    ended.par_deliver_with(
        &mut intents,
        (&mut outcomes, &mut commands, &mut finished, &mut arrivals),
        |(outcomes, commands, finished, arrivals), (entity, intent), ended| {
            let ActionEnded(result) = **ended;
            intent.status = result.map_or_else(IntentStatus::Failed, |()| IntentStatus::Succeeded);
            outcomes.send_to(intent.agent, Outcome { request: intent.request, result });
            commands.despawn(entity);
            *finished += 1;
            *arrivals += u64::from(intent.kind == IntentKind::GoTo && result.is_ok());
        },
    );
    counters.outcomes += sum(finished);
    counters.arrivals += sum(arrivals);
}
