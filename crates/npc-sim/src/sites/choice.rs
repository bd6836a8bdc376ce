//! Which site a [`SiteChoice`] comes to.

use std::collections::BinaryHeap;

use throng_nav::PathFinder;

use super::claims::Claims;
use super::index::{Area, Group, is_within};
use super::queues::Queues;
use super::reservations::Reservations;
use super::site::{SiteCell, SiteChoice};
use super::table::Sites;
use crate::map::FINDER;
use crate::prelude::*;
use crate::sight::is_in_same_space;

/// Paths are compared among so many of the sites that are nearest in a straight line. The longer list
/// is made only if a site beyond the shorter could be nearer on foot.
const SHORT_LISTS: [usize; 2] = [8, 1024];

/// A comparison that takes more work than this is left to the straight line.
const MAX_WORK: u32 = 1 << 17;

/// The sites as an agent on `from` finds them.
#[derive(Clone, Copy)]
pub(crate) struct SiteSelector<'a> {
    pub(crate) from: Cell,
    /// As the agent's keys show it.
    pub(crate) map: &'a NavMap,
    pub(crate) sites: &'a Sites,
    pub(crate) claims: &'a Claims,
}

/// Why a choice comes to no site.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    /// All that the agent can reach are taken, of which this is the nearest.
    Full(SiteId),
    Failed(Failure),
}

impl SiteSelector<'_> {
    /// The site with room that is nearest on foot. Adds what its searches took to `work`.
    pub(crate) fn choose(self, choice: SiteChoice, work: &mut u32) -> Result<SiteCell, Refusal> {
        let gone = |_| Refusal::Failed(Failure::SiteGone);
        let (group, radius) = match choice {
            SiteChoice::This(site) => {
                let cell = self.sites.get(site).map_err(gone)?.cell;
                // The walk reports a site that has room and cannot be reached.
                return if self.claims.has_room(site, self.sites) {
                    Ok(SiteCell { site, cell })
                } else if self.reaches(cell) {
                    Err(Refusal::Full(site))
                } else if self.map.grid().is_open(cell) {
                    Err(Refusal::Failed(Failure::Unreachable))
                } else {
                    Err(Refusal::Failed(Failure::Blocked))
                };
            }
            SiteChoice::AnyIn(kind, place) => {
                self.sites.get(place).map_err(gone)?;
                (Group::KindIn(kind, place), u32::MAX)
            }
            SiteChoice::AnyNear(kind, radius) | SiteChoice::AnyVisible(kind, radius) => {
                (Group::Kind(kind), radius)
            }
        };
        let area = Area { group, centre: self.from, radius };
        let is_seen = |cell| self.sees(choice, cell);
        self.nearest_on_foot(area, choice, work).ok_or_else(|| {
            let all = self.sites.index();
            if let Some((site, _)) = all.nearest(area, |cell| self.will_do(choice, cell)) {
                return Refusal::Full(site);
            }
            let is_any = all.nearest(area, is_seen).is_some();
            Refusal::Failed(if is_any { Failure::Unreachable } else { Failure::NoSite })
        })
    }

    /// Whether this site would do, room or no room.
    pub(crate) fn suits(self, choice: SiteChoice, id: SiteId) -> bool {
        self.sites.get(id).is_ok_and(|site| {
            let is_meant = match choice {
                SiteChoice::This(wanted) => wanted == id,
                SiteChoice::AnyIn(kind, place) => site.kind == kind && site.place == Some(place),
                SiteChoice::AnyNear(kind, radius) | SiteChoice::AnyVisible(kind, radius) => {
                    site.kind == kind && is_within(self.from, site.cell, radius)
                }
            };
            is_meant && self.will_do(choice, site.cell)
        })
    }

    /// A site that would do and is kept for this agent, by a reservation or as its turn in a queue.
    pub(crate) fn kept_for(
        self,
        agent: Entity,
        choice: SiteChoice,
        (reservations, queues): (&Reservations, &Queues),
    ) -> Option<SiteId> {
        let reserved = reservations.of(agent).iter().filter(|it| it.takes_room()).map(|it| it.site);
        let offered = queues.tickets.of(agent).filter_map(|ticket| ticket.offer());
        reserved.chain(offered).find(|&site| self.suits(choice, site))
    }

    fn reaches(self, cell: Cell) -> bool {
        self.map.are_connected(self.from, cell)
    }

    fn sees(self, choice: SiteChoice, cell: Cell) -> bool {
        !matches!(choice, SiteChoice::AnyVisible(..)) || is_in_same_space(self.map, self.from, cell)
    }

    fn will_do(self, choice: SiteChoice, cell: Cell) -> bool {
        self.reaches(cell) && self.sees(choice, cell)
    }

    fn nearest_on_foot(self, area: Area, choice: SiteChoice, work: &mut u32) -> Option<SiteCell> {
        let (site, cell) =
            self.claims.with_room(self.sites).nearest(area, |it| self.will_do(choice, it))?;
        let mut best = SiteCell { site, cell };
        FINDER.with_borrow_mut(|finder| {
            let direct = finder.find_within(self.map, self.from, cell, 0).ok().flatten();
            let mut cost = direct.map_or(u64::MAX, |path| path.cost());
            // No site that is missing from the comparison costs less than this.
            let mut least_unseen = cell.octile_cost(self.from);
            for length in SHORT_LISTS {
                if cost <= least_unseen.into() {
                    break;
                }
                let list = self.short_list(
                    (area, choice),
                    self.from,
                    length,
                    cost.try_into().unwrap_or(u32::MAX),
                );
                if list.len() < 2 {
                    break;
                }
                let Some(found) = self.compare(&list, finder, work) else { break };
                (best, cost) = found;
                least_unseen =
                    list.get(length - 1).map_or(u32::MAX, |it| it.cell.octile_cost(self.from));
            }
            let mut list = self.beyond_links(area, choice, cost, work);
            if list.iter().any(|&it| it != best) {
                list.retain(|&it| it != best);
                list.insert(0, best);
                best = self.compare(&list, finder, work).map_or(best, |found| found.0);
            }
        });
        Some(best)
    }

    /// The nearest on foot with its cost, unless that takes too much work.
    fn compare(
        self,
        list: &[SiteCell],
        finder: &mut PathFinder,
        work: &mut u32,
    ) -> Option<(SiteCell, u64)> {
        let cells: Vec<_> = list.iter().map(|it| it.cell).collect();
        let found = finder.find_nearest(self.map, self.from, &cells, MAX_WORK);
        let found = found.ok().flatten().map(|(index, path)| (list[index], path.cost()));
        *work = work.saturating_add(finder.work() + list.len() as u32);
        found
    }

    /// A site upstairs is far off in a straight line. So this lists those near the ends of links, if a
    /// way over one could take less than `cost`.
    fn beyond_links(
        self,
        area: Area,
        choice: SiteChoice,
        cost: u64,
        work: &mut u32,
    ) -> Vec<SiteCell> {
        let hops = self.map.hops().all();
        *work = work.saturating_add(hops.len() as u32);
        let over_link =
            hops.iter().map(|hop| u64::from(hop.from.octile_cost(self.from)) + u64::from(hop.cost));
        let Some(left) = over_link.min().and_then(|least| cost.checked_sub(least)) else {
            return Vec::new();
        };
        let mut ends: Vec<_> =
            hops.iter().map(|hop| hop.to).filter(|&end| self.reaches(end)).collect();
        ends.sort_unstable();
        ends.dedup();
        let [few, most] = SHORT_LISTS;
        let length = (most / ends.len().max(1)).clamp(1, 4 * few);
        let near =
            |end| self.short_list((area, choice), end, length, left.try_into().unwrap_or(u32::MAX));
        let mut list: Vec<_> = ends.into_iter().flat_map(near).collect();
        *work = work.saturating_add(list.len() as u32);
        list.sort_unstable_by_key(|it| it.site);
        list.dedup();
        list
    }

    /// Up to `length` sites with room whose octile cost from `centre` is at most `most`, the least first.
    fn short_list(
        self,
        (area, choice): (Area, SiteChoice),
        centre: Cell,
        length: usize,
        most: u32,
    ) -> Vec<SiteCell> {
        let mut nearest = BinaryHeap::new();
        let around =
            if centre == area.centre { area } else { Area { centre, radius: u32::MAX, ..area } };
        self.claims.with_room(self.sites).search(around, |cost, cell, site| {
            if cost <= most
                && is_within(area.centre, cell, area.radius)
                && self.will_do(choice, cell)
            {
                nearest.push((cost, site, cell.x, cell.y));
            }
            if nearest.len() > length {
                nearest.pop();
            }
            let farthest = nearest.peek().filter(|_| nearest.len() == length);
            farthest.map_or(most.saturating_add(1), |farthest| farthest.0)
        });
        let sorted = nearest.into_sorted_vec().into_iter();
        sorted.map(|(_, site, x, y)| SiteCell { site, cell: Cell::new(x, y) }).collect()
    }
}
