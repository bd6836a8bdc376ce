//! Path searches, until the tick's budget is spent.
//!
//! A request is first tried with a small allowance of work, and each time that is too little with
//! four times as much. Such searches run in parallel batches, whose allowances fit what is left of the
//! budget. Beyond a quarter of the budget a search is a long one, which goes on from tick to tick.
//!
//! Up to half of the budget goes to the smallest allowances first, so that short searches do not wait
//! behind long ones. The rest goes to the most urgent requests of any size, so that none starves.
//!
//! When so many wait for far goals that exact searches would keep them standing, their long searches are
//! for coarse routes. An agent with a route then searches only as far as a waypoint.

use std::collections::BinaryHeap;

use hashbrown::HashMap;
use throng::par_jobs;
use throng_nav::{NoPath, PathFinder, PathSearch, RouteSearch};

use super::fields::{FieldKey, FlowFields};
use super::journey::{Attempt, PathSource};
use super::long_searches::{LongSearches, MAX_SUSPENDED, SuspendedSearch, Way};
use super::path::Path;
use super::requests::{PathRequest, why_unreachable};
use super::walker::{NavContext, Walker, WalkerData};
use super::walls::MapEdits;
use crate::agents::Position;
use crate::map::{Terrain, chebyshev_distance};
use crate::prelude::*;
use crate::sites::{SiteKind, Sites};

/// From this many who wait for one goal, they share a field if the cache has room.
const CROWD: usize = 64;

/// A smaller crowd takes up a field only to save at least this long.
const LEAST_SAVING_TICKS: u64 = 30;

/// A path that needs a larger allowance is kept whole, so that its rest is not searched again.
const DEAR_WORK: u32 = 1 << 12;

/// Coarse routes are used if exact searches for all who wait might take this many ticks.
const ROUTE_BACKLOG_TICKS: u64 = 8;
/// A map with fewer cells has too few blocks for them.
const LEAST_ROUTE_MAP: u32 = 400 * 400;
/// A goal is far if it is this many cells off, or if a search has not found it with `FAR_WORK`.
const FAR_CELLS: u16 = 384;
const FAR_WORK: u32 = 1 << 14;

/// Ticks from one look for abandoned paths to the next.
const CLEARING_PERIOD: u64 = 64;

const SHORT_ATTEMPTS: [Attempt; 4] =
    [Attempt::FirstSearch, Attempt::SecondSearch, Attempt::ThirdSearch, Attempt::FourthSearch];

/// Buffers, which are empty between ticks.
#[derive(Resource, Default)]
#[resource(transient)]
pub(crate) struct SearchQueues {
    /// For each of [`SHORT_ATTEMPTS`].
    short: [BinaryHeap<PathRequest>; SHORT_ATTEMPTS.len()],
    long: BinaryHeap<PathRequest>,
    demand: HashMap<(Cell, Keys), usize>,
    /// The cells of each kind of site that is searched for.
    sites: HashMap<SiteKind, Vec<Cell>>,
    batch: Vec<Job>,
}

struct Job {
    request: PathRequest,
    /// The index of its queue.
    level: usize,
    allowance: u32,
    /// Where it searches to in place of the goal.
    aim: Option<Cell>,
    work: u32,
    /// `Ok(None)` if the allowance was too little.
    result: Result<Option<Found>, NoPath>,
}

enum Found {
    /// As much as the agent has room for.
    Part(Path),
    /// With the goal that it leads towards.
    Whole(Way, Cell),
}

/// Which short search is next.
#[derive(Clone, Copy)]
enum Order {
    Smallest,
    /// The most urgent, until a long one is more so.
    MostUrgent,
}

/// One tick's searching.
struct Searcher<'a, 'q, 'e> {
    agents: Query<'q, (&'static Position, WalkerData)>,
    notices: EventWriter<'e, Notice>,
    queues: &'a mut SearchQueues,
    long_searches: &'a mut LongSearches,
    fields: &'a mut FlowFields,
    map: &'a NavMap,
    sites: &'a Sites,
    clock: Clock,
    closures: u64,
    budget: Budget,
    left: u32,
    /// How many wanted a search when the tick began.
    waiting: u64,
}

pub(crate) fn run_searches(
    mut requests: EventReader<PathRequest>,
    agents: Query<(&'static Position, WalkerData)>,
    (terrain, sites, edits): (Res<Terrain>, Res<Sites>, Res<MapEdits>),
    (settings, clock): (Res<Settings>, Res<Clock>),
    (mut queues, finders): (Local<SearchQueues>, &mut Scratch<PathFinder>),
    (mut fields, mut long_searches): (ResMut<FlowFields>, ResMut<LongSearches>),
    (notices, mut counters): (EventWriter<Notice>, ResMut<Counters>),
) {
    let budget = settings.budget;
    let mut searcher = Searcher {
        agents,
        notices,
        queues: &mut queues,
        long_searches: &mut long_searches,
        fields: &mut fields,
        map: &terrain.0,
        sites: &sites,
        clock: *clock,
        closures: edits.closures,
        budget,
        left: budget.searches,
        waiting: 0,
    };
    searcher.drop_abandoned();
    requests.read().for_each(|request| searcher.take(**request));
    searcher.send_crowds_to_fields();
    searcher.run_short(budget.searches / 2, Order::Smallest, finders);
    searcher.run_by_urgency(finders);
    searcher.run_short(0, Order::Smallest, finders);
    counters.search_work += u64::from(budget.searches - searcher.left);
    queues.short.iter_mut().for_each(BinaryHeap::clear);
    queues.long.clear();
    queues.sites.clear();
}

impl Searcher<'_, '_, '_> {
    fn drop_abandoned(&mut self) {
        let agents = &mut self.agents;
        self.long_searches.suspended.retain(|long| {
            let waiter = waiter(agents, long.agent, long.search.start(), long.goal);
            waiter.is_some_and(|(_, walker)| self.map.keys_that_fit(walker.keys) == long.keys)
        });
        if self.clock.tick.is_multiple_of(CLEARING_PERIOD) {
            self.long_searches.drop_abandoned_ways(|agent| {
                let walker = Walker::of(agents.get_mut(agent).ok()?.1);
                walker.journey.goal.map(|_| walker.path.goal)
            });
        }
    }

    /// Queues a request, unless a long search is at it or has answered it before.
    fn take(&mut self, request: PathRequest) {
        let PathRequest { agent, start, goal, attempt, keys, .. } = request;
        if self.long_searches.suspended.iter().any(|search| search.agent == agent) {
            return;
        }
        if self.long_searches.keeps_ways()
            && let Some((_, walker)) = waiter(&mut self.agents, agent, start, goal)
        {
            let ground = (self.map.view(keys), self.closures);
            if let Some(path) = self.long_searches.next_part(agent, walker.path, ground) {
                return self.answer(agent, start, goal, Ok(path));
            } else if cell_of(goal).is_none() {
                self.long_searches.drop_path(agent);
            }
            self.long_searches.routes.check(agent, start, cell_of(goal));
        }
        self.waiting += 1;
        if let FieldKey::Nearest(kind) = goal {
            self.queues.sites.entry(kind).or_insert_with(|| self.sites.cells_of(kind).collect());
        }
        let level = SHORT_ATTEMPTS.iter().position(|&short| attempt <= short);
        self.enqueue(request, level.unwrap_or(SHORT_ATTEMPTS.len()));
    }

    /// Returns the attempt that the request waits for.
    fn enqueue(&mut self, request: PathRequest, level: usize) -> Attempt {
        if level < SHORT_ATTEMPTS.len() && self.allowance(level) <= self.budget.searches / 4 {
            self.queues.short[level].push(request);
            SHORT_ATTEMPTS[level]
        } else {
            self.queues.long.push(request);
            Attempt::LongSearch
        }
    }

    fn allowance(&self, level: usize) -> u32 {
        (self.budget.searches / 256).max(16) << (2 * level)
    }

    fn send_crowds_to_fields(&mut self) {
        let SearchQueues { short, long, demand, .. } = self.queues;
        if short.iter().chain([&*long]).map(BinaryHeap::len).sum::<usize>() < CROWD {
            return;
        }
        let mut has_new_field = false;
        // A heap's order of iteration follows from the order of sending.
        for goal in short.iter().chain([&*long]).flatten().filter_map(shareable_goal) {
            let count = demand.entry(goal).or_default();
            *count += 1;
            if *count == CROWD {
                self.fields.offer_cell(goal, self.map, self.budget, self.clock.tick);
                has_new_field |= self.fields.covers(goal);
            }
        }
        demand.clear();
        for queue in short.iter_mut().chain([long]).filter(|_| has_new_field) {
            queue.retain(|it| shareable_goal(it).is_none_or(|goal| !self.fields.covers(goal)));
        }
    }

    /// It stops at the first search that does not fit, as letting others by could starve that one.
    fn run_by_urgency(&mut self, finders: &mut Scratch<PathFinder>) {
        loop {
            self.run_short(0, Order::MostUrgent, finders);
            let short = self.queues.short.iter().filter_map(|it| Some(it.peek()?.urgency)).max();
            if self.left == 0 || self.long_urgency() <= short {
                return;
            }
            self.run_long();
        }
    }

    /// Runs batches until the next search does not fit without touching `reserve`.
    fn run_short(&mut self, reserve: u32, order: Order, finders: &mut Scratch<PathFinder>) {
        let (map, mut batch) = (self.map, std::mem::take(&mut self.queues.batch));
        loop {
            self.fill_batch(&mut batch, self.left.saturating_sub(reserve), order);
            if batch.is_empty() {
                break;
            }
            let sites = &self.queues.sites;
            par_jobs(&mut batch, finders.or_else(|| PathFinder::new(map)), |finder, job| {
                job.run(finder, map, sites)
            });
            batch.drain(..).for_each(|job| self.finish(job));
        }
        self.queues.batch = batch;
    }

    fn finish(&mut self, Job { request, level, allowance, work, result, .. }: Job) {
        self.left -= work;
        let PathRequest { agent, start, goal, .. } = request;
        match result {
            Ok(Some(Found::Part(path))) => self.answer(agent, start, goal, Ok(path)),
            Ok(Some(Found::Whole(way, cell))) => self.keep(request, way, cell),
            _ if self.long_searches.drop_path(agent) => self.retry(request, 0),
            Err(cause) => self.answer(agent, start, goal, Err(cause)),
            Ok(None) if allowance >= DEAR_WORK && self.wants_route(request, allowance) => {
                self.retry(request, SHORT_ATTEMPTS.len());
            }
            Ok(None) => self.retry(request, level + 1),
        }
    }

    /// Answers with the first part of a way towards `goal`.
    fn keep(&mut self, request: PathRequest, way: Way, goal: Cell) {
        let ground = (self.map.view(request.keys), self.closures);
        // Without an answer it asks again in the next tick.
        if let Some(path) = self.long_searches.split(request.agent, way, goal, ground) {
            self.answer(request.agent, request.start, request.goal, Ok(path));
        }
    }

    fn retry(&mut self, request: PathRequest, level: usize) {
        let attempt = self.enqueue(request, level);
        let PathRequest { agent, start, goal, .. } = request;
        if let Some((_, walker)) = waiter(&mut self.agents, agent, start, goal) {
            walker.journey.attempt = attempt;
        }
    }

    /// Whether a request for which `allowance` is too little is better off with a coarse route.
    fn wants_route(&self, request: PathRequest, allowance: u32) -> bool {
        let Some(goal) = cell_of(request.goal) else { return false };
        let (grid, cells) = (self.map.grid(), chebyshev_distance(request.start, goal));
        // Among scattered walls, a search covers about this share of a square.
        let work = (u64::from(cells).pow(2) / 3).max(4 * u64::from(allowance));
        (cells >= FAR_CELLS || allowance >= FAR_WORK)
            && work * self.waiting >= ROUTE_BACKLOG_TICKS * u64::from(self.budget.searches)
            && u32::from(grid.width()) * u32::from(grid.height()) >= LEAST_ROUTE_MAP
            && !self.long_searches.routes.has(request.agent)
    }

    fn aim(&mut self, request: PathRequest) -> Option<Cell> {
        if !self.long_searches.keeps_ways() {
            return None;
        }
        self.long_searches.aim(request.agent, request.start, self.map.view(request.keys))
    }

    fn fill_batch(&mut self, batch: &mut Vec<Job>, mut left: u32, order: Order) {
        let long_urgency = self.long_urgency();
        loop {
            let mut heads =
                (0..).zip(&self.queues.short).filter_map(|it| Some((*it.1.peek()?, it.0)));
            let next = match order {
                Order::Smallest => heads.next(),
                Order::MostUrgent => heads.max().filter(|it| Some(it.0.urgency) >= long_urgency),
            };
            let Some((request, level)) = next else { return };
            let allowance = self.allowance(level);
            let Some(rest) = left.checked_sub(allowance) else { return };
            left = rest;
            self.queues.short[level].pop();
            let aim = self.aim(request);
            batch.push(Job { request, level, allowance, aim, work: 0, result: Ok(None) });
        }
    }

    /// Gives all that is left to the most urgent long search, since sharing it would only make each
    /// end later.
    fn run_long(&mut self) {
        let Some(mut long) = self.take_long() else { return };
        let SuspendedSearch { agent, goal, keys, .. } = long;
        let (start, map, is_new) = (long.search.start(), self.map.view(keys), long.work == 0);
        let urgency = waiter(&mut self.agents, agent, start, goal)
            .map_or(0, |(_, walker)| walker.journey.urgency(self.clock.stamp()));
        let attempt = Attempt::LongSearch;
        let request =
            PathRequest { urgency, agent, start, goal, attempt, is_shareable: false, keys };
        if let Some(search) = long.route_search.as_mut().map(Arc::make_mut) {
            let result = search.advance(self.long_searches.routes.atlas(keys), map, self.left);
            self.left -= search.work();
            return match result {
                Ok(None) => self.long_searches.suspended.push(long),
                Ok(Some(route)) => {
                    self.long_searches.routes.insert(agent, start, keys, route);
                    self.retry(request, 1);
                }
                Err(cause) => self.answer(agent, start, goal, Err(cause)),
            };
        }
        let has_route = self.long_searches.routes.has(agent);
        let search = Arc::make_mut(&mut long.search);
        let result = search.advance(map, self.left);
        let result = result.map(|found| found.map(|(cell, path)| (cell, Way::of(start, path))));
        self.left -= search.work();
        long.work = long.work.saturating_add(search.work().into());
        match result {
            Ok(None) => self.long_searches.suspended.push(long),
            Ok(Some((cell, way))) => {
                self.keep(request, way, cell_of(goal).unwrap_or(cell));
                self.consider_field(goal, keys, long.work);
            }
            // There may be other sites or waypoints by now, so the next request starts afresh.
            Err(_) if !is_new && (has_route || cell_of(goal).is_none()) => {}
            Err(cause) => self.answer(agent, start, goal, Err(cause)),
        }
    }

    fn long_urgency(&mut self) -> Option<u32> {
        let suspended = self.most_urgent_suspended().map(|(urgency, _)| urgency);
        suspended.max(self.queues.long.peek().map(|request| request.urgency))
    }

    /// Its urgency and its index.
    fn most_urgent_suspended(&mut self) -> Option<(u32, usize)> {
        let urgency = |long: &SuspendedSearch| {
            let agent = waiter(&mut self.agents, long.agent, long.search.start(), long.goal);
            agent.map_or(0, |(_, walker)| walker.journey.urgency(self.clock.stamp()))
        };
        self.long_searches.suspended.iter().map(urgency).zip(0..).max()
    }

    /// Takes the most urgent from those suspended, or begins a more urgent one if there is room.
    fn take_long(&mut self) -> Option<SuspendedSearch> {
        let is_full = self.long_searches.suspended.len() >= MAX_SUSPENDED;
        if let Some((urgency, index)) = self.most_urgent_suspended()
            && (is_full || self.queues.long.peek().is_none_or(|next| next.urgency <= urgency))
        {
            return Some(self.long_searches.suspended.remove(index));
        }
        let request @ PathRequest { agent, start, goal, keys, .. } = self.queues.long.pop()?;
        self.long_searches.drop_path(agent);
        let (map, aim) = (self.map.view(keys), self.aim(request));
        let search = Arc::new(match goal {
            FieldKey::Cell(cell) => PathSearch::new(map, start, [aim.unwrap_or(cell)]),
            FieldKey::Nearest(kind) => PathSearch::new(map, start, self.sites.cells_of(kind)),
        });
        let far_goal =
            cell_of(goal).filter(|_| self.wants_route(request, self.budget.searches / 4));
        let route_search = far_goal.map(|goal| Arc::new(RouteSearch::new(start, goal)));
        Some(SuspendedSearch { agent, goal, keys, search, route_search, work: 0 })
    }

    /// A search for `goal` has taken `work`. Even a few others who wait for it are then better off with
    /// a field, if their searches would take more ticks than one over the whole map.
    fn consider_field(&mut self, goal: FieldKey, keys: Keys, work: u64) {
        let FieldKey::Cell(cell) = goal else { return };
        let others =
            self.queues.long.iter().filter(|&it| shareable_goal(it) == Some((cell, keys))).count();
        let searching = work.saturating_mul(others as u64) / u64::from(self.budget.searches);
        if searching > LEAST_SAVING_TICKS + u64::from(self.map.open_count() / self.budget.fields) {
            self.fields.offer_cell((cell, keys), self.map, self.budget, self.clock.tick);
        }
    }

    fn answer(&mut self, agent: Entity, start: Cell, goal: FieldKey, result: Result<Path, NoPath>) {
        let Some((here, mut walker)) = waiter(&mut self.agents, agent, start, goal) else { return };
        let nav = NavContext::new(self.map, self.fields, self.clock.stamp()).of(walker.keys);
        let notice = match result {
            Ok(path) => walker.follow(path, here, nav),
            Err(_) => walker.fail(here, why_unreachable(goal, nav.map, self.sites)),
        };
        if let Some((intent, notice)) = notice {
            self.notices.send_to(intent, notice);
        }
    }
}

/// The cell and the walker of `agent`, if it still needs a path from `start` to `goal`.
fn waiter<'a>(
    agents: &'a mut Query<(&'static Position, WalkerData)>,
    agent: Entity,
    start: Cell,
    goal: FieldKey,
) -> Option<(Cell, Walker<'a>)> {
    let (&Position(here), walker) = agents.get_mut(agent).ok()?;
    let walker = Walker::of(walker);
    let is_waiting = walker.needs_path.is_enabled()
        && walker.journey.source != PathSource::Link
        && walker.path.end == start
        && walker.field_key() == goal;
    is_waiting.then_some((here, walker))
}

fn cell_of(goal: FieldKey) -> Option<Cell> {
    match goal {
        FieldKey::Cell(cell) => Some(cell),
        FieldKey::Nearest(_) => None,
    }
}

fn shareable_goal(request: &PathRequest) -> Option<(Cell, Keys)> {
    cell_of(request.goal).filter(|_| request.is_shareable).map(|goal| (goal, request.keys))
}

impl Job {
    fn run(&mut self, finder: &mut PathFinder, map: &NavMap, sites: &HashMap<SiteKind, Vec<Cell>>) {
        let (map, start, max_work) =
            (map.view(self.request.keys), self.request.start, self.allowance);
        let found = match self.request.goal {
            FieldKey::Cell(goal) => {
                let found = finder.find_within(map, start, self.aim.unwrap_or(goal), max_work);
                found.map(|path| Some((goal, path?)))
            }
            FieldKey::Nearest(kind) => {
                let goals = &sites[&kind];
                let found = finder.find_nearest(map, start, goals, max_work);
                found.map(|found| found.map(|(index, path)| (goals[index], path)))
            }
        };
        self.result = found.map(|found| {
            let (goal, found) = found?;
            let mut path = Path::between(start, goal);
            let is_simple = self.aim.is_none() && found.sections().count() == 1;
            let fits = is_simple && path.refill(found.legs()) == found.legs().len();
            if fits || is_simple && max_work <= DEAR_WORK {
                Some(Found::Part(path))
            } else {
                Some(Found::Whole(Way::of(start, found), goal))
            }
        });
        self.work = finder.work();
    }
}
