//! Links as searches and fields see them: directed edges between cells.

use std::ops::Range;

use super::link::{Link, LinkId};
use crate::geometry::{Cell, STRAIGHT_COST};

const FILTER_WORDS: usize = 1024;

/// The way from one stop of a [`Link`] to another. It can be taken while both cells are open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Hop {
    /// Where it begins.
    pub from: Cell,
    /// Where it ends.
    pub to: Cell,
    /// Its whole cost, at least [`STRAIGHT_COST`]. The ground at its ends adds nothing.
    pub cost: u32,
    /// The link that it is a part of.
    pub link: LinkId,
}

/// The [`Hop`]s of a map.
#[derive(Clone, Debug, Default)]
pub struct Hops {
    /// Sorted.
    by_start: Vec<Hop>,
    /// The same, sorted by [`end_first`].
    by_end: Vec<Hop>,
    /// A bit is set for the hash of each cell that is or was an end, which spares most look-ups.
    filter: Vec<u64>,
}

impl Hops {
    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_start.is_empty()
    }

    /// All, by start, then by end, then by cost.
    #[inline]
    pub fn all(&self) -> &[Hop] {
        &self.by_start
    }

    /// Those that begin on `cell`, by end and then by cost.
    #[inline]
    pub fn leaving(&self, cell: Cell) -> &[Hop] {
        &self.by_start[self.range(&self.by_start, cell, |hop| hop.from)]
    }

    /// Those that end on `cell`, by start and then by cost.
    #[inline]
    pub fn entering(&self, cell: Cell) -> &[Hop] {
        &self.by_end[self.range(&self.by_end, cell, |hop| hop.to)]
    }

    /// The cheapest from one cell to another.
    pub fn between(&self, from: Cell, to: Cell) -> Option<&Hop> {
        self.leaving(from).iter().find(|hop| hop.to == to)
    }

    /// Whether any begins or ends on `cell`.
    #[inline]
    pub fn touches(&self, cell: Cell) -> bool {
        self.may_touch(cell) && !(self.leaving(cell).is_empty() && self.entering(cell).is_empty())
    }

    /// Those that end within so many `steps` of a rectangle.
    pub(crate) fn ending_near(
        &self,
        [min, max]: [Cell; 2],
        steps: u64,
    ) -> impl Iterator<Item = &Hop> {
        let steps = steps.try_into().unwrap_or(u16::MAX);
        let columns = min.x.saturating_sub(steps)..=max.x.saturating_add(steps);
        let first = self.by_end.partition_point(|hop| hop.to.y < min.y.saturating_sub(steps));
        let in_rows = self.by_end[first..]
            .iter()
            .take_while(move |hop| hop.to.y <= max.y.saturating_add(steps));
        in_rows.filter(move |hop| columns.contains(&hop.to.x))
    }

    pub(crate) fn of<'a>(links: impl Iterator<Item = (LinkId, &'a Link)>) -> Self {
        let mut hops = Self::default();
        hops.add(links);
        hops
    }

    pub(crate) fn add<'a>(&mut self, links: impl Iterator<Item = (LinkId, &'a Link)>) {
        for (id, link) in links {
            self.filter.resize(FILTER_WORDS, 0);
            for (index, &from) in link.stops.iter().enumerate() {
                let bit = filter_bit(from);
                self.filter[bit / 64] |= 1 << (bit % 64);
                let others = link.stops.iter().enumerate();
                for (other, &to) in others.filter(|it| it.0 > index || !link.is_one_way) {
                    let cost = index.abs_diff(other) as u32 * u32::from(link.cost) * STRAIGHT_COST;
                    let hop = (other != index).then_some(Hop { from, to, cost, link: id });
                    self.by_start.extend(hop);
                    self.by_end.extend(hop);
                }
            }
        }
        // The stable sort merges the new hops into the sorted ones in linear time.
        self.by_start.sort();
        self.by_end.sort_by_key(end_first);
    }

    pub(crate) fn remove(&mut self, link: LinkId) {
        self.by_start.retain(|hop| hop.link != link);
        self.by_end.retain(|hop| hop.link != link);
    }

    #[inline]
    fn may_touch(&self, cell: Cell) -> bool {
        let bit = filter_bit(cell);
        self.filter.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    #[inline]
    fn range(&self, hops: &[Hop], cell: Cell, end: impl Fn(&Hop) -> Cell) -> Range<usize> {
        if !self.may_touch(cell) {
            return 0..0;
        }
        let first = hops.partition_point(|hop| end(hop) < cell);
        first..first + hops[first..].iter().take_while(|hop| end(hop) == cell).count()
    }
}

fn end_first(hop: &Hop) -> (Cell, Hop) {
    (hop.to, *hop)
}

#[inline]
fn filter_bit(cell: Cell) -> usize {
    (cell.to_bits().wrapping_mul(0x9E37_79B9) >> 16) as usize % (FILTER_WORDS * 64)
}
