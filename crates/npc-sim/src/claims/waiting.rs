//! Waiting for a site: joining its queue, and keeping a place in it.
//!
//! A request with patience waits in the queue itself. A task whose request has failed leaves its
//! ticket there. When its turn comes, the site is kept for it and it is woken to ask again.

use super::allocator::{Allocator, Claimant};
use crate::behaviour::SHORT_REST;
use crate::intents::{Phase, Requester};
use crate::movement::Walker;
use crate::prelude::*;
use crate::sites::{Errand, Holder, SiteChoice, Ticket, TicketState};

/// How long after its last try a task has its place, in milliseconds.
const PLACE_LASTS: u64 = 60_000;

/// How long a site is kept for an agent that is working towards its task, in milliseconds.
const OFFER_LASTS: u64 = 10_000;

impl<G: Game> Allocator<'_, '_, '_, '_, G> {
    /// All that the intent could use are taken, and `site` is the nearest.
    pub(super) fn join_queue(&mut self, claimant: Claimant, site: SiteId) {
        let Ok((intent, patience, _)) = self.intents.get_mut(claimant.entity) else { return };
        let patience = patience.map(|it| it.0.as_millis().try_into().unwrap_or(u64::MAX));
        intent.phase = Phase::Queueing;
        if let Ok((_, _, walker, _)) = self.agents.get_mut(claimant.holder.agent) {
            // It may have been on its way to a site that is gone.
            let mut walker = Walker::of(walker);
            if walker.journey.intent == Some(claimant.entity) {
                walker.halt(claimant.from);
            }
        }
        if patience.is_none() {
            self.fail(claimant.entity, Failure::Full);
        }
        if patience.is_some() || matches!(claimant.holder.errand, Errand::Task(_)) {
            self.take_ticket(claimant, site, patience);
        }
    }

    /// A task's operator has looked for a free site, found none, and requested nothing.
    pub(super) fn watch(&mut self, agent: Entity, task: u16, choice: SiteChoice, site: SiteId) {
        let Some((from, ..)) = self.agent(agent) else { return };
        let (holder, priority) = (Holder { agent, errand: Errand::Task(task) }, Priority::ROUTINE);
        let claimant = Claimant { entity: Entity::DANGLING, holder, priority, choice, from };
        self.take_ticket(claimant, site, None);
    }

    pub(super) fn mark_served(&mut self, holder: Holder, intent: Entity) {
        if let Some(ticket) = self.discard_ticket(holder) {
            let (state, intent) = (TicketState::Served, Some((intent, u64::MAX)));
            self.queues.tickets.insert(Ticket { state, intent, ..ticket });
        }
    }

    /// The intent has had its turn, so its task joins at the back the next time.
    pub(super) fn use_up_ticket(&mut self, agent: Entity, intent: Entity) {
        let is_own = |ticket: &&Ticket| ticket.intent.is_some_and(|it| it.0 == intent);
        let own =
            |allocator: &Self| allocator.queues.tickets.of(agent).find(is_own).map(|it| it.holder);
        while let Some(holder) = own(self) {
            self.discard_ticket(holder);
        }
    }

    fn discard_ticket(&mut self, holder: Holder) -> Option<Ticket> {
        let ticket = self.queues.tickets.remove(holder)?;
        ticket.offer().into_iter().for_each(|site| self.free(site, holder.agent));
        Some(ticket)
    }

    /// Takes those who wait no longer out of line, and returns those whose patience is at an end.
    pub(super) fn review_tickets(&mut self) -> Vec<Holder> {
        let (mut tickets, mut impatient) = (std::mem::take(&mut self.queues.tickets), Vec::new());
        tickets.retain(|ticket| {
            let offer = ticket.offer();
            let is_kept = self.review(ticket);
            if let Some(site) = offer.filter(|_| !is_kept || ticket.offer().is_none()) {
                self.free(site, ticket.holder.agent);
            }
            let is_late = ticket.intent.is_some_and(|(_, until)| self.clock.now() >= until);
            impatient
                .extend((is_late && ticket.state == TicketState::InLine).then_some(ticket.holder));
            is_kept
        });
        self.queues.tickets = tickets;
        impatient
    }

    /// Fails the holder's request, unless it has been served meanwhile.
    pub(super) fn give_up(&mut self, holder: Holder) {
        let is_waiting = |it: &&Ticket| it.holder == holder && it.state == TicketState::InLine;
        let Some(&ticket) = self.queues.tickets.of(holder.agent).find(is_waiting) else { return };
        self.queues.tickets.remove(holder);
        ticket.intent.into_iter().for_each(|(intent, _)| self.fail(intent, Failure::Full));
        if let Errand::Task(_) = holder.errand {
            self.queues.tickets.insert(Ticket { intent: None, ..ticket });
        }
    }

    /// One who asks for the same again keeps its number.
    fn take_ticket(&mut self, claimant: Claimant, site: SiteId, patience: Option<u64>) {
        let (Claimant { entity, holder, priority, choice, from }, now) =
            (claimant, self.clock.now());
        let mut ticket = Ticket {
            holder,
            priority,
            number: self.queues.tickets_issued,
            choice,
            from,
            site,
            state: TicketState::InLine,
            intent: patience.map(|patience| (entity, now.saturating_add(patience))),
            issued_at: now,
            last_asked_at: now,
            expected_until: 0,
        };
        match self.discard_ticket(holder).filter(|earlier| earlier.choice == choice) {
            None => self.queues.tickets_issued = ticket.number.wrapping_add(1),
            Some(earlier) => {
                (ticket.number, ticket.issued_at) = (earlier.number, earlier.issued_at);
                if earlier.state != TicketState::Served {
                    ticket.intent = earlier.intent.filter(|it| it.0 == entity).or(ticket.intent);
                }
                // One that does other things between its tries would miss every turn. So once it has
                // come back, it is counted on to come back about as soon again.
                if earlier.state == TicketState::Away || earlier.expected_until > 0 {
                    ticket.expected_until = now + 2 * now.saturating_sub(earlier.last_asked_at);
                }
            }
        }
        self.queues.tickets.insert(ticket);
    }

    /// Returns whether the ticket is kept.
    fn review(&mut self, ticket: &mut Ticket) -> bool {
        let now = self.clock.now();
        let has_site =
            self.selector(ticket.holder.agent, ticket.from).suits(ticket.choice, ticket.site);
        if let Some((entity, _)) = ticket.intent
            && let Ok((intent, ..)) = self.intents.get_mut(entity)
            && intent.outcome().is_none()
        {
            if intent.is_in(Phase::Queueing) && !has_site {
                intent.phase = Phase::Claiming;
                self.queues.unanswered.push((intent.priority, entity));
            }
            ticket.state = match ticket.state {
                _ if intent.is_in(Phase::Queueing) => TicketState::InLine,
                TicketState::Served => TicketState::Served,
                _ => TicketState::Away,
            };
            ticket.last_asked_at = now;
            return true;
        }
        ticket.intent = None;
        if ticket.state == TicketState::Served {
            ticket.state = TicketState::Away;
        }
        let Errand::Task(task) = ticket.holder.errand else { return false };
        let since_asking = now.saturating_sub(ticket.last_asked_at);
        let may_rest = ticket.offer().is_none()
            && self.clock.ticks_in(Duration::from_millis(since_asking)) <= 2 * SHORT_REST;
        let Some(is_coming) = self.is_working_towards(ticket.holder.agent, task, may_rest) else {
            return false;
        };
        let is_late = match ticket.state {
            TicketState::Offered(at) => now.saturating_sub(at) > OFFER_LASTS,
            _ => false,
        };
        if !has_site || now >= ticket.expected_until && (is_late || !is_coming) {
            ticket.state = TicketState::Away;
        }
        since_asking <= PLACE_LASTS
    }

    /// Whether the agent can be expected to start this task. `None` if it is not on the map.
    fn is_working_towards(&mut self, agent: Entity, task: u16, may_rest: bool) -> Option<bool> {
        let (_, body, brain) = self.agent(agent)?;
        let is_called_away =
            body.holder_of_legs().is_some_and(|it| it.requester == Requester::Game);
        let is_ahead = match brain.plan.current() {
            Some(_) => brain.plan.remaining().any(|step| step.task_index() == task),
            None => may_rest || !brain.resting.is_enabled(),
        };
        Some(is_ahead && !is_called_away)
    }
}
