//! Detours: around the busy, of whom paths know nothing, and around jams.

use throng::par_jobs;
use throng_nav::STRAIGHT_COST;

use super::crowd_search::{Aim, CrowdSearch};
use super::footing::State;
use super::mark::Use;
use super::occupancy::Occupancy;
use super::shut_in::ShutIn;
use super::solid::{AllAgents, SolidAgent};
use crate::intents::{Intent, Phase};
use crate::map::chebyshev_distance;
use crate::movement::{FieldKey, NavContext, Path, PathSource};
use crate::prelude::*;

/// A way around the busy leads back to the path after about so many steps.
const REJOIN_STEPS: usize = 10;

/// A goal is near if it is fewer cells off.
pub(super) const NEAR_CELLS: u16 = 12;

/// An agent that finds no way around the busy in so many cells is shut in.
const MOST_WORK: u32 = 1 << 15;

/// The most for a way that it could do without. Most others take less too.
const USUAL_WORK: u32 = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DetourRequest {
    pub(super) need: Need,
    pub(super) stalled: u16,
    pub(super) agent: Entity,
}

/// A later one is served first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// It has been held up, and may do better on another way.
    Jammed,
    /// A busy agent is on its next cell.
    Blocked,
    /// A busy agent is on the one cell that will do.
    GoalTaken,
    /// Its detour had more legs than a path holds.
    Continued,
}

/// They are empty between ticks.
#[derive(Default)]
pub(super) struct DetourBuffers {
    jobs: Vec<Job>,
    searches: Scratch<CrowdSearch>,
}

struct Job {
    request: DetourRequest,
    start: Cell,
    path: Path,
    field: Option<FieldKey>,
    keys: Keys,
    work: u32,
    result: Option<Detour>,
}

#[derive(Clone, Copy)]
enum Detour {
    Found {
        path: Path,
        is_partial: bool,
    },
    /// The path ends too soon to be rejoined.
    NeedsPath,
    /// With the corners of a rectangle around the busy who are in the way.
    NoWay([Cell; 2]),
}

pub(super) struct Detours<'a, 'q> {
    pub(super) nav: NavContext<'a>,
    pub(super) clock: &'a Clock,
    pub(super) occupancy: &'a Occupancy,
    pub(super) intents: &'a Query<'q, &'static Intent>,
}

impl Detours<'_, '_> {
    /// Serves requests in parallel batches until `budget` is spent. Those who are left ask again. Returns
    /// the work done.
    pub(super) fn serve(
        &self,
        requests: &mut Vec<DetourRequest>,
        agents: &mut AllAgents<'_>,
        (DetourBuffers { jobs, searches }, budget): (&mut DetourBuffers, u32),
        (shut_in, notices): (&mut ShutIn, &mut EventWriter<'_, Notice>),
    ) -> u32 {
        requests.sort_unstable();
        let mut work = 0;
        while work < budget && !requests.is_empty() {
            // Few searches use their whole allowance.
            let mut allowed = 0;
            while let Some(request) = requests.pop_if(|_| allowed / 4 < budget - work) {
                let job = agents
                    .get_mut(request.agent)
                    .ok()
                    .and_then(|it| Job::new(request, &SolidAgent::of(it.0)));
                allowed += job.as_ref().map_or(0, Job::usual_work);
                jobs.extend(job);
            }
            let (nav, occupancy) = (self.nav, self.occupancy);
            par_jobs(jobs, searches.or_else(CrowdSearch::default), |search, job| {
                search.work = 0;
                job.result = job.find(search, (nav.of(job.keys), occupancy));
                job.work = search.work;
            });
            for Job { request, work: done, result, .. } in jobs.drain(..) {
                work = work.saturating_add(done);
                if let (Ok((agent, _)), Some(detour)) = (agents.get_mut(request.agent), result) {
                    self.take(&mut SolidAgent::of(agent), request.need, detour, (shut_in, notices));
                }
            }
        }
        requests.clear();
        work
    }

    fn take(
        &self,
        agent: &mut SolidAgent<'_>,
        need: Need,
        detour: Detour,
        (shut_in, notices): (&mut ShutIn, &mut EventWriter<'_, Notice>),
    ) {
        let (State::Walking(walk), here) = (&mut agent.footing.state, agent.position.0) else {
            return;
        };
        match (detour, need) {
            (Detour::Found { path, is_partial }, _) => {
                *agent.walker.path = path;
                walk.is_on_detour = is_partial;
                walk.detours = walk.detours.saturating_add((need == Need::Blocked).into());
                // Near its goal, one who is pushed to and fro would take each return for progress.
                if chebyshev_distance(here, path.goal) >= NEAR_CELLS {
                    walk.forget_setback();
                }
            }
            (Detour::NeedsPath, _) => agent.walker.repath(here, self.nav.now),
            (Detour::NoWay(_), Need::Jammed) => {}
            (Detour::NoWay(_), Need::Continued) => walk.is_on_detour = false,
            (Detour::NoWay(busy), Need::Blocked | Need::GoalTaken) => {
                shut_in.add(agent.entity, busy, self.clock);
                let intent = agent.walker.journey.intent.and_then(|it| self.intents.get(it).ok());
                // One that has a place in a queue keeps that, wherever it stands.
                if intent.is_some_and(|it| it.is_in(Phase::Queueing)) {
                    agent.walker.halt(here);
                } else if let Some((intent, notice)) = agent.walker.fail(here, Failure::ShutIn) {
                    notices.send_to(intent, notice);
                }
            }
        }
    }
}

impl Job {
    fn new(
        request: DetourRequest,
        SolidAgent { footing, walker, .. }: &SolidAgent<'_>,
    ) -> Option<Self> {
        let field = (walker.journey.source == PathSource::Field).then(|| walker.field_key());
        let (start, path, keys) = (footing.cell, *walker.path, walker.keys);
        walker.knows_way().then_some(Self {
            request,
            start,
            path,
            field,
            keys,
            work: 0,
            result: None,
        })
    }

    fn usual_work(&self) -> u32 {
        let cells = self.start.octile_cost(self.path.goal) / STRAIGHT_COST;
        if self.field.is_some() { USUAL_WORK } else { (64 * (cells + 2)).min(USUAL_WORK) }
    }

    /// `None` if it is to keep its path.
    fn find(
        &self,
        search: &mut CrowdSearch,
        view @ (nav, occupancy): (NavContext<'_>, &Occupancy),
    ) -> Option<Detour> {
        let Self { start, path, request: DetourRequest { need, .. }, .. } = *self;
        if need == Need::Jammed && !self.is_in_crowd(occupancy) {
            return None;
        }
        if need == Need::GoalTaken {
            return Some(Detour::NoWay([path.goal; 2]));
        }
        if need == Need::Blocked
            && let Some((passed, cell)) = self.clear_cell_ahead(occupancy)
            && search.run(view, start, Aim::Cell(cell), USUAL_WORK / 2).is_some()
        {
            let mut path = path;
            path.skip(start, passed);
            if search.legs.len() <= path.room() {
                search.legs.iter().for_each(|&leg| path.prepend(leg));
                return Some(Detour::Found { path, is_partial: false });
            }
        }

        // A detour takes no link, so on the way to one it leads back to the end of the path.
        let (exit, is_far) =
            (path.link_exit(), nav.map.region_of(start) != nav.map.region_of(path.goal));
        let is_bound_for_link = self.field.is_none() && (exit.is_some() || is_far);
        if is_bound_for_link && (path.end == start || occupancy.get(path.end).kind() == Use::Busy) {
            return match exit {
                None => Some(Detour::NeedsPath),
                Some(_) => (path.end != start).then_some(Detour::NoWay([path.end; 2])),
            };
        }
        let aim = self
            .field
            .map_or(Aim::Cell(if is_bound_for_link { path.end } else { path.goal }), Aim::Field);
        let allowance = if need == Need::Jammed { self.usual_work() } else { MOST_WORK };
        let Some(end) = search.run(view, start, aim, allowance) else {
            return Some(Detour::NoWay(search.busy));
        };
        search.legs.reverse();
        let mut path = Path::between(start, path.goal);
        path.refill(&search.legs);
        let is_whole = path.end == end;
        if let Some(exit) = exit.filter(|_| is_whole) {
            path.cross_to(exit);
        }
        Some(Detour::Found { path, is_partial: !is_whole && !is_bound_for_link })
    }

    /// A single other is passed by a side step. The search would trade a shortest path for a rough one.
    fn is_in_crowd(&self, occupancy: &Occupancy) -> bool {
        let Cell { x, y } = self.start;
        let rows = y.saturating_sub(3)..=y + 3;
        let cells = rows.flat_map(|y| (x.saturating_sub(3)..=x + 3).map(move |x| Cell::new(x, y)));
        cells.filter(|&cell| occupancy.get(cell).is_held()).nth(2).is_some()
    }

    /// A cell some way along the path on which nobody is busy, and the steps to it.
    fn clear_cell_ahead(&self, occupancy: &Occupancy) -> Option<(u16, Cell)> {
        let mut cell = self.start;
        let cells = self.path.steps().map(|step| {
            cell = cell.step(step);
            cell
        });
        let clear = (1..u16::MAX).zip(cells).filter(|it| occupancy.get(it.1).kind() != Use::Busy);
        clear.take(REJOIN_STEPS).last()
    }
}
