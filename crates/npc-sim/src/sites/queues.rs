//! Who waits for which sites, and in what order.
//!
//! An agent that would take any of several sites is in the queue of each, with one ticket. So tickets
//! are filed in lines by what they ask for, and a site's queue is the merger of a few lines.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use hashbrown::HashMap;

use super::index::is_within;
use super::site::{Site, SiteChoice, SiteKind};
use crate::prelude::*;

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Queues")]
pub(crate) struct Queues {
    pub(crate) tickets: Tickets,
    pub(crate) tickets_issued: u64,
    /// Intents that have asked and had no answer yet, by falling priority and then by arrival.
    pub(crate) unanswered: Vec<(Priority, Entity)>,
    /// Sites that may have room for someone in their queue.
    pub(crate) to_serve: Vec<SiteId>,
}

/// A place in a queue. Times are in milliseconds.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub(crate) holder: Holder,
    pub(crate) priority: Priority,
    pub(crate) number: u64,
    pub(crate) choice: SiteChoice,
    /// Where the agent stood when it last asked.
    pub(crate) from: Cell,
    /// The nearest site that would do, or the one that is offered.
    pub(crate) site: SiteId,
    pub(crate) state: TicketState,
    /// The intent that waits, with the time at which its patience ends.
    pub(crate) intent: Option<(Entity, u64)>,
    pub(crate) issued_at: u64,
    pub(crate) last_asked_at: u64,
    /// Until then it is counted on to ask again, whatever it does meanwhile.
    pub(crate) expected_until: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Holder {
    pub(crate) agent: Entity,
    pub(crate) errand: Errand,
}

/// What an agent waits for a site for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Errand {
    /// By its index in the domain, so the ticket outlasts the request.
    Task(u16),
    Order(RequestId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum TicketState {
    InLine,
    /// Its turn came at this time while it had no intent, so the site is kept until it asks again.
    Offered(u64),
    /// It is passed over, and has its place back when it asks again.
    Away,
    /// Its intent has a site. It has its place back if it loses that before it can use it.
    Served,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Ticket>", into = "Vec<Ticket>")]
pub(crate) struct Tickets {
    by_holder: BTreeMap<Holder, Ticket>,
    lines: Lines,
}

/// It follows from the tickets that are in line.
#[derive(Clone, Debug, Default)]
struct Lines {
    order: BTreeMap<(Line, Rank), (Holder, Circle)>,
    lengths: HashMap<Line, u32>,
}

/// Where a ticket looks for sites. Most in a square's line do not look as far as a given site, and this
/// rules them out with no look-up.
type Circle = (Cell, u32);

type Rank = (Reverse<Priority>, u64);

const FIRST: Rank = (Reverse(Priority(u8::MAX)), 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Line {
    Site(SiteId),
    KindIn(SiteKind, SiteId),
    /// Those in one square whose radius is at most its side, which is 2 to the power of `scale`.
    Near {
        kind: SiteKind,
        scale: u32,
        square: [u32; 2],
    },
}

/// What [`Lines`] knows of a ticket.
#[derive(Clone, Copy, PartialEq)]
struct IndexEntry {
    line: Line,
    rank: Rank,
    counted_at: SiteId,
    circle: Circle,
}

impl Ticket {
    pub(crate) fn offer(&self) -> Option<SiteId> {
        matches!(self.state, TicketState::Offered(_)).then_some(self.site)
    }

    /// The site in front of which its holder lines up.
    pub(crate) fn head(&self) -> SiteId {
        if let SiteChoice::AnyIn(_, place) = self.choice { place } else { self.site }
    }

    pub(crate) fn rank(&self) -> Rank {
        (Reverse(self.priority), self.number)
    }

    fn entry(&self) -> Option<IndexEntry> {
        let (line, counted_at, radius) = match self.choice {
            _ if self.state != TicketState::InLine => return None,
            SiteChoice::This(site) => (Line::Site(site), site, u32::MAX),
            SiteChoice::AnyIn(kind, place) => (Line::KindIn(kind, place), place, u32::MAX),
            SiteChoice::AnyNear(kind, radius) | SiteChoice::AnyVisible(kind, radius) => {
                let scale = radius.min(1 << u16::BITS).next_power_of_two().ilog2();
                (Line::Near { kind, scale, square: square_of(self.from, scale) }, self.site, radius)
            }
        };
        Some(IndexEntry { line, rank: self.rank(), counted_at, circle: (self.from, radius) })
    }
}

impl Tickets {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Ticket> {
        self.by_holder.values()
    }

    pub(crate) fn of(&self, agent: Entity) -> impl Iterator<Item = &Ticket> {
        let from_first = self.by_holder.range(Holder { agent, errand: Errand::Task(0) }..);
        from_first.map(|(_, ticket)| ticket).take_while(move |it| it.holder.agent == agent)
    }

    /// The holder must have no ticket.
    pub(crate) fn insert(&mut self, ticket: Ticket) {
        self.lines.reindex(ticket.holder, None, ticket.entry());
        self.by_holder.insert(ticket.holder, ticket);
    }

    pub(crate) fn remove(&mut self, holder: Holder) -> Option<Ticket> {
        let ticket = self.by_holder.remove(&holder)?;
        self.lines.reindex(holder, ticket.entry(), None);
        Some(ticket)
    }

    /// In the order of holders, which `keeps` must not change.
    pub(crate) fn retain(&mut self, mut keeps: impl FnMut(&mut Ticket) -> bool) {
        self.by_holder.retain(|&holder, ticket| {
            let before = ticket.entry();
            let is_kept = keeps(ticket);
            self.lines.reindex(holder, before, ticket.entry().filter(|_| is_kept));
            is_kept
        });
    }

    /// Those who wait for any site nearby count at the nearest. Those who wait for any in a place count
    /// at each, and at the place.
    pub(crate) fn queue_length(&self, id: SiteId, site: &Site) -> u32 {
        let in_place = site.place.map(|place| Line::KindIn(site.kind, place));
        let lines = [Line::Site(id)].into_iter().chain(in_place);
        lines.filter_map(|line| self.lines.lengths.get(&line)).sum()
    }

    /// The first in a site's queue, among those that `can_use` it.
    pub(crate) fn first(
        &self,
        (id, site): (SiteId, &Site),
        can_use: impl Fn(&Ticket) -> bool,
    ) -> Option<&Ticket> {
        self.lines_for(id, site).fold(None, |first, line| {
            let rival = first.map(Ticket::rank);
            let is_ahead = |ticket: &&Ticket| rival.is_none_or(|rank| ticket.rank() < rank);
            self.line(line, site.cell).take_while(is_ahead).find(|it| can_use(it)).or(first)
        })
    }

    /// How many come before `ticket` in a site's queue, among those that `can_use` it.
    pub(crate) fn count_ahead(
        &self,
        ticket: &Ticket,
        site: &Site,
        can_use: impl Fn(&Ticket) -> bool,
    ) -> usize {
        let ahead = |line| self.line(line, site.cell).take_while(|it| it.rank() < ticket.rank());
        self.lines_for(ticket.site, site).flat_map(ahead).filter(|other| can_use(other)).count()
    }

    /// Those in a line who look as far as `cell`.
    fn line(&self, line: Line, cell: Cell) -> impl Iterator<Item = &Ticket> {
        let entries = self.lines.order.range((line, FIRST)..);
        let holders = entries.take_while(move |(key, _)| key.0 == line);
        let holders =
            holders.filter(move |&(_, &(_, (from, radius)))| is_within(from, cell, radius));
        holders.filter_map(|(_, (holder, _))| self.by_holder.get(holder))
    }

    /// The lines in which someone may wait for this site.
    fn lines_for(&self, id: SiteId, site: &Site) -> impl Iterator<Item = Line> {
        let Site { kind, cell, place, .. } = *site;
        let scale_in_use = move |scale| {
            let start = (Line::Near { kind, scale, square: [0; 2] }, FIRST);
            match self.lines.order.range(start..).next()?.0.0 {
                Line::Near { kind: found, scale, .. } if found == kind => Some(scale),
                _ => None,
            }
        };
        let scales = std::iter::successors(scale_in_use(0), move |scale| scale_in_use(scale + 1));
        let near = scales.flat_map(move |scale| {
            let [columns, rows] = square_of(cell, scale).map(|at| at.saturating_sub(1)..=at + 1);
            let squares = columns.flat_map(move |x| rows.clone().map(move |y| [x, y]));
            squares.map(move |square| Line::Near { kind, scale, square })
        });
        [Line::Site(id)].into_iter().chain(place.map(|it| Line::KindIn(kind, it))).chain(near)
    }
}

impl Lines {
    fn reindex(&mut self, holder: Holder, before: Option<IndexEntry>, after: Option<IndexEntry>) {
        if before == after {
            return;
        }
        if let Some(entry) = before {
            self.order.remove(&(entry.line, entry.rank));
            self.count(entry, -1);
        }
        if let Some(entry) = after {
            self.order.insert((entry.line, entry.rank), (holder, entry.circle));
            self.count(entry, 1);
        }
    }

    fn count(&mut self, entry: IndexEntry, change: i32) {
        let in_place = matches!(entry.line, Line::KindIn(..)).then_some(entry.line);
        for line in in_place.into_iter().chain([Line::Site(entry.counted_at)]) {
            let length = self.lengths.remove(&line).unwrap_or(0).saturating_add_signed(change);
            self.lengths.extend((length > 0).then_some((line, length)));
        }
    }
}

fn square_of(cell: Cell, scale: u32) -> [u32; 2] {
    [cell.x, cell.y].map(|at| u32::from(at) >> scale)
}

impl Hash for Tickets {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.iter().for_each(|ticket| ticket.hash(hasher));
    }
}

impl From<Vec<Ticket>> for Tickets {
    fn from(list: Vec<Ticket>) -> Self {
        let mut tickets = Self::default();
        for ticket in list {
            tickets.remove(ticket.holder);
            tickets.insert(ticket);
        }
        tickets
    }
}

impl From<Tickets> for Vec<Ticket> {
    fn from(tickets: Tickets) -> Self {
        tickets.by_holder.into_values().collect()
    }
}
