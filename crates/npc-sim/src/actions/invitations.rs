//! Agreeing to talk. Several may ask one agent at once, so this stage is serial.

use std::cmp::Reverse;

use super::assembly::{IntentParts, Payload};
use super::runner::ActionRules;
use super::talk::{Link, Talk, TalkStage};
use crate::agents::OnMap;
use crate::intents::{Body, Intent, Phase, Slots, Target};
use crate::prelude::*;

const MILLISECONDS_TO_MEET: u64 = 30_000;

/// In its order, the first to ask each guest is the one that may be accepted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Invitation {
    guest: Option<Entity>,
    priority: Reverse<Priority>,
    request: RequestId,
    intent: Entity,
}

#[derive(Resource, Default)]
#[resource(transient)]
pub(crate) struct Invitations(Vec<Invitation>);

type Talks<'w, G> = Query<'w, (Entity, &'static mut Intent, &'static mut Payload<G, Talk>)>;

pub(crate) fn answer_invitations<G: Game>(
    mut talks: Talks<G>,
    guests: Query<(&Body, &Facts<G>), With<OnMap>>,
    (rules, clock): (Res<ActionRules<G::Facts>>, Res<Clock>),
    mut invitations: Local<Invitations>,
    mut commands: Commands,
) {
    let invitations = &mut invitations.0;
    let inviting = talks.iter().filter(|(_, intent, talk)| is_inviting(intent, &talk.0));
    invitations.extend(inviting.map(|(entity, intent, _)| Invitation {
        guest: intent.other_agent(),
        priority: Reverse(intent.priority),
        request: intent.request,
        intent: entity,
    }));
    invitations.sort_unstable();

    let until = clock.now() + MILLISECONDS_TO_MEET;
    let meeting = move |other, is_host| TalkStage::Meeting(Link { other, until, is_host });
    let mut latest_guest = None;
    for Invitation { guest, intent: host, .. } in invitations.drain(..) {
        let Ok((_, &intent, &Payload(talk, _))) = talks.get(host) else { continue };
        if !is_inviting(&intent, &talk) {
            continue;
        }
        let Some((guest, (body, facts))) = guest.and_then(|it| Some((it, guests.get(it).ok()?)))
        else {
            fail(&mut talks, host, Failure::PartnerGone);
            continue;
        };
        let asks_back = |&other: &Entity| {
            talks.get(other).is_ok_and(|(_, theirs, talk)| {
                is_inviting(theirs, &talk.0) && theirs.other_agent() == Some(intent.agent)
            })
        };
        // One that was just refused is free, or agents who ask in a ring would all refuse for ever.
        let has_ended = |talk| talks.get(talk).is_ok_and(|(_, it, _)| it.outcome().is_some());
        let is_busy = !body.is_free(Slots::HEAD, intent.priority, has_ended);
        if let Some(theirs) = body.intents().find(asks_back) {
            set(&mut talks, host, Talk { stage: meeting(theirs, true), ..talk });
            set(&mut talks, theirs, Talk { stage: meeting(host, false), ..talk });
        } else if is_busy || latest_guest == Some(guest) || !(rules.accepts_talk)(&facts.0) {
            fail(&mut talks, host, Failure::Refused);
        } else {
            latest_guest = Some(guest);
            let action = Talk { stage: meeting(host, false), ..talk };
            let intent = intent.for_partner(guest, Slots::HEAD, Target::Partner(intent.agent));
            let parts = IntentParts { intent, action, patience: None, party: None };
            let theirs = parts.spawn::<G, Recorder>(&mut commands);
            commands.insert_with(host, move |ids| {
                Payload::<G, Talk>::new(Talk { stage: meeting(ids.get(theirs), true), ..talk })
            });
            // Until then it must not count as asking back.
            set(&mut talks, host, Talk { stage: meeting(Entity::DANGLING, true), ..talk });
        }
    }
}

fn is_inviting(intent: &Intent, talk: &Talk) -> bool {
    talk.stage == TalkStage::Inviting && intent.is_in(Phase::Running)
}

fn fail<G: Game>(talks: &mut Talks<G>, intent: Entity, failure: Failure) {
    talks.get_mut(intent).expect("it was found in this query").1.end(Outcome::Failed(failure));
}

fn set<G: Game>(talks: &mut Talks<G>, intent: Entity, to: Talk) {
    talks.get_mut(intent).expect("it was found in this query").2.0 = to;
}
