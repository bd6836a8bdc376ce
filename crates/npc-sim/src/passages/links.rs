//! Letting agents onto links and off them.
//!
//! A link takes those who wait at any of its stops by urgency, which is mostly first come, first served.
//! One who is on it holds no cell. A solid one gets off on the stop, in exchange for one who waits there,
//! or else on the nearest free cell, so a crowd at the stop cannot keep it on the link.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use throng_nav::{Hop, LinkId};

use crate::agents::Position;
use crate::bodies::{Footing, Standing};
use crate::movement::{NeedsPath, PathSource, Ride, Rides, Stride, Walker, WalkerData};
use crate::prelude::*;
use crate::presentation::{Bearing, Drawn};

/// One who cannot get off looks for a free cell so often in a second, each time a step further away.
const LOOKS_PER_SECOND: u32 = 5;

/// After so many seconds it turns back.
const PATIENCE_SECONDS: u64 = 10;

type Passenger = (
    &'static mut Position,
    WalkerData,
    Option<(&'static mut Footing, &'static mut Bearing)>,
    &'static mut Drawn,
);

pub(super) type Boarders<'a> = Query<
    'a,
    (Entity, &'static Position, WalkerData, Option<&'static mut Footing>),
    With<NeedsPath>,
>;
pub(super) type Riders<'a> = Query<'a, Passenger>;

/// One tick's work.
pub(super) struct Links<'a> {
    map: &'a NavMap,
    clock: &'a Clock,
    rides: &'a mut Rides,
    standing: Standing<'a>,
    waiters: Vec<Waiter>,
    /// How many agents are on each link.
    loads: BTreeMap<LinkId, u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiter {
    urgency: Reverse<u32>,
    agent: Entity,
    from: Cell,
    to: Cell,
    keys: Keys,
    is_solid: bool,
}

impl<'a> Links<'a> {
    pub(super) fn new(
        map: &'a NavMap,
        clock: &'a Clock,
        rides: &'a mut Rides,
        standing: Standing<'a>,
    ) -> Self {
        Self { map, clock, rides, standing, waiters: Vec::new(), loads: BTreeMap::new() }
    }

    /// Lists those who wait for a link. One whose link has closed looks for another way.
    pub(super) fn gather(&mut self, agents: &mut Boarders<'_>) {
        let now = self.clock.stamp();
        agents.for_each(|(agent, &Position(from), walker, footing)| {
            let mut walker = Walker::of(walker);
            if walker.journey.source != PathSource::Link {
                return;
            }
            let (keys, is_solid) = (walker.keys, footing.is_some());
            let is_in_place =
                !walker.stride.is_moving() && footing.as_ref().is_none_or(|it| it.stands_on(from));
            let exit = walker.path.link_exit().filter(|&to| {
                is_in_place && open_hops(self.map.view(keys), from, to).next().is_some()
            });
            let Some(to) = exit else { return walker.repath(from, now) };
            if let Some(footing) = footing {
                self.standing.keep_waiting(footing, walker.stride.direction);
                walker.fall_asleep();
            }
            let urgency = Reverse(walker.journey.urgency(now));
            self.waiters.push(Waiter { urgency, agent, from, to, keys, is_solid });
        });
    }

    pub(super) fn run(&mut self, agents: &mut Riders<'_>, notices: &mut EventWriter<'_, Notice>) {
        let mut arriving = Vec::new();
        self.rides.0.retain(|&agent, ride| {
            let is_on_link =
                agents.get_mut(agent).is_ok_and(|it| Walker::of(it.1).stride.flags.is_on_link());
            if is_on_link {
                *self.loads.entry(ride.link).or_default() += 1;
                arriving.extend((ride.until <= self.clock.tick).then_some((ride.until, agent)));
            }
            is_on_link
        });
        arriving.sort_unstable();
        let on_stops = self.waiters.iter().filter(|it| it.is_solid && !arriving.is_empty());
        let mut on_stops = BTreeMap::from_iter(on_stops.map(|it| (it.from, *it)));
        for (_, agent) in arriving {
            self.let_off(agent, agents, &mut on_stops, notices);
        }

        let mut waiters = std::mem::take(&mut self.waiters);
        waiters.retain(|waiter| self.hop_with_room(waiter).is_some());
        waiters.sort_unstable();
        for waiter in waiters {
            if let Some(hop) =
                self.hop_with_room(&waiter).filter(|_| !self.rides.0.contains_key(&waiter.agent))
            {
                self.let_on(waiter.agent, hop, agents);
            }
        }
    }

    /// Of several links between two cells, the quickest that has room.
    fn hop_with_room(&self, waiter: &Waiter) -> Option<Hop> {
        open_hops(self.map.view(waiter.keys), waiter.from, waiter.to).find(|hop| {
            let load = self.loads.get(&hop.link).copied().unwrap_or(0);
            self.map.link(hop.link).is_some_and(|link| load < link.capacity.into())
        })
    }

    fn let_on(
        &mut self,
        agent: Entity,
        Hop { link, from, to, cost, .. }: Hop,
        agents: &mut Riders<'_>,
    ) {
        let Ok((_, walker, footing, _)) = agents.get_mut(agent) else { return };
        let (mut walker, since) = (Walker::of(walker), self.clock.tick);
        footing.into_iter().for_each(|(footing, _)| self.standing.leave(footing));
        walker.board(from);
        let until = since + u64::from(Stride::ticks_for(cost, walker.stride.pace));
        self.rides.0.insert(agent, Ride { link, from, to, since, until });
        *self.loads.entry(link).or_default() += 1;
    }

    fn let_off(
        &mut self,
        agent: Entity,
        agents: &mut Riders<'_>,
        on_stops: &mut BTreeMap<Cell, Waiter>,
        notices: &mut EventWriter<'_, Notice>,
    ) {
        let Ok((_, walker, footing, _)) = agents.get_mut(agent) else { return };
        let (ride, is_solid) = (self.rides.0[&agent], footing.is_some());
        let grid = self.map.view(Walker::of(walker).keys).grid();
        // If the stop has closed, it is back where it began.
        let stop = [ride.to, ride.from].into_iter().find(|&stop| grid.is_open(stop));
        let stop = stop
            .or_else(|| grid.nearest_open(ride.from))
            .or_else(|| self.map.grid().nearest_open(ride.from));
        let stop = stop.expect("the last open cell cannot be closed");

        let cell = if !is_solid || self.standing.is_free(stop) {
            stop
        } else if let Some((waiter, hop)) =
            on_stops.get(&stop).and_then(|it| Some((it.agent, self.exchange(it, ride.link)?)))
        {
            on_stops.remove(&stop);
            self.let_on(waiter, hop, agents);
            stop
        } else if let Some(cell) = self.free_cell_near(grid, stop, &ride) {
            cell
        } else {
            return self.consider_turning_back(agent, agents, notices);
        };
        let Ok((position, walker, footing, drawn)) = agents.get_mut(agent) else { return };
        let mut walker = Walker::of(walker);
        walker.alight(position, cell, self.clock.stamp());
        if let Some((footing, bearing)) = footing {
            self.standing.arrive(footing, cell);
            *bearing = Bearing::facing(walker.stride.direction);
        }
        *drawn = Drawn::at_rest(cell, walker.stride);
        self.rides.0.remove(&agent);
        self.loads.entry(ride.link).and_modify(|load| *load -= 1);
    }

    /// The hop on which `waiter` can take the place of one who leaves `link`.
    fn exchange(&self, waiter: &Waiter, link: LinkId) -> Option<Hop> {
        open_hops(self.map.view(waiter.keys), waiter.from, waiter.to).find(|hop| hop.link == link)
    }

    fn free_cell_near(&self, grid: &Grid, stop: Cell, ride: &Ride) -> Option<Cell> {
        let (waited, period) = (
            self.clock.tick - ride.until,
            u64::from(self.clock.ticks_per_second.div_ceil(LOOKS_PER_SECOND)),
        );
        let reach =
            (1 + waited / period).min(PATIENCE_SECONDS * u64::from(LOOKS_PER_SECOND)) as u32;
        waited.is_multiple_of(period).then(|| self.standing.nearest_free(grid, stop, reach))?
    }

    /// The place that it is bound for is full, and it must not block the link for ever.
    fn consider_turning_back(
        &mut self,
        agent: Entity,
        agents: &mut Riders<'_>,
        notices: &mut EventWriter<'_, Notice>,
    ) {
        let now = self.clock.tick;
        let (Some(ride), Ok((position, walker, ..))) =
            (self.rides.0.get_mut(&agent), agents.get_mut(agent))
        else {
            return;
        };
        if now - ride.until < PATIENCE_SECONDS * u64::from(self.clock.ticks_per_second) {
            return;
        }
        let ticks = ride.until.saturating_sub(ride.since).min(Stride::MOST_TICKS.into());
        *ride = Ride { from: ride.to, to: ride.from, since: now, until: now + ticks, ..*ride };
        let mut walker = Walker::of(walker);
        if walker.journey.goal.is_some()
            && let Some((intent, notice)) = walker.fail(position.0, Failure::ShutIn)
        {
            notices.send_to(intent, notice);
        }
    }
}

/// Those from one cell to another that can be taken, the cheapest first.
fn open_hops(view: &NavMap, from: Cell, to: Cell) -> impl Iterator<Item = Hop> {
    let is_open = view.grid().is_open(from) && view.grid().is_open(to);
    view.hops().leaving(from).iter().copied().filter(move |hop| is_open && hop.to == to)
}
