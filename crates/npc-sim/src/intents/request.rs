//! Requests: what a task or the game asks of an agent.

use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::Cell;
use uuid::Uuid;

use super::{Intent, Patience, Phase, Requester, Target};
use crate::actions::ActionType;
use crate::agent::Directory;
use crate::clock::Stamp;
use crate::movement::Gait;
use crate::sites::{SiteCell, Sites};
use crate::{Action, Error, Game, Need, Priority, SiteChoice, SiteId, SiteKind, Slots, Status};

/// An [`Action`], with where to do it and how much it matters.
///
/// ```
/// use std::time::Duration;
/// use npc_sim::{Destination, Need, Priority, Request, SiteChoice, SiteKind, Slots};
///
/// let flee = Request::go_to(Destination::Nearest(SiteKind::EXIT))
///     .running()
///     .taking(Slots::ALL)
///     .priority(Priority::EMERGENCY);
/// let rest = Request::sit(SiteChoice::AnyNear(SiteKind::SEAT, 20), Duration::from_secs(30))
///     .restoring(Need::new(0), Need::FULL);
/// ```
#[derive(Clone, Debug)]
#[must_use = "a request does nothing until it is ordered, or returned by an operator"]
pub struct Request<A> {
    action: A,
    aim: Aim,
    gait: Gait,
    priority: Option<Priority>,
    more_slots: Slots,
    resumes: bool,
    restores: Option<(Need, u16)>,
    patience: Duration,
}

#[derive(Clone, Copy, Debug)]
enum Aim {
    Here,
    At(Destination),
    Claim(SiteChoice),
    Partner(Uuid),
    Reservation(SiteChoice),
}

/// Where an agent goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Destination {
    /// This cell.
    Cell(Cell),
    /// The cell of this site, even if it moves. It is not claimed.
    Site(SiteId),
    /// The site of this kind that is nearest by path. All who ask share one flow field.
    Nearest(SiteKind),
    /// A cell next to this agent, even if it moves.
    Agent(Uuid),
}

impl From<Cell> for Destination {
    fn from(cell: Cell) -> Self {
        Self::Cell(cell)
    }
}

impl From<SiteId> for Destination {
    fn from(site: SiteId) -> Self {
        Self::Site(site)
    }
}

impl From<Uuid> for Destination {
    fn from(agent: Uuid) -> Self {
        Self::Agent(agent)
    }
}

impl<A> Request<A> {
    /// Asks for `action` where the agent is. If it is pre-empted, it resumes.
    pub fn new(action: A) -> Self {
        Self {
            action,
            aim: Aim::Here,
            gait: Gait::Walk,
            priority: None,
            more_slots: Slots::NONE,
            resumes: true,
            restores: None,
            patience: Duration::ZERO,
        }
    }

    /// The agent goes there first, and holds its legs until the action ends. This replaces an earlier
    /// destination or claim. Panics for a [talk](Self::talk) or a [reservation](Self::reserve).
    ///
    /// The action runs only while the agent is there. If a site or another agent moves away, the action
    /// stops as if suspended, and the agent goes after it. If that is removed, the request fails.
    #[track_caller]
    pub fn at(self, destination: impl Into<Destination>) -> Self {
        self.aiming(Aim::At(destination.into()))
    }

    /// Like [`at`](Self::at), but the site is claimed first. The claim lasts while the intent is
    /// active, so one that resumes claims anew. A task's claim passes to the next step of its plan if
    /// that can use the site.
    #[track_caller]
    pub fn claiming(self, site: impl Into<SiteChoice>) -> Self {
        self.aiming(Aim::Claim(site.into()))
    }

    /// If no site that it claims or reserves has room, it waits in their queue for up to `time`, and
    /// only then fails as [`Full`](crate::Failure::Full). The agent stays where it is, and the request
    /// keeps its slots. `Duration::MAX` waits for ever.
    pub fn patience(self, time: Duration) -> Self {
        Self { patience: time, ..self }
    }

    /// The agent runs there.
    pub fn running(self) -> Self {
        Self { gait: Gait::Run, ..self }
    }

    /// Replaces the default: [`Priority::ROUTINE`] for a task, [`Priority::ORDER`] for an order.
    pub fn priority(self, priority: Priority) -> Self {
        Self { priority: Some(priority), ..self }
    }

    /// It needs these slots too.
    pub fn taking(self, slots: Slots) -> Self {
        Self { more_slots: self.more_slots | slots, ..self }
    }

    /// If it is pre-empted, it fails.
    pub fn failing_if_preempted(self) -> Self {
        Self { resumes: false, ..self }
    }

    /// If it succeeds, the need's level rises by `amount`. If the rules lack the need, an order is
    /// refused and a task panics.
    pub fn restoring(self, need: Need, amount: u16) -> Self {
        Self { restores: Some((need, amount)), ..self }
    }

    #[track_caller]
    fn aiming(self, aim: Aim) -> Self {
        assert!(
            !matches!(self.aim, Aim::Partner(_)),
            "a talk is where the partner is; to go somewhere first, send a request for that before it"
        );
        assert!(
            !matches!(self.aim, Aim::Reservation(_)),
            "a reservation is made from where the agent is; to go to the site, claim it in a later task"
        );
        Self { aim, ..self }
    }

    pub(crate) fn cell(&self) -> Option<Cell> {
        if let Aim::At(Destination::Cell(cell)) = self.aim { Some(cell) } else { None }
    }

    pub(crate) fn with_partner(self, partner: Uuid) -> Self {
        Self { aim: Aim::Partner(partner), ..self }
    }

    pub(crate) fn reserving(self, site: SiteChoice) -> Self {
        Self { aim: Aim::Reservation(site), ..self }
    }

    pub(crate) fn is_reservation(&self) -> bool {
        matches!(self.aim, Aim::Reservation(_))
    }

    /// The intent, its payload and its patience. Fails if the request names a site or an agent that is not there.
    #[inline]
    pub(crate) fn resolve<G: Game>(
        self,
        (agent, request, requester): (Entity, RequestId, Requester),
        (sites, directory, now): (&Sites, &Directory, Stamp),
    ) -> Result<(Intent, A, Option<Patience>), Error>
    where
        A: Action<G>,
    {
        let other = |id| match directory.entity_of(id)? {
            other if other == agent => Err(Error::OwnTarget(id)),
            other => Ok(other),
        };
        let mut site_cell = None;
        let target = match self.aim {
            Aim::Here => Target::Here,
            Aim::At(Destination::Cell(cell)) => Target::Cell(cell),
            Aim::At(Destination::Site(site)) => {
                site_cell = Some(SiteCell { site, cell: sites.get(site)?.cell });
                Target::Site
            }
            Aim::At(Destination::Nearest(kind)) => Target::Nearest(kind),
            Aim::At(Destination::Agent(id)) => Target::Agent(other(id)?),
            Aim::Partner(id) => Target::Partner(other(id)?),
            Aim::Claim(choice) | Aim::Reservation(choice) => {
                if let SiteChoice::This(site) | SiteChoice::AnyIn(_, site) = choice {
                    sites.get(site)?;
                }
                Target::Claim(choice)
            }
        };
        let usual = if requester == Requester::Game { Priority::ORDER } else { Priority::ROUTINE };
        let mut intent = Intent {
            agent,
            request,
            requester,
            action: ActionType::kind_of::<G, A>(),
            slots: A::SLOTS | self.more_slots,
            priority: self.priority.unwrap_or(usual),
            resumes: self.resumes,
            target,
            gait: self.gait,
            restores: self.restores,
            status: Status::Pending,
            phase: Phase::Approaching,
            needs_stop: false,
            site_cell,
            since: now,
        };
        intent.slots |= if intent.needs_legs() { Slots::LEGS } else { Slots::NONE };
        Ok((intent, self.action, (!self.patience.is_zero()).then_some(Patience(self.patience))))
    }
}

/// Names a request. Orders are numbered as they are given, and come after all requests of tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RequestId(u64);

impl RequestId {
    const ORDER: u64 = 1 << 63;

    /// An agent starts one task a tick at most, so this needs no counter that jobs would share.
    pub(crate) fn of_task(agent: Entity, tick: u64) -> Self {
        Self((tick << 32 | u64::from(agent.index())) & !Self::ORDER)
    }

    pub(crate) fn of_order(serial: u64) -> Self {
        Self(Self::ORDER | serial)
    }

    pub(crate) fn is_order(self) -> bool {
        self.0 & Self::ORDER != 0
    }

    pub(crate) fn shortened(self) -> ShortRequestId {
        const MARK: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();
        ShortRequestId(MARK | (self.0 >> 32) as u32)
    }
}

/// What tells the requests of one agent's tasks apart, in half the room of an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ShortRequestId(NonZeroU32);

impl ShortRequestId {
    /// The ticks since the request was sent.
    #[inline]
    pub(crate) fn age(self, tick: u64) -> u32 {
        (tick as u32).wrapping_sub(self.0.get()) & u32::MAX >> 1
    }
}

impl fmt::Display for RequestId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 & Self::ORDER == 0 {
            write!(formatter, "request {}.{}", self.0 >> 32, self.0 as u32)
        } else {
            write!(formatter, "order {}", self.0 ^ Self::ORDER)
        }
    }
}
