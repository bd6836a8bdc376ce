//! Searches that see the crowd: around the busy, whom paths know nothing of, and around jams.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;
use throng_nav::{Leg, STRAIGHT_COST};

use super::footing::State;
use super::knob;
use super::mark::Use;
use super::occupancy::Occupancy;
use super::placing::AllAgents;
use super::shut_in::ShutIn;
use super::solid::SolidAgent;
use crate::intents::{Intent, Phase};
use crate::movement::{FieldKey, NavContext, Path, PathSource, reverse};
use crate::prelude::*;

/// A way around the busy leads back to the path after about so many steps.
const REJOIN_STEPS: usize = 10;

/// An agent that finds no way around the busy in so many cells is shut in.
const MOST_WORK: u32 = 1 << 15;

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

/// Buffers, which mean nothing between searches.
#[derive(Default)]
pub(super) struct DetourFinder {
    /// For each cell, the cost so far and the step into it.
    reached: HashMap<Cell, (u32, Direction)>,
    open: BinaryHeap<(Reverse<u64>, u32, Cell)>,
    /// Last leg first.
    legs: Vec<Leg>,
    /// The corners of a rectangle around the busy agents that it has met.
    busy: [Cell; 2],
    work: u32,
}

#[derive(Clone, Copy)]
enum Aim {
    Cell(Cell),
    Field(FieldKey),
}

pub(super) struct Detours<'a, 'q> {
    pub(super) nav: NavContext<'a>,
    pub(super) clock: &'a Clock,
    pub(super) occupancy: &'a Occupancy,
    pub(super) intents: &'a Query<'q, &'static Intent>,
}

impl Detours<'_, '_> {
    /// Serves requests until `budget` is spent. Those who are left ask again. Returns the work done.
    pub(super) fn serve(
        &self,
        requests: &mut Vec<DetourRequest>,
        agents: &mut AllAgents<'_>,
        (finder, budget): (&mut DetourFinder, u32),
        (shut_in, notices): (&mut ShutIn, &mut EventWriter<'_, Notice>),
    ) -> u32 {
        finder.work = 0;
        requests.sort_unstable();
        while let Some(request) = requests.pop().filter(|_| finder.work < budget) {
            let Ok((agent, _)) = agents.get_mut(request.agent) else { continue };
            let mut agent = SolidAgent::of(agent);
            let detours = Self { nav: self.nav.of(agent.walker.keys), ..*self };
            if !agent.walker.knows_way()
                || detours.find(&mut agent, request.need, finder)
                || request.need < Need::Blocked
                || request.need == Need::Continued
            {
                continue;
            }
            let (here, intent) = (agent.position.0, agent.walker.journey.intent);
            shut_in.add(agent.entity, finder.busy, self.clock);
            // One that has a place in a queue keeps that, wherever it stands.
            if intent
                .and_then(|it| self.intents.get(it).ok())
                .is_some_and(|it| it.is_in(Phase::Queueing))
            {
                agent.walker.halt(here);
            } else if let Some((intent, notice)) = agent.walker.fail(here, Failure::ShutIn) {
                notices.send_to(intent, notice);
            }
        }
        requests.clear();
        finder.work
    }

    /// Returns whether it has given the agent another path.
    fn find(&self, agent: &mut SolidAgent<'_>, need: Need, finder: &mut DetourFinder) -> bool {
        let (start, path) = (agent.footing.cell, *agent.walker.path);
        let State::Walking(walk) = &mut agent.footing.state else { return false };
        walk.is_on_detour &= need == Need::Jammed;
        if need == Need::GoalTaken {
            finder.busy = [path.goal; 2];
            return false;
        }
        if need == Need::Blocked
            && let Some((passed, cell)) = self.first_clear_cell(start, &path)
            && self.search(finder, start, Aim::Cell(cell), MOST_WORK / 16).is_some()
        {
            let mut rest = path;
            rest.skip(start, passed);
            if finder.legs.len() <= rest.room() {
                finder.legs.iter().for_each(|&leg| rest.prepend(leg));
                *agent.walker.path = rest;
                return true;
            }
        }

        let is_on_field = agent.walker.journey.source == PathSource::Field;
        // A detour takes no link, so on the way to one it leads back to the end of the path.
        let (map, exit) = (self.nav.map, path.link_exit());
        let is_bound_for_link =
            !is_on_field && (exit.is_some() || map.region_of(start) != map.region_of(path.goal));
        if is_bound_for_link
            && (path.end == start || self.occupancy.get(path.end).kind() == Use::Busy)
        {
            finder.busy = [path.end; 2];
            if exit.is_none() {
                agent.walker.repath(agent.position.0, self.nav.now);
            }
            return exit.is_none() || path.end == start;
        }
        let cell = if is_bound_for_link { path.end } else { path.goal };
        let aim = if is_on_field { Aim::Field(agent.walker.field_key()) } else { Aim::Cell(cell) };
        let allowance = if need == Need::Jammed { knob(32, 4096) as u32 } else { MOST_WORK };
        let Some(end) = self.search(finder, start, aim, allowance) else { return false };
        finder.legs.reverse();
        *agent.walker.path = Path::between(start, path.goal);
        agent.walker.path.refill(&finder.legs);
        walk.forget_setback();
        let is_whole = agent.walker.path.end == end;
        walk.is_on_detour = !is_whole && !is_bound_for_link;
        if let Some(exit) = exit.filter(|_| is_whole) {
            agent.walker.path.cross_to(exit);
        }
        true
    }

    /// A cell some way along `path` on which nobody is busy, and the steps to it.
    fn first_clear_cell(&self, mut cell: Cell, path: &Path) -> Option<(u16, Cell)> {
        let cells = path.steps().map(|step| {
            cell = cell.step(step);
            cell
        });
        let clear =
            (1..u16::MAX).zip(cells).filter(|it| self.occupancy.get(it.1).kind() != Use::Busy);
        clear.take(REJOIN_STEPS).last()
    }

    /// A* that leaves its legs in the finder, and returns where they end.
    fn search(
        &self,
        finder: &mut DetourFinder,
        start: Cell,
        aim: Aim,
        allowance: u32,
    ) -> Option<Cell> {
        let DetourFinder { reached, open, legs, busy, work } = finder;
        let grid = self.nav.map.grid();
        let estimate = |cell: Cell| match aim {
            Aim::Cell(goal) => Some(cell.octile_cost(goal).into()),
            Aim::Field(key) => self.nav.distance(key, cell),
        };
        let leads_to_link = |cell| match aim {
            Aim::Cell(_) => false,
            Aim::Field(key) => {
                self.nav.field(key).is_some_and(|it| it.hop_from(self.nav.map, cell).is_some())
            }
        };
        // Clearing takes as long as the largest search did.
        if reached.capacity() > 1 << 13 {
            *reached = HashMap::new();
        }
        reached.clear();
        open.clear();
        *busy = [start; 2];
        reached.insert(start, (0, Direction::East));
        open.push((Reverse(0), 0, start));
        let limit = work.saturating_add(allowance);
        while let Some((_, cost, cell)) = open.pop().filter(|_| *work < limit) {
            let (best, entered) = reached[&cell];
            if cost > best {
                continue;
            }
            *work += 1;
            if estimate(cell) == Some(0) || leads_to_link(cell) {
                trace(reached, [start, cell], legs);
                return Some(cell);
            }
            for step in Direction::ALL.into_iter().filter(|&step| grid.can_step(cell, step)) {
                let next = cell.step(step);
                // A field that has not grown so far tells nothing, and its rim is then no guide.
                let left = estimate(next).unwrap_or(u64::from(u32::MAX));
                let Some(toll) = self.toll(next, step).or((left == 0).then_some(0)) else {
                    *busy = [
                        Cell::new(busy[0].x.min(next.x), busy[0].y.min(next.y)),
                        Cell::new(busy[1].x.max(next.x), busy[1].y.max(next.y)),
                    ];
                    continue;
                };
                let turning = if step == entered || cell == start { 0 } else { STRAIGHT_COST / 32 };
                let is_open = |side| grid.is_open(next.step(crate::movement::turned(step, side)));
                let lane = if !step.is_diagonal() && !is_open(-2) && is_open(2) {
                    knob(38, 5) as u32 * STRAIGHT_COST / 10
                } else {
                    0
                };
                let cost = cost.saturating_add(grid.step_cost(cell, step) + toll + turning + lane);
                let known = reached.entry(next).or_insert((u32::MAX, step));
                if cost < known.0 {
                    *known = (cost, step);
                    open.push((
                        Reverse(u64::from(cost) + left * knob(39, 100) as u64 / 100),
                        cost,
                        next,
                    ));
                }
            }
        }
        None
    }

    /// What the agent on `cell` is likely to cost one who enters it by `step`. `None` if it is busy.
    #[inline]
    fn toll(&self, cell: Cell, step: Direction) -> Option<u32> {
        let mark = self.occupancy.get(cell);
        let is_oncoming = mark
            .onward()
            .is_some_and(|theirs| (3..=5).contains(&((theirs as u8).wrapping_sub(step as u8) % 8)));
        let tenths = match (mark.kind(), is_oncoming) {
            (Use::Busy, _) => return None,
            (Use::Waiting, true) => knob(33, 60),
            (Use::Waiting, false) => knob(34, 40),
            (Use::Entering, true) => knob(35, 15),
            (Use::Entering, false) => knob(36, 3),
            (Use::Idle, _) => 15,
            _ => 0,
        };
        Some(tenths as u32 * STRAIGHT_COST / 10)
    }
}

fn trace(
    reached: &HashMap<Cell, (u32, Direction)>,
    [start, mut cell]: [Cell; 2],
    legs: &mut Vec<Leg>,
) {
    legs.clear();
    while cell != start {
        let direction = reached[&cell].1;
        match legs.last_mut() {
            Some(leg) if leg.direction == direction => leg.steps += 1,
            _ => legs.push(Leg { direction, steps: 1 }),
        }
        cell = cell.step(reverse(direction));
    }
}
