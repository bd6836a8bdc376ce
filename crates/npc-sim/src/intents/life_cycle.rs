//! An intent's life cycle: it follows notices, gives up claims or asks for them, sleeps and ends.
//!
//! This is the only place that answers a request and despawns its intent, so each has one outcome.

use super::intent::{Awake, Intent, Phase, Requester};
use super::sequence::Sequence;
use crate::prelude::*;
use crate::sites::SiteChoice;

pub(crate) fn receive_notices<G: Game>(
    mut notices: EventReader<Notice>,
    mut intents: Query<(&mut Intent, Toggle<Awake>)>,
    (clock, settings): (Res<Clock>, Res<Settings>),
    mut reports: EventWriter<Report<G>>,
    (mut changes, mut counters): (ResMut<Changes>, ResMut<Counters>),
) {
    let (mut arrivals, mut interrupts) = (Reduction::new(0), Reduction::new(false));
    notices.par_deliver_with(
        &mut intents,
        (&mut reports, &mut arrivals, &mut interrupts),
        |(reports, arrivals, interrupts), (intent, mut awake), notice| {
            awake.set_enabled(true);
            match **notice {
                Notice::Deferred => intent.set_status(Status::Pending),
                Notice::Granted => intent.activate(),
                Notice::Suspended => {
                    intent.set_status(Status::Suspended);
                    intent.since = clock.stamp();
                }
                Notice::Arrived(cell) if intent.is_in(Phase::Approaching) => {
                    intent.phase = intent.phase_on_arrival();
                    *arrivals += 1;
                    if intent.requester.is_reported(&settings) {
                        let arrived = EventKind::Arrived { request: intent.request, cell };
                        reports.send(Report((intent.agent, arrived)));
                    }
                }
                Notice::Arrived(_) => {}
                Notice::Ended(outcome) => intent.end(outcome),
                Notice::Restarted if intent.claim().is_some() => intent.phase = Phase::Approaching,
                Notice::Restarted => intent.activate(),
            }
            *interrupts |= intent.needs_stop;
        },
    );
    changes.has_interrupted_action = interrupts.finish(|left, right| left || right);
    counters.arrivals += sum(&mut arrivals);
}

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

/// For the stage that shares out sites.
#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[event(name = "npc.ClaimChange")]
pub(crate) enum ClaimChange {
    Release {
        site: SiteId,
        intent: Entity,
    },
    Want {
        priority: Priority,
        request: RequestId,
        intent: Entity,
    },
    /// The operator of the task with this index found no site free, of which `site` is the nearest.
    Watch {
        agent: Entity,
        task: u16,
        choice: SiteChoice,
        site: SiteId,
    },
}

/// Combines the lanes of a pass that listed something.
pub(crate) fn concatenated<T>(mut left: Vec<T>, mut right: Vec<T>) -> Vec<T> {
    left.append(&mut right);
    left
}

pub(crate) fn review_intents(
    mut intents: Query<(Entity, &mut Intent, Option<&mut Sequence>, Toggle<Awake>), With<Awake>>,
    (mut claims, mut ended): (EventWriter<ClaimChange>, EventWriter<Ended>),
    mut commands: Commands,
) {
    let mut sequences = Reduction::new(Vec::new());
    let lanes = (&mut claims, &mut ended, &mut commands, &mut sequences);
    intents.par_for_each_with(lanes, |(claims, ended, commands, sequences), parts| {
        let (entity, intent, sequence, mut awake) = parts;
        if intent.is_in(Phase::Running) || intent.watches_other_agent() {
            return;
        }
        awake.set_enabled(false);
        let is_claiming = intent.is_in(Phase::Claiming);
        if let Some(site) = intent.claim()
            && (is_claiming || intent.status != Status::Active)
        {
            claims.send(ClaimChange::Release { site, intent: entity });
            // One that has ended is about to be despawned, and can still tell where it failed.
            intent.site_cell = intent.site_cell.filter(|_| intent.outcome().is_some());
        }
        if is_claiming {
            let Intent { priority, request, .. } = *intent;
            claims.send(ClaimChange::Want { priority, request, intent: entity });
        }
        if let Some(outcome) = intent.outcome() {
            let Intent { request, requester, action, restores, .. } = *intent;
            let end = Ended { intent: entity, request, requester, action, outcome, restores };
            ended.send_to(intent.agent, end);
            commands.despawn(entity);
            if let Some(sequence) = sequence.filter(|it| !it.later.is_empty()) {
                sequences.push((intent.agent, std::mem::take(&mut sequence.later)));
            }
        }
    });
    let sequences = sequences.finish(concatenated);
    if !sequences.is_empty() {
        // One command for all, as each splits the batch. A system would cost every game a little.
        commands.queue(|world| {
            sequences.into_iter().for_each(|(agent, later)| Sequence::advance(world, agent, later));
        });
    }
}
