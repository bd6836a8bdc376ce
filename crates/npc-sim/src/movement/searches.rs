//! Path searches, the most urgent first, until the tick's budget is spent.
//!
//! Searches run in parallel batches. Each has an allowance of work, and a batch's allowances fit
//! what is left of the budget, so it is never exceeded. One that runs out tries again with four
//! times as much. One for which the whole budget is too little gets a field, which can take many ticks.

use std::collections::BinaryHeap;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use throng::par_jobs;
use throng::prelude::*;
use throng_nav::{Cell, NavMap, NoPath, PathFinder};

use super::legs::Ways;
use super::{Fields, Guide, Legs, LegsData, Position, Route};
use crate::clock::Clock;
use crate::intents::Notice;
use crate::terrain::Terrain;
use crate::{Counters, Failure, Settings};

/// From this many who wait for one goal, they share a field if the cache has room.
const CROWD: usize = 64;

/// Sent in each tick until it is served, so there is no queue to keep in step with the agents.
#[derive(
    Event, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[event(name = "npc.SearchWanted")]
pub(crate) struct SearchWanted {
    pub(super) urgency: u32,
    pub(super) agent: Entity,
    pub(super) start: Cell,
    pub(super) goal: Cell,
    pub(super) tries: u8,
    /// Whether the goal stays where it is.
    pub(super) is_shareable: bool,
}

/// Buffers, which are empty between ticks.
#[derive(Resource, Default)]
#[resource(transient)]
pub(crate) struct Workshop {
    queue: BinaryHeap<SearchWanted>,
    askers: HashMap<Cell, usize>,
    batch: Vec<Job>,
}

struct Job {
    search: SearchWanted,
    allowance: u32,
    work: u32,
    /// `Ok(None)` if the allowance was too little.
    result: Result<Option<Route>, NoPath>,
}

pub(crate) fn run_searches(
    mut wanted: EventReader<SearchWanted>,
    mut agents: Query<(&Position, LegsData)>,
    (terrain, settings, clock): (Res<Terrain>, Res<Settings>, Res<Clock>),
    (mut workshop, finders): (Local<Workshop>, &mut Scratch<PathFinder>),
    (mut fields, mut counters): (ResMut<Fields>, ResMut<Counters>),
    mut notices: EventWriter<Notice>,
) {
    let (map, budget) = (&*terrain.0, settings.budget);
    let Workshop { queue, askers, batch } = &mut *workshop;
    queue.extend(wanted.read().map(|search| **search));
    if queue.len() >= CROWD {
        // The heap's order of iteration follows from the order of sending.
        for search in queue.iter().filter(|search| search.is_shareable) {
            let count = askers.entry(search.goal).or_default();
            *count += 1;
            if *count == CROWD {
                fields.offer_cell(search.goal, map, budget.field_count, clock.tick);
            }
        }
        askers.clear();
        queue.retain(|search| !fields.covers(search.goal));
    }

    let ways = Ways { map, fields: &fields, now: clock.stamp() };
    let mut left = budget.searches;
    loop {
        fill_batch(batch, queue, left, budget.searches);
        if batch.is_empty() {
            break;
        }
        par_jobs(batch, finders.or_else(|| PathFinder::new(map)), |finder, job| {
            job.run(finder, map)
        });
        for Job { search, allowance, work, result } in batch.drain(..) {
            left -= work;
            let Ok((&Position(here), legs)) = agents.get_mut(search.agent) else { continue };
            let mut legs = Legs::of(legs);
            if !legs.needs_path.is_enabled() || legs.route.end() != search.start {
                // Only a faulty save holds such a request.
                continue;
            }
            let news = match result {
                Ok(Some(route)) => legs.follow(route, here, ways),
                Err(cause) => legs.fail(here, Failure::of_search(cause)),
                Ok(None) if allowance == budget.searches => {
                    legs.journey.guide = Guide::FieldOnly;
                    None
                }
                Ok(None) => {
                    let tries = search.tries.saturating_add(1);
                    legs.journey.guide = Guide::Route { tries };
                    queue.push(SearchWanted { tries, ..search });
                    None
                }
            };
            if let Some((intent, notice)) = news {
                notices.send_to(intent, notice);
            }
        }
    }
    queue.clear();
    counters.search_work += u64::from(budget.searches - left);
}

/// It stops at the first that does not fit, as letting smaller ones by could starve that one.
fn fill_batch(
    batch: &mut Vec<Job>,
    queue: &mut BinaryHeap<SearchWanted>,
    mut left: u32,
    budget: u32,
) {
    while let Some(&search) = queue.peek() {
        let first = u64::from(budget / 256).max(16);
        let allowance = (first << (2 * search.tries.clamp(1, 8) - 2)).min(budget.into()) as u32;
        let Some(rest) = left.checked_sub(allowance) else { return };
        left = rest;
        queue.pop();
        batch.push(Job { search, allowance, work: 0, result: Ok(None) });
    }
}

impl Job {
    fn run(&mut self, finder: &mut PathFinder, map: &NavMap) {
        let SearchWanted { start, goal, .. } = self.search;
        self.result = finder.find_within(map, start, goal, self.allowance).map(|path| {
            let mut route = Route::between(start, goal);
            route.refill(path?.legs());
            Some(route)
        });
        self.work = finder.work();
    }
}
