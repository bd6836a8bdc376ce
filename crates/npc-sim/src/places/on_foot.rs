//! Choosing among things: straight lines make a short list, and one path search decides.

use smallvec::SmallVec;

use super::by_region::RegionIndex;
use super::shortlist::{Find, Lead, Origin, Shortlist};
use crate::cell_tries::Circle;
use crate::map::FINDER;
use crate::prelude::*;

/// The longer list is made only if a thing beyond the shorter could be nearer on foot.
const SHORT_LISTS: [usize; 2] = [8, 256];

/// A comparison that takes more work than this is left to the straight line.
const MAX_WORK: u32 = 1 << 17;

impl<K: Copy + Ord> RegionIndex<K> {
    /// The nearest thing that `suits` by straight lines, within `radius` of the origin of its lead.
    pub(crate) fn nearest_in_line(
        &self,
        leads: &[Lead<K>],
        radius: u32,
        suits: &impl Fn(u64) -> bool,
    ) -> Option<Find> {
        self.fill(Shortlist::new(1, u64::MAX), leads, radius, suits).pop()
    }

    /// The nearest on foot, given the nearest in line. Adds what its searches took to `work`.
    pub(crate) fn nearest_on_foot(
        &self,
        (map, from): (&NavMap, Cell),
        (leads, radius, suits): (&[Lead<K>], u32, &impl Fn(u64) -> bool),
        in_line: Find,
        work: &mut u64,
    ) -> Find {
        FINDER.with_borrow_mut(|finder| {
            let direct = finder.find_within(map, from, in_line.cell, 0).ok().flatten();
            let mut best = direct.map(|path| Find { cost: path.cost(), ..in_line });
            // Nothing that is missing from the comparison costs less than this.
            let mut least_unseen = in_line.cost;
            for length in SHORT_LISTS {
                let most = best.map_or(u64::MAX, |best| best.cost);
                if most <= least_unseen {
                    break;
                }
                let list = self.fill(Shortlist::new(length, most), leads, radius, suits);
                let cells: SmallVec<[_; 8]> = list.iter().map(|find| find.cell).collect();
                let found = finder.find_nearest(map, from, &cells, MAX_WORK).ok().flatten();
                let found = found.map(|(at, path)| Find { cost: path.cost(), ..list[at] });
                *work += u64::from(finder.work()) + list.len() as u64;
                let Some(found) = found else { break };
                best = best.filter(|best| best.cost <= found.cost).or(Some(found));
                least_unseen = list.get(length - 1).map_or(u64::MAX, |last| last.cost);
            }
            best.unwrap_or(in_line)
        })
    }

    fn fill(
        &self,
        mut list: Shortlist,
        leads: &[Lead<K>],
        radius: u32,
        suits: &impl Fn(u64) -> bool,
    ) -> SmallVec<[Find; 8]> {
        for &(Origin { region, cell: centre, cost }, group) in leads {
            if list.limit(cost) == 0 {
                continue;
            }
            self.piles.search((region, group), Circle { centre, radius }, |way, cell| {
                match self.piles.on((region, group), cell).find(|&thing| suits(thing)) {
                    Some(thing) => list.offer(cost, way, cell, thing),
                    None => list.limit(cost),
                }
            });
        }
        list.finds
    }
}
