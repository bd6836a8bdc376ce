//! Keeping a site for an agent after the request that claimed it.

use super::allocator::Allocator;
use crate::behaviour::Flag;
use crate::intents::{Phase, Requester};
use crate::prelude::*;
use crate::sites::{Pause, Reservation, Term};

impl<G: Game> Allocator<'_, '_, '_, '_, G> {
    /// Ends the reservations whose plan, holder or site is gone.
    pub(super) fn end_reservations(&mut self) {
        self.retain_reservations(|allocator, agent, reservation| {
            let has_site = allocator.sites.get(reservation.site).is_ok();
            if has_site && allocator.agent(agent).is_some_and(|it| it.2.task.is(Flag::HoldsSites)) {
                return true;
            }
            let is_at_site = matches!(reservation.term, Term::NextStep | Term::Expired);
            allocator.expire(agent, reservation);
            is_at_site
        });
    }

    /// The agents that are still drawn at a site which has gone to another, sorted.
    pub(super) fn displaced(&self) -> Vec<(Entity, SiteId)> {
        let expired = self.reservations.iter().filter(|(_, it)| it.term == Term::Expired);
        let mut displaced: Vec<_> = expired.map(|(agent, it)| (agent, it.site)).collect();
        displaced.retain(|&(agent, site)| {
            let mut own = self.reservations.of(agent).iter().filter(|it| it.takes_room());
            !self.claims.has_room(site, self.sites) && own.all(|it| it.site != site)
        });
        displaced.sort_unstable();
        displaced
    }

    /// The site goes back to its reservation, or on to the plan's next step, or is free.
    pub(super) fn end_claim(&mut self, site: SiteId, entity: Entity) {
        let Some(intent) = self.intent(entity) else { return self.free(site, Entity::DANGLING) };
        let (agent, is_of_task) = (intent.agent, intent.requester == Requester::Task);
        let has_succeeded = is_of_task && intent.outcome() == Some(Outcome::Succeeded);
        if matches!(intent.phase, Phase::Ready | Phase::Running | Phase::Holding) {
            self.use_up_ticket(agent, entity);
        }
        let is_reserved = self.reservations.change_term(agent, Term::UsedBy(entity), Term::Plan);
        let Some((.., brain)) = self.agent(agent) else { return self.free(site, agent) };
        if !is_reserved && has_succeeded && !brain.plan.is_finished() {
            brain.task.set(Flag::HoldsSites, true);
            if !self.reservations.change_term(agent, Term::PassedTo(entity), Term::NextStep) {
                self.reservations.add(agent, site, Term::NextStep);
            }
            return;
        }
        let has_pose = is_of_task && brain.task.pose != Animation::IDLE;
        if !self.reservations.change_term(agent, Term::PassedTo(entity), Term::Expired) && has_pose
        {
            self.reservations.add(agent, site, Term::Expired);
        }
        if !is_reserved {
            self.free(site, agent);
        }
    }

    /// Frees the sites that the next step has not taken over.
    pub(super) fn end_hand_overs(&mut self) {
        self.retain_reservations(|allocator, agent, reservation| {
            if reservation.term != Term::NextStep {
                return true;
            }
            let brain =
                allocator.agent(agent).map(|it| it.2).filter(|it| it.task.is_between_tasks());
            match brain.map(|brain| (brain.plan.is_paused(), reservation.pause)) {
                None | Some((true, Pause::Passed)) => allocator.expire(agent, reservation),
                Some((true, _)) => reservation.pause = Pause::Reached,
                Some((false, _)) => {}
            }
            true
        });
    }

    /// An agent keeps the pose that it had at a site only while it may go on using that.
    pub(super) fn settle_poses(&mut self, displaced: &[(Entity, SiteId)]) {
        self.retain_reservations(|allocator, agent, &mut Reservation { site, term, .. }| {
            if !matches!(term, Term::NextStep | Term::Expired) {
                return true;
            }
            let cell = allocator.spots.of(site, agent).or_else(|| {
                let site = allocator.sites.get(site).ok()?;
                // It has given up its spot, and has not left that unless it has walked.
                allocator.solid_at(agent).filter(|_| site.capacity > 1).or(Some(site.cell))
            });
            // Whoever was granted the site in this tick is drawn there from the next.
            let is_taken = term == Term::Expired && displaced.binary_search(&(agent, site)).is_ok();
            let Some((here, body, brain)) = allocator.agent(agent) else { return false };
            let is_there = cell == Some(here);
            let lingers = brain.task.is_between_tasks() && brain.task.pose != Animation::IDLE;
            if lingers && is_there && !is_taken && body.holder_of_legs().is_none() {
                return true;
            }
            let mover = body.holder_of_legs().map(|entry| entry.intent);
            let next = mover.and_then(|it| allocator.intent(it));
            let next = next.filter(|intent| intent.is_in(Phase::Approaching));
            if let Some((.., brain)) = allocator.agent(agent) {
                brain.task.pose = match next {
                    Some(next) if is_there && next.claim() == Some(site) => brain.task.pose,
                    Some(next) => next.gait.into(),
                    None => Animation::IDLE,
                };
            }
            term == Term::NextStep
        });
    }

    fn expire(&mut self, agent: Entity, reservation: &mut Reservation) {
        if reservation.takes_room() {
            self.free(reservation.site, agent);
        }
        reservation.term = Term::Expired;
    }

    fn retain_reservations(
        &mut self,
        mut keeps: impl FnMut(&mut Self, Entity, &mut Reservation) -> bool,
    ) {
        let mut reservations = std::mem::take(self.reservations);
        reservations.retain(|agent, reservation| keeps(self, agent, reservation));
        *self.reservations = reservations;
    }
}
