//! Granting sites to the intents that ask, and to the first in each queue.

use std::cmp::Reverse;

use super::allocator::{Allocator, Claimant};
use crate::behaviour::Flag;
use crate::intents::{Intent, Phase, Requester};
use crate::movement::{Goal, Walker};
use crate::prelude::*;
use crate::sites::{Errand, Holder, Pause, Refusal, SiteCell, Term, Ticket, TicketState};

/// About what it takes to find a spot beside a site, in the unit of searches.
const SPOT_WORK: u32 = 64;

impl<G: Game> Allocator<'_, '_, '_, '_, G> {
    /// Gives an intent the site that is kept for its agent, and returns whether there was one.
    pub(super) fn grant_kept_site(&mut self, entity: Entity) -> bool {
        let Some(Claimant { holder, choice, from, .. }) = self.claimant(entity) else {
            return false;
        };
        let agent = holder.agent;
        let kept =
            self.selector(agent, from).kept_for(agent, choice, (self.reservations, self.queues));
        let Some(site) = kept else { return false };
        let reservation = self.reservations.find(agent, |it| it.site == site && it.takes_room());
        if let Some(reservation) = reservation {
            (reservation.term, reservation.pause) = match (reservation.term, reservation.pause) {
                (Term::Plan, pause) => (Term::UsedBy(entity), pause),
                (_, Pause::None) => (Term::Expired, Pause::None),
                _ => (Term::PassedTo(entity), Pause::Passed),
            };
        } else {
            let ticket = self.queues.tickets.of(agent).find(|it| it.offer() == Some(site)).copied();
            // The offer ends with its ticket's change, and the claim takes its place.
            self.claims.add(site, 1, self.sites);
            self.spots.share(site, agent);
            ticket.into_iter().for_each(|ticket| self.mark_served(ticket.holder, entity));
        }
        self.grant(entity, holder, site);
        true
    }

    /// Answers in order of priority. Within one, those who are in a queue come before those who ask
    /// now. What does not fit in the `budget` for searches waits for the next tick.
    pub(super) fn answer(&mut self, budget: u32) {
        let mut asking = std::mem::take(&mut self.queues.unanswered);
        asking.sort_by_key(|&(priority, _)| Reverse(priority));
        let (mut work, mut served) = (0, None);
        asking.retain(|&(priority, intent)| {
            if work >= budget {
                return true;
            }
            if served.replace(priority) != Some(priority) {
                self.serve_queues(priority);
            }
            // Its turn in a queue may have come just now.
            if !self.grant_kept_site(intent) {
                self.answer_one(intent, &mut work);
            }
            false
        });
        self.queues.unanswered = asking;
        self.serve_queues(Priority(0));
    }

    /// The site's claims must count this one already.
    pub(super) fn grant(&mut self, entity: Entity, holder: Holder, site: SiteId) {
        self.mark_served(holder, entity);
        // What was kept for the agent may have lost its spot to a wall.
        let spot =
            self.spots.of(site, holder.agent).or_else(|| match self.solid_at(holder.agent) {
                Some(here) => self.take_spot(site, holder.agent, here),
                None => self.sites.get(site).ok().map(|site| site.cell),
            });
        let (Ok((intent, _, mut awake)), Ok((position, _, walker, _)), Some(cell)) =
            (self.intents.get_mut(entity), self.agents.get_mut(holder.agent), spot)
        else {
            return self.refuse(entity, holder.agent, site);
        };
        if intent.is_reservation() {
            intent.phase = Phase::Ready;
            awake.set_enabled(true);
            self.use_up_ticket(holder.agent, entity);
            return self.reserve(holder.agent, site, entity);
        }
        (intent.site_cell, intent.phase) = (Some(SiteCell { site, cell }), Phase::Approaching);
        let mut walker = Walker::of(walker);
        if walker.journey.intent == Some(entity) {
            walker.set_goal(position.0, Goal::Cell, cell, self.clock);
        }
    }

    /// Takes back a grant that cannot be carried out.
    fn refuse(&mut self, entity: Entity, agent: Entity, site: SiteId) {
        if self.sites.get(site).is_ok() && self.agent(agent).is_some() {
            self.fail(entity, Failure::Full);
        }
        for term in [Term::UsedBy(entity), Term::PassedTo(entity)] {
            self.reservations.change_term(agent, term, Term::Expired);
        }
        self.free(site, agent);
    }

    /// Gives the room that has come up to the first in line, down to the priority `least`.
    fn serve_queues(&mut self, least: Priority) {
        let mut to_serve = std::mem::take(&mut self.queues.to_serve);
        to_serve.retain(|&id| {
            let Ok(site) = self.sites.get(id) else { return false };
            while self.claims.has_room(id, self.sites) {
                let can_use = |ticket: &Ticket| {
                    self.selector(ticket.holder.agent, ticket.from).suits(ticket.choice, id)
                };
                match self.queues.tickets.first((id, site), can_use) {
                    Some(first) if first.priority < least => return true,
                    Some(&first) => self.serve(first, id),
                    None => break,
                }
            }
            false
        });
        to_serve.append(&mut self.queues.to_serve);
        self.queues.to_serve = to_serve;
    }

    fn serve(&mut self, ticket: Ticket, site: SiteId) {
        if !self.take_room(site, ticket.holder.agent) {
            return;
        }
        if let Some((intent, _)) = ticket.intent {
            return self.grant(intent, ticket.holder, site);
        }
        let state = TicketState::Offered(self.clock.now());
        self.queues.tickets.remove(ticket.holder);
        self.queues.tickets.insert(Ticket { site, state, ..ticket });
        if let Some((.., mut brain)) = self.agent(ticket.holder.agent) {
            brain.wake_if_resting();
        }
    }

    fn answer_one(&mut self, entity: Entity, work: &mut u32) {
        let Some(claimant) = self.claimant(entity) else { return };
        let agent = claimant.holder.agent;
        let answer = loop {
            match self.selector(agent, claimant.from).choose(claimant.choice, work) {
                Ok(SiteCell { site, .. }) if !self.take_room(site, agent) => {}
                answer => break answer,
            }
        };
        match answer {
            Ok(SiteCell { site, cell }) => {
                let is_beside = self.spots.of(site, agent).is_some_and(|spot| spot != cell);
                *work = work.saturating_add(if is_beside { SPOT_WORK } else { 0 });
                self.grant(entity, claimant.holder, site);
            }
            Err(Refusal::Full(site)) => self.join_queue(claimant, site),
            Err(Refusal::Failed(failure)) => self.fail(entity, failure),
        }
    }

    fn reserve(&mut self, agent: Entity, site: SiteId, intent: Entity) {
        if !self.reservations.change_term(agent, Term::UsedBy(intent), Term::Plan) {
            self.reservations.add(agent, site, Term::Plan);
        }
        if let Some((.., brain)) = self.agent(agent) {
            brain.task.set(Flag::HoldsSites, true);
        }
    }

    /// `None` if the intent asks no longer.
    fn claimant(&mut self, entity: Entity) -> Option<Claimant> {
        let intent = self.intent(entity).filter(|intent| intent.is_in(Phase::Claiming))?;
        let Intent { agent, priority, .. } = intent;
        let (from, _, brain) = self.agent(agent)?;
        let errand = match intent.requester {
            Requester::Task if brain.task.awaits(intent.request) => {
                Errand::Task(brain.plan.current()?.task_index())
            }
            // Its plan has just been dropped, so it is about to be cancelled.
            Requester::Task => return None,
            Requester::Game | Requester::Partner => Errand::Order(intent.request),
        };
        let holder = Holder { agent, errand };
        Some(Claimant { entity, holder, priority, choice: intent.choice()?, from })
    }
}
