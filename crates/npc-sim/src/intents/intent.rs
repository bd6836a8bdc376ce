//! An intent: the entity of one request in progress. Its action's payload is a second component.
//!
//! Invariant: the status never leaves `Ended`, so the first outcome is the only one.

use super::slots::Slots;
use crate::movement::Gait;
use crate::prelude::*;
use crate::sites::{SiteCell, SiteChoice, SiteKind};

#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Intent")]
pub(crate) struct Intent {
    pub(crate) agent: Entity,
    pub(crate) request: RequestId,
    pub(crate) requester: Requester,
    pub(crate) action: ActionKind,
    pub(crate) slots: Slots,
    pub(crate) priority: Priority,
    /// Whether it is suspended when it is pre-empted, or else fails.
    pub(crate) resumes: bool,
    /// Whether it is part of a joint action, and so does not begin as soon as it has arrived.
    #[serde(default)]
    pub(crate) is_joint: bool,
    pub(crate) target: Target,
    pub(crate) gait: Gait,
    pub(crate) restores: Option<(Need, u16)>,
    pub(crate) status: Status,
    pub(crate) phase: Phase,
    /// Whether its action has started and not stopped yet.
    pub(crate) needs_stop: bool,
    /// The site that it goes to. For a `Target::Claim`, this is the claim.
    pub(crate) site_cell: Option<SiteCell>,
    /// When it was made, or last lost its slots.
    pub(crate) since: Stamp,
}

const _: () = assert!(size_of::<Intent>() <= 64, "every agent that does anything pays for this");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Requester {
    Task,
    Game,
    /// It is the invited side of another agent's request, and has no outcome of its own.
    Partner,
}

impl Requester {
    pub(crate) fn is_reported(self, settings: &Settings) -> bool {
        self == Self::Game || self == Self::Task && settings.reports_tasks
    }
}

/// Where the action takes place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Target {
    Here,
    Cell(Cell),
    /// At the intent's site.
    Site,
    Nearest(SiteKind),
    Agent(Entity),
    /// For a reservation, the agent stays where it is.
    Claim(SiteChoice),
    /// It starts at once, and keeps next to this agent while no other intent has the legs.
    Partner(Entity),
}

/// How long the intent waits for a site. One that does not wait lacks it.
#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Patience")]
pub(crate) struct Patience(pub(crate) Duration);

/// What an active intent is at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Phase {
    Claiming,
    Approaching,
    /// Its action starts in this tick.
    Ready,
    /// Its action is ticked.
    Running,
    /// Its action has started, and needs no ticks.
    Holding,
    /// It waits for a site to have room.
    Queueing,
    /// It is in a joint action that gathers or travels, and so gives way to others.
    Joining,
}

/// The intent has something to do in this tick. Others cost nothing.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.Awake", enableable)]
pub(crate) struct Awake;

impl Intent {
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        if let Status::Ended(outcome) = self.status { Some(outcome) } else { None }
    }

    /// The intent of an agent who is invited to take part in this one.
    pub(crate) fn for_partner(self, agent: Entity, slots: Slots, target: Target) -> Self {
        let (requester, status) = (Requester::Partner, Status::Pending);
        Self { agent, requester, slots, target, status, needs_stop: false, ..self }
    }

    pub(crate) fn set_status(&mut self, status: Status) {
        if self.outcome().is_none() {
            self.status = status;
        }
    }

    pub(crate) fn end(&mut self, outcome: Outcome) {
        self.set_status(Status::Ended(outcome));
    }

    /// Begins from the first phase, also after a suspension.
    pub(crate) fn activate(&mut self) {
        self.set_status(Status::Active);
        self.phase = match self.target {
            Target::Here | Target::Partner(_) => self.phase_on_arrival(),
            Target::Claim(_) => Phase::Claiming,
            _ => Phase::Approaching,
        };
    }

    #[inline]
    pub(crate) fn phase_on_arrival(&self) -> Phase {
        if self.is_joint { Phase::Joining } else { Phase::Ready }
    }

    pub(crate) fn is_in(&self, phase: Phase) -> bool {
        self.status == Status::Active && self.phase == phase
    }

    /// Whether its action has started, and has not been interrupted since.
    pub(crate) fn is_acting(&self) -> bool {
        self.is_in(Phase::Running) || self.is_in(Phase::Holding)
    }

    pub(crate) fn claim(&self) -> Option<SiteId> {
        self.choice().and(self.site_cell).map(|it| it.site)
    }

    #[inline]
    pub(crate) fn is_reservation(&self) -> bool {
        self.action == ActionKind::RESERVE && self.choice().is_some()
    }

    #[inline]
    pub(crate) fn needs_legs(&self) -> bool {
        !matches!(self.target, Target::Here | Target::Partner(_)) && !self.is_reservation()
    }

    /// What it claims or reserves.
    #[inline]
    pub(crate) fn choice(&self) -> Option<SiteChoice> {
        if let Target::Claim(choice) = self.target { Some(choice) } else { None }
    }

    /// The site that it cannot do without, even while it waits for its slots.
    pub(crate) fn site(&self) -> Option<SiteId> {
        match (self.site_cell, self.choice()) {
            (Some(site_cell), _) => Some(site_cell.site),
            (None, Some(SiteChoice::This(site) | SiteChoice::AnyIn(_, site))) => Some(site),
            (None, _) => None,
        }
    }

    /// Whether it must look in each tick whether the agent that it is aimed at is still there. While
    /// it is on its way, the pursuit does, and during a talk the conversation.
    #[inline]
    pub(crate) fn watches_other_agent(&self) -> bool {
        let is_unwatched = match self.target {
            Target::Agent(_) => !self.is_in(Phase::Approaching),
            Target::Partner(_) => self.status != Status::Active,
            _ => false,
        };
        is_unwatched && self.outcome().is_none()
    }

    #[inline]
    pub(crate) fn other_agent(&self) -> Option<Entity> {
        if let Target::Agent(other) | Target::Partner(other) = self.target {
            Some(other)
        } else {
            None
        }
    }
}
