//! Agreeing to talk. Several may ask one agent at once, so this stage is serial.

use std::cmp::Reverse;

use throng::prelude::*;

use super::talk::{Link, Stage};
use super::{Payload, Talk};
use crate::agent::OnMap;
use crate::clock::Clock;
use crate::game::Facts;
use crate::intents::{Awake, Body, Intent, NewIntent, Phase, Requester, Target};
use crate::rules::InstalledRules;
use crate::{Failure, Game, Outcome, Priority, RequestId, Slots, Status};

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
    (rules, clock): (Res<InstalledRules<G>>, Res<Clock>),
    mut invitations: Local<Invitations>,
    mut commands: Commands,
) {
    let invitations = &mut invitations.0;
    let inviting = talks.iter().filter(|(_, intent, talk)| is_inviting(intent, &talk.0));
    invitations.extend(inviting.map(|(entity, intent, _)| Invitation {
        guest: partner_of(intent),
        priority: Reverse(intent.priority),
        request: intent.request,
        intent: entity,
    }));
    invitations.sort_unstable();

    let until = clock.now() + MILLISECONDS_TO_MEET;
    let meeting = move |other, is_host| Stage::Meeting(Link { other, until, is_host });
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
                is_inviting(theirs, &talk.0) && partner_of(theirs) == Some(intent.agent)
            })
        };
        // One that was just refused is free, or agents who ask in a ring would all refuse for ever.
        let has_ended = |talk| talks.get(talk).is_ok_and(|(_, it, _)| it.outcome().is_some());
        let is_busy = body.entries().iter().any(|entry| {
            entry.slots.overlaps(Slots::HEAD)
                && entry.priority >= intent.priority
                && !has_ended(entry.intent)
        });
        if let Some(theirs) = body.intents().find(asks_back) {
            set(&mut talks, host, Talk { stage: meeting(theirs, true), ..talk });
            set(&mut talks, theirs, Talk { stage: meeting(host, false), ..talk });
        } else if is_busy || latest_guest == Some(guest) || !(rules.0.accepts_talk)(&facts.0) {
            fail(&mut talks, host, Failure::Refused);
        } else {
            latest_guest = Some(guest);
            let payload = move |stage| Payload::<G, Talk>::new(Talk { stage, ..talk });
            let tags = (NewIntent, Disabled(Awake));
            let theirs =
                commands.spawn((mirrored(intent, guest), payload(meeting(host, false)), tags));
            commands.insert_with(host, move |ids| payload(meeting(ids.get(theirs), true)));
            // Until then it must not count as asking back.
            set(&mut talks, host, Talk { stage: meeting(Entity::DANGLING, true), ..talk });
        }
    }
}

fn is_inviting(intent: &Intent, talk: &Talk) -> bool {
    talk.stage == Stage::Inviting && intent.is_in(Phase::Running)
}

fn partner_of(intent: &Intent) -> Option<Entity> {
    if let Target::Partner(partner) = intent.target { Some(partner) } else { None }
}

fn fail<G: Game>(talks: &mut Talks<G>, intent: Entity, failure: Failure) {
    talks.get_mut(intent).expect("it was found in this query").1.end(Outcome::Failed(failure));
}

fn set<G: Game>(talks: &mut Talks<G>, intent: Entity, to: Talk) {
    talks.get_mut(intent).expect("it was found in this query").2.0 = to;
}

/// The intent of the invited side.
fn mirrored(host: Intent, guest: Entity) -> Intent {
    Intent {
        agent: guest,
        requester: Requester::Partner,
        slots: Slots::HEAD,
        target: Target::Partner(host.agent),
        status: Status::Pending,
        needs_stop: false,
        ..host
    }
}
