//! Requests: what a task or the game asks of an agent.

use super::action::Action;
use super::assembly::IntentParts;
use super::party::{Party, Place};
use super::role::Role;
use crate::agents::Directory;
use crate::intents::{Intent, Patience, Phase, Requester, Slots, Target};
use crate::movement::Gait;
use crate::prelude::*;
use crate::sites::{SiteCell, SiteChoice, SiteKind, Sites};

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
    pub(crate) action: A,
    pub(crate) target: RequestTarget,
    gait: Gait,
    priority: Option<Priority>,
    more_slots: Slots,
    resumes: bool,
    restores: Option<(Need, u16)>,
    patience: Duration,
    joint: Option<Box<Joint>>,
}

/// What only the request for a joint action has.
#[derive(Clone, Debug, Default)]
struct Joint {
    partners: Vec<(Role, Uuid)>,
    onward: Option<Destination>,
    lends_keys: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum RequestTarget {
    Here,
    At(Destination),
    Claim(SiteChoice),
    Partner(Uuid),
    Reservation(SiteChoice),
    /// Its action finds out where to go.
    FoundLater,
}

/// Where an agent goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::From, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Destination {
    /// This cell.
    Cell(Cell),
    /// The cell of this site, even if it moves. It is not claimed.
    Site(SiteId),
    /// The site of this kind that is nearest by path. All who ask share one flow field.
    #[from(skip)]
    Nearest(SiteKind),
    /// A cell next to this agent, even if it moves. If two go after each other, one stands and waits.
    Agent(Uuid),
}

impl<A> Request<A> {
    /// Asks for `action` where the agent is. If it is pre-empted, it resumes.
    pub fn new(action: A) -> Self {
        Self {
            action,
            target: RequestTarget::Here,
            gait: Gait::Walk,
            priority: None,
            more_slots: Slots::NONE,
            resumes: true,
            restores: None,
            patience: Duration::ZERO,
            joint: None,
        }
    }

    /// The agent goes there first, and holds its legs until the action ends. This replaces an earlier
    /// destination or claim. Panics for a [talk](Self::talk), a [reservation](Self::reserve), and a
    /// request that goes to an item or a job.
    ///
    /// The action runs only while the agent is there. If a site or another agent moves away, the action
    /// stops as if suspended, and the agent goes after it. If that is removed, the request fails.
    #[track_caller]
    pub fn at(self, destination: impl Into<Destination>) -> Self {
        self.with_target(RequestTarget::At(destination.into()))
    }

    /// Like [`at`](Self::at), but the site is claimed first. The claim lasts while the intent is
    /// active, so one that resumes claims anew. A task's claim passes to the next step of its plan
    /// if that can use the site, over one pause at most, and is otherwise free a tick later.
    #[track_caller]
    pub fn claiming(self, site: impl Into<SiteChoice>) -> Self {
        self.with_target(RequestTarget::Claim(site.into()))
    }

    /// If no site that it claims or reserves has room, it waits in the queue of each for up to
    /// `time`, and only then fails as [`Full`](Failure::Full). The agent stays where it is, and the
    /// request keeps its body slots. `Duration::MAX` waits for ever. Room goes by priority, then by
    /// arrival; within a tick, tasks go before orders, and older requests first.
    ///
    /// With no patience it fails at once, but a task keeps its place for a minute after each try.
    /// So does one that loses its site on the way. When its turn comes, the agent wakes, and the
    /// site is kept for up to 10 seconds while its plan leads to the task. For one that has come
    /// back before, it is kept until twice the time between its last two tries has gone by.
    pub fn patience(self, time: Duration) -> Self {
        Self { patience: time, ..self }
    }

    /// `partner` plays `role` in this [joint action](Action::ROLES), in the place of any earlier choice.
    ///
    /// It is asked once the request has its slots and its claim, and agrees if the slots of the role are
    /// free or held at a lower priority. All then go to the request's destination, or with none to the
    /// agent who asks. [`running`](Self::running) and [`restoring`](Self::restoring) apply to all.
    ///
    /// If a role is left open or is not the action's, an order is refused and a task panics.
    pub fn with(mut self, role: Role, partner: Uuid) -> Self {
        let partners = &mut self.joint.get_or_insert_default().partners;
        partners.retain(|earlier| earlier.0 != role);
        partners.push((role, partner));
        self
    }

    /// Once those in a [joint action](Action::ROLES) have met, they give up any claim and walk there in
    /// single file, at the pace of the slowest. The action runs on the way, and succeeds when they arrive.
    pub fn moving_to(mut self, destination: impl Into<Destination>) -> Self {
        self.joint.get_or_insert_default().onward = Some(destination.into());
        self
    }

    /// While they [move](Self::moving_to) together, the partners can pass the doors and links that the
    /// agent who asks can. Wherever that ends, they are left with their own keys.
    pub fn lending_keys(mut self) -> Self {
        self.joint.get_or_insert_default().lends_keys = true;
        self
    }

    /// The cells that it names.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        let first = if let RequestTarget::At(it) = self.target { Some(it) } else { None };
        let destinations = first.into_iter().chain(self.joint.as_ref().and_then(|it| it.onward));
        destinations
            .filter_map(|it| if let Destination::Cell(cell) = it { Some(cell) } else { None })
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
    pub(crate) fn with_target(self, target: RequestTarget) -> Self {
        assert!(
            !matches!(self.target, RequestTarget::Partner(_)),
            "a talk is where the partner is; to go somewhere first, send a request for that before it"
        );
        assert!(
            !matches!(self.target, RequestTarget::Reservation(_)),
            "a reservation is made from where the agent is; to go to the site, claim it in a later task"
        );
        assert!(
            !matches!(self.target, RequestTarget::FoundLater),
            "this request goes to its item or its job; to go somewhere first, send a request for that before it"
        );
        Self { target, ..self }
    }

    /// Fails if the request names a site or an agent that is not there.
    #[inline]
    pub(crate) fn resolve<G: Game>(
        self,
        (agent, request, requester): (Entity, RequestId, Requester),
        (sites, directory, now): (&Sites, &Directory, Stamp),
    ) -> Result<IntentParts<A>, Error>
    where
        A: Action<G>,
    {
        let other = |id| match directory.entity_of(id)? {
            other if other == agent => Err(Error::OwnTarget(id)),
            other => Ok(other),
        };
        let (target, site_cell) = match self.target {
            RequestTarget::Here | RequestTarget::FoundLater => (Target::Here, None),
            RequestTarget::At(destination) => destination.resolve(sites, other)?,
            RequestTarget::Partner(id) => (Target::Partner(other(id)?), None),
            RequestTarget::Claim(choice) | RequestTarget::Reservation(choice) => {
                if let SiteChoice::This(site) | SiteChoice::AnyIn(_, site) = choice {
                    sites.get(site)?;
                }
                (Target::Claim(choice), None)
            }
        };
        let usual = if requester == Requester::Game { Priority::ORDER } else { Priority::ROUTINE };
        let mut intent = Intent {
            agent,
            request,
            requester,
            action: const { ActionKind::named(A::NAME) },
            slots: A::SLOTS | self.more_slots,
            priority: self.priority.unwrap_or(usual),
            resumes: self.resumes,
            is_joint: !A::ROLES.is_empty(),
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
        let patience = (!self.patience.is_zero()).then_some(Patience(self.patience));
        let mut party = None;
        if !A::ROLES.is_empty() || self.joint.is_some() {
            let joint = self.joint.unwrap_or_default();
            match joint.check(A::NAME, A::ROLES) {
                Err(mistake) if requester == Requester::Task => panic!("{mistake}"),
                checked => checked?,
            }
            let partners = joint.resolve(A::ROLES, other)?;
            let onward = joint.onward.map(|it| it.resolve(sites, other)).transpose()?;
            party = Some(Box::new(Party::form(
                &mut intent,
                partners,
                (onward, joint.lends_keys, patience),
            )));
        }
        Ok(IntentParts { intent, action: self.action, patience, party })
    }
}

impl Destination {
    #[inline]
    pub(crate) fn resolve(
        self,
        sites: &Sites,
        other: impl Fn(Uuid) -> Result<Entity, Error>,
    ) -> Result<Place, Error> {
        Ok(match self {
            Self::Cell(cell) => (Target::Cell(cell), None),
            Self::Site(site) => {
                (Target::Site, Some(SiteCell { site, cell: sites.get(site)?.cell }))
            }
            Self::Nearest(kind) => (Target::Nearest(kind), None),
            Self::Agent(id) => (Target::Agent(other(id)?), None),
        })
    }
}

impl Joint {
    /// Refuses the mistakes that do not depend on the state of the simulation.
    fn check(&self, action: &'static str, roles: &[Role]) -> Result<(), Error> {
        let is_open = |role: &&Role| self.partners.iter().all(|it| it.0 != **role);
        if roles.is_empty() {
            Err(Error::NotJoint(action))
        } else if let Some((role, _)) = self.partners.iter().find(|it| !roles.contains(&it.0)) {
            Err(Error::UnknownRole { action, role: role.name() })
        } else if let Some(role) = roles.iter().find(is_open) {
            Err(Error::OpenRole { action, role: role.name() })
        } else {
            Ok(())
        }
    }

    /// The partners in the order of `roles`.
    fn resolve(
        &self,
        roles: &[Role],
        other: impl Fn(Uuid) -> Result<Entity, Error>,
    ) -> Result<Vec<(Role, Entity)>, Error> {
        let mut partners: Vec<(Role, Entity)> = Vec::new();
        for &(role, id) in
            roles.iter().flat_map(|role| self.partners.iter().find(|it| it.0 == *role))
        {
            let agent = other(id)?;
            if partners.iter().any(|earlier| earlier.1 == agent) {
                return Err(Error::TwoRoles(id));
            } else if self.onward == Some(Destination::Agent(id)) {
                return Err(Error::OwnTarget(id));
            }
            partners.push((role, agent));
        }
        Ok(partners)
    }
}
