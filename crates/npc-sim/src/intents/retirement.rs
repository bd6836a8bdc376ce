//! After the actions have run: intents give up claims, ask for them, go to sleep or end.
//!
//! This is the only place that answers a request and despawns its intent, so each has one outcome.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::{Awake, Intent, Phase, Requester};
use crate::sites::ClaimChange;
use crate::{ActionKind, Need, Outcome, RequestId, Status};

/// Addressed to the intent's agent, which may be gone.
#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[event(name = "npc.Ended")]
pub(crate) struct Ended {
    pub(crate) intent: Entity,
    pub(crate) request: RequestId,
    pub(crate) requester: Requester,
    pub(crate) action: ActionKind,
    pub(crate) outcome: Outcome,
    pub(crate) restores: Option<(Need, u16)>,
}

pub(crate) fn review_intents(
    mut intents: Query<(Entity, &mut Intent, Toggle<Awake>), With<Awake>>,
    (mut claims, mut ended): (EventWriter<ClaimChange>, EventWriter<Ended>),
    mut commands: Commands,
) {
    intents.par_for_each_with(
        (&mut claims, &mut ended, &mut commands),
        |(claims, ended, commands), (entity, intent, mut awake)| {
            if intent.is_in(Phase::Running) {
                return;
            }
            awake.set_enabled(false);
            let is_claiming = intent.is_in(Phase::Claiming);
            if let Some(site) = intent.claim()
                && (is_claiming || intent.status != Status::Active)
            {
                claims.send(ClaimChange::Release(site));
                intent.spot = None;
            }
            if is_claiming {
                claims.send(ClaimChange::want(entity, intent));
            }
            if let Some(outcome) = intent.outcome() {
                let Intent { request, requester, action, restores, .. } = *intent;
                let end = Ended { intent: entity, request, requester, action, outcome, restores };
                ended.send_to(intent.agent, end);
                commands.despawn(entity);
            }
        },
    );
}
