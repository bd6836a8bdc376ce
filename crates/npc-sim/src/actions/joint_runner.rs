//! The two systems of a joint action, which take the place of those in `runner`.
//!
//! A party's intents lie in different chunks, so all that changes them is serial, in the order of
//! rows. The game's `start` and `tick` run in parallel.

use smallvec::SmallVec;
use throng::Outbox;

use super::action::{Action, Progress};
use super::assembly::{Payload, spawn_waiting};
use super::effects::{Effect, Effects, NeedChanges};
use super::marshal::Marshal;
use super::party::{InvitedBy, Party, PartyStage};
use super::role::Cast;
use super::situation::{Context, ContextParam, Purpose, Situation};
use crate::agents::{Decay, OnMap};
use crate::intents::{AwaitsTurn, Body, Intent, Phase, Requester, Target, concatenated};
use crate::prelude::*;

type Parties<'w, G, A> =
    Query<'w, (Entity, &'static mut Party, &'static mut Payload<G, A>), Without<AwaitsTurn>>;

pub(super) fn steer_parties<G: Game, A: Action<G>>(
    mut parties: Parties<G, A>,
    mut marshal: Marshal,
    (guests, decay): (Query<(&Body, &Facts<G>), With<OnMap>>, Res<Decay>),
    mut reports: EventWriter<Report<G>>,
) {
    parties.for_each(|(entity, party, Payload(action, _))| {
        party.members[0].intent = entity;
        let had_begun = party.has_begun();
        let outcome = marshal.steer(party).err().or_else(|| {
            let asker = marshal.intent(entity).filter(|asker| is_time_to_invite(party, asker))?;
            for (member, &role) in party.members[1..].iter().zip(A::ROLES) {
                let Ok((body, Facts(facts))) = guests.get(member.agent) else {
                    return Some(Outcome::Failed(Failure::PartnerGone));
                };
                let has_ended = |it| marshal.intent(it).is_some_and(|it| it.outcome().is_some());
                if !body.is_free(member.slots, asker.priority, has_ended)
                    || !action.accepts(role, facts)
                {
                    return Some(Outcome::Failed(Failure::Refused));
                }
            }
            // No intent has followed the site so far, if it is for a partner to go there.
            match marshal.locate(party.venue) {
                Ok(venue) => party.venue = venue,
                Err(outcome) => return Some(outcome),
            }
            invite(party, asker, &marshal.clock, &mut marshal.lender.commands);
            None
        });
        if let Some(outcome) = outcome {
            marshal.disband(party, outcome);
        }
        if had_begun && (outcome.is_some() || !party.has_begun()) {
            let (cast, outboxes) = (party.cast(A::ROLES), (&mut *marshal.effects, &mut *reports));
            let effects = &mut effects_of(party, &cast, &decay, outboxes);
            action.stop(outcome.map_or(Status::Suspended, Status::Ended), effects);
        }
        if outcome.is_some() {
            // Nothing is left for the next system to run or to end.
            party.stage = PartyStage::Alone;
        }
    });
}

pub(super) fn run_joint_action<G: Game, A: Action<G>>(
    mut parties: Parties<G, A>,
    (parameters, askers): (ContextParam<G>, Query<(&AgentId, &Facts<G>)>),
    mut marshal: Marshal,
    (mut reports, mut need_changes): (EventWriter<Report<G>>, EventWriter<NeedChanges>),
) {
    let (context, mut changed_needs) = (Context::new(&parameters), Reduction::new(Vec::new()));
    parties.par_for_each_with(
        (&mut marshal.effects, &mut reports, &mut changed_needs),
        |(effects, reports, changed_needs), (entity, party, Payload(action, _))| {
            let (agent, starts) = (party.members[0].agent, party.stage == PartyStage::Ready);
            if !starts && party.stage != PartyStage::Running {
                return;
            }
            let Ok((_, Facts(facts))) = askers.get(agent) else { return };
            let cast = party.cast(A::ROLES);
            let situation =
                Situation { cast: Some(&cast), ..context.of(agent, Purpose::Action(entity)) };
            let effects = &mut effects_of(party, &cast, context.decay, (effects, reports));
            let progress = if starts {
                for (partner, _) in cast.partners.iter().filter_map(|it| askers.get(it.agent).ok())
                {
                    effects.reports.send(Report((agent, EventKind::Met { partner: partner.0 })));
                }
                action.start(&situation, facts, effects)
            } else {
                action.tick(&situation, facts, effects)
            };
            let stage = match progress {
                Progress::Running => PartyStage::Running,
                Progress::Holding => PartyStage::Holding,
                Progress::Succeeded => PartyStage::Over(Outcome::Succeeded),
                Progress::Failed(failure) => PartyStage::Over(Outcome::Failed(failure)),
            };
            if let PartyStage::Over(outcome) = stage {
                action.stop(Status::Ended(outcome), effects);
            }
            if effects.has_changed_need {
                changed_needs.push(entity);
            }
            party.stage = stage;
        },
    );
    let mut changed_needs = changed_needs.finish(concatenated);
    parties.for_each(|(entity, party, _)| {
        if let PartyStage::Over(outcome) = party.stage {
            marshal.disband(party, outcome);
        }
        let restores =
            |it: Intent| it.restores.is_some() && it.outcome() == Some(Outcome::Succeeded);
        changed_needs.extend(marshal.intent(entity).is_some_and(restores).then_some(entity));
    });
    changed_needs.sort_unstable();
    changed_needs.dedup();
    for asker in changed_needs.into_iter().filter_map(|intent| marshal.intent(intent)) {
        if asker.requester == Requester::Task {
            need_changes.send_to(asker.agent, NeedChanges);
        }
    }
}

/// Nobody is kept waiting for an agent who has yet to get its slots or its site.
fn is_time_to_invite(party: &Party, asker: &Intent) -> bool {
    party.stage == PartyStage::Alone
        && asker.status == Status::Active
        && !matches!(asker.phase, Phase::Claiming | Phase::Queueing)
}

/// If two invite one agent in the same tick, its arbitration refuses one of them.
fn invite(party: &mut Party, asker: Intent, clock: &Clock, commands: &mut Recorder) {
    let by = InvitedBy(party.members[0].intent);
    let spawn = |number: usize| {
        let (member, is_anchor) = (party.members[number], number == party.anchor);
        let (target, site_cell) = if is_anchor { party.venue } else { (Target::Here, None) };
        let intent = Intent { site_cell, ..asker.for_partner(member.agent, member.slots, target) };
        spawn_waiting(commands, (intent, by), party.patience.filter(|_| is_anchor))
    };
    let intents: SmallVec<[_; 2]> = (1..party.members.len()).map(spawn).collect();
    let mut party =
        Party { stage: PartyStage::Invited, progressed_at: clock.now(), ..party.clone() };
    commands.insert_with(by.0, move |ids| {
        party.members[1..].iter_mut().zip(intents).for_each(|(it, new)| it.intent = ids.get(new));
        party
    });
}

fn effects_of<'a, G: Game>(
    party: &Party,
    cast: &'a Cast<'a>,
    decay: &'a Decay,
    (effects, reports): (&'a mut Outbox<Effect>, &'a mut Outbox<Report<G>>),
) -> Effects<'a, G> {
    let asker = party.members[0];
    Effects { cast: Some(cast), ..Effects::new(asker.agent, asker.intent, decay, effects, reports) }
}
