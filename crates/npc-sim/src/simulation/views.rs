//! Looking at agents.

use std::borrow::Borrow;
use std::fmt;

use throng_htn::{Plan, Reason};
use throng_nav::LinkId;

use super::facade::Simulation;
use crate::actions::Party;
use crate::agents::{Directory, Nearby, NeedRates, Needs, OnMap, Position};
use crate::behaviour::{CurrentPlan, TaskState};
use crate::intents::{Body, Intent, Requester, Slots};
use crate::movement::{Goal, Journey, NeedsPath, Path, Rides, Stride, cells_ahead};
use crate::prelude::*;
use crate::sites::{Reservations, Term};

/// A copy of what is known of an agent between two ticks. `F` is the game's [`Game::Facts`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent<F> {
    /// Its id.
    pub id: Uuid,
    /// Its type.
    pub kind: AgentKind,
    /// Its gender.
    pub gender: Gender,
    /// Its age group.
    pub age_group: AgeGroup,
    /// Its age in ticks.
    pub age: u64,
    /// The number of its model.
    pub model: u32,
    /// The cell that it reached last; `None` while it is off the map or on a link.
    pub cell: Option<Cell>,
    /// The stairs, ladder or lift that it is on.
    pub link: Option<LinkId>,
    /// Where it walks or looks.
    pub facing: Direction,
    /// What it is seen to do.
    pub animation: Animation,
    /// Its walking speed in cells a second.
    pub walk_speed: f32,
    /// Its running speed in cells a second.
    pub run_speed: f32,
    /// The cell that it is on its way to, unless that is the nearest of many.
    pub goal: Option<Cell>,
    /// Whether it stands until a path is found.
    pub awaits_path: bool,
    /// The site that it is at or on its way to, unless it was sent to the nearest of many.
    pub site: Option<SiteId>,
    /// The agent that it talks to, goes after, or acts together with; of several, the first.
    pub partner: Option<Uuid>,
    /// What it knows.
    pub facts: F,
    needs: [u16; Need::COUNT],
    need_rates: NeedRates,
}

impl<F> Agent<F> {
    /// The level of a need, from 0 to [`Need::FULL`]. One that the rules lack never falls.
    pub fn need(&self, need: Need) -> u16 {
        self.needs[need.index()]
    }

    /// How many times as fast as the rules say a need falls for it.
    pub fn need_rate(&self, need: Need) -> f32 {
        self.need_rates.get(need)
    }
}

/// One of an agent's requests in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IntentView {
    /// The request. For an agent that was invited, it is that of the one who asked.
    pub request: RequestId,
    /// Whether the game ordered this agent to do it.
    pub is_order: bool,
    /// What it asks for.
    pub action: ActionKind,
    /// The body slots that it needs.
    pub slots: Slots,
    /// How much it matters.
    pub priority: Priority,
    /// Where it is in its life.
    pub status: Status,
}

impl IntentView {
    pub(super) fn of(intent: &Intent) -> Self {
        let Intent { request, requester, action, slots, priority, status, .. } = *intent;
        Self { request, is_order: requester == Requester::Game, action, slots, priority, status }
    }
}

/// What an agent has planned, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanView<'a> {
    /// The tasks of the plan, done or not; empty if there is no plan.
    pub steps: Vec<&'a str>,
    /// How many are done, which is the index of the current one.
    pub steps_done: usize,
    /// Whether more follows these steps, after a pause or in the next part of a long plan.
    pub has_more: bool,
    /// The methods that the plan chose, in the order of choosing.
    pub reasons: Vec<Reason<'a>>,
}

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// How many agents there are, on the map or off it.
    pub fn agent_count(&self) -> usize {
        self.resource::<Directory>().entities.len()
    }

    /// One agent.
    pub fn agent(&self, id: Uuid) -> Result<Agent<G::Facts>, Error> {
        self.view(self.entity_of(id)?).ok_or(Error::UnknownAgent(id))
    }

    /// All agents by ascending id.
    pub fn agents(&self) -> impl Iterator<Item = Agent<G::Facts>> {
        self.page(0, usize::MAX)
    }

    /// Up to `take` agents by ascending id, after the first `skip`.
    pub fn page(&self, skip: usize, take: usize) -> impl Iterator<Item = Agent<G::Facts>> {
        let entries = self.resource::<Directory>().entities.entries_after(skip);
        entries.take(take).filter_map(|(_, entity)| self.view(entity))
    }

    /// The agents whose cell is within `radius` cells of `centre`, through walls too, in a fixed order.
    /// [`agents_visible_from`](Self::agents_visible_from) respects them. The first call after a tick builds an index of all of them.
    pub fn agents_near(&self, centre: Cell, radius: u32) -> impl Iterator<Item = Agent<G::Facts>> {
        Nearby::within(self.world(), centre, radius).filter_map(|entity| self.view(entity))
    }

    /// An agent's intents, by falling priority. A task's request appears in the tick after it is sent.
    pub fn intents(&self, id: Uuid) -> Result<impl Iterator<Item = IntentView>, Error> {
        Ok(self.intents_of(self.entity_of(id)?).map(|(_, intent)| IntentView::of(intent)))
    }

    /// An agent's plan.
    pub fn plan(&self, id: Uuid) -> Result<PlanView<'_>, Error> {
        let (task, plan) =
            self.task_and_plan(self.entity_of(id)?).ok_or(Error::UnknownAgent(id))?;
        let domain = self.rules().domain(task.kind);
        Ok(PlanView {
            steps: plan.steps().map(|step| domain.name(step)).collect(),
            steps_done: plan.steps().len() - plan.remaining().len(),
            has_more: plan.ends_in_pause(),
            reasons: domain.reasons(plan),
        })
    }

    /// The cells that an agent is going to enter, as far as they are known. That may stop short of
    /// its goal.
    pub fn route(&self, id: Uuid) -> Result<impl Iterator<Item = Cell>, Error> {
        Ok(cells_ahead(self.world(), self.entity_of(id)?).into_iter().flatten())
    }

    /// An agent's entity, for an engine that [shares its world](crate::embed).
    pub fn entity_of(&self, id: Uuid) -> Result<Entity, Error> {
        let entity = self.resource::<Directory>().entity_of(id)?;
        // The directory learns of an engine's despawn only in the next tick.
        self.world().contains(entity).then_some(entity).ok_or(Error::UnknownAgent(id))
    }

    pub(super) fn entity_on_map(&self, id: Uuid) -> Result<Entity, Error> {
        let entity = self.entity_of(id)?;
        self.world().is_enabled::<OnMap>(entity).then_some(entity).ok_or(Error::NotOnMap(id))
    }

    pub(super) fn intents_of(&self, agent: Entity) -> impl Iterator<Item = (Entity, &Intent)> {
        let world = self.world();
        let entities = world.get::<Body>(agent).into_iter().flat_map(Body::intents);
        entities.filter_map(|entity| Some((entity, world.get(entity)?)))
    }

    pub(super) fn task_and_plan(&self, agent: Entity) -> Option<(&TaskState, &Plan<G::Argument>)> {
        Some((self.world().get(agent)?, &self.world().get::<CurrentPlan<G>>(agent)?.0))
    }

    pub(super) fn view(&self, entity: Entity) -> Option<Agent<G::Facts>> {
        let (world, clock) = (self.world(), self.clock());
        let (rates, decay) = (world.get(entity), &self.rules().decay.at(world.get(entity)));
        let (profile, needs): (&Profile, &Needs) =
            (world.get(entity)?, world.get(entity).unwrap_or(&Needs::MET));
        let (stride, journey): (&Stride, &Journey) = (world.get(entity)?, world.get(entity)?);
        let (position, path): (&Position, &Path) = (world.get(entity)?, world.get(entity)?);
        let [walk_speed, run_speed] = journey.speeds.in_cells_per_second();
        let active =
            || self.intents_of(entity).map(|it| it.1).filter(|it| it.status == Status::Active);
        let partner_in = |(entity, intent): (Entity, &Intent)| match Party::of(world, entity) {
            Some((party, number)) => party.members.get(usize::from(number == 0)).map(|it| it.agent),
            None => intent.other_agent(),
        };
        let partner =
            self.intents_of(entity).filter(|it| it.1.status == Status::Active).find_map(partner_in);
        let task: &TaskState = world.get(entity)?;
        let posed_at = || {
            let mut kept = world.resource::<Reservations>().of(entity).iter();
            let last_used = kept.rfind(|it| matches!(it.term, Term::NextStep | Term::Expired));
            task.shown_pose(clock.tick).and(last_used).map(|it| it.site)
        };
        let ride = world.resource::<Rides>().of(entity, stride);
        Some(Agent {
            id: world.get::<AgentId>(entity)?.0,
            kind: profile.kind,
            gender: profile.gender,
            age_group: profile.age_group,
            age: clock.tick.wrapping_sub(profile.born),
            model: profile.model,
            cell: (world.is_enabled::<OnMap>(entity) && ride.is_none()).then_some(position.0),
            link: ride.map(|ride| ride.link),
            facing: stride.direction,
            animation: match ride {
                Some(ride) if ride.is_carried(self.map()) => Animation::IDLE,
                _ => animation_of((stride, journey), (world.get(entity)?, task), &clock),
            },
            walk_speed,
            run_speed,
            goal: matches!(journey.goal, Some(Goal::Cell | Goal::Moving)).then_some(path.goal),
            awaits_path: world.is_enabled::<NeedsPath>(entity) && !stride.is_moving(),
            site: active().find_map(|intent| Some(intent.site_cell?.site)).or_else(posed_at),
            partner: partner.and_then(|partner| world.get::<AgentId>(partner)).map(|id| id.0),
            facts: world.get::<Facts<G>>(entity)?.0,
            needs: Need::all().map(|need| needs.level(need, decay, clock.now())),
            need_rates: rates.copied().unwrap_or_default(),
        })
    }
}

#[inline]
pub(super) fn animation_of(
    (stride, journey): (&Stride, &Journey),
    (body, task): (&Body, &TaskState),
    clock: &Clock,
) -> Animation {
    let own = if stride.is_moving() { None } else { body.animation(task.shown_pose(clock.tick)) };
    let walk = || journey.shown_gait(stride, clock.stamp()).map(Animation::from);
    own.or_else(walk).unwrap_or(Animation::IDLE)
}

impl<G: Game, H: Borrow<World>> fmt::Debug for Simulation<G, H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Simulation");
        fields.field("game", &G::NAME).field("ticks", &self.ticks());
        fields.field("agents", &self.agent_count()).finish_non_exhaustive()
    }
}
