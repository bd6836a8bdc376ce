//! Drawing a nearby cell of the same region.
//!
//! A guess that is accepted is uniform, and so is the count that follows failed guesses,
//! so their mixture is too.

use crate::bit_lines::select;
use crate::rectangle::Rectangle;
use crate::{Cell, NavMap, RegionId};

/// The fewest guesses before counting. A taller window gets one per row, since counting
/// costs about that much.
const MIN_GUESSES: u32 = 16;

#[inline]
pub(crate) fn random_cell_near(
    map: &NavMap,
    center: Cell,
    radius: u32,
    random: &mut impl FnMut() -> u64,
) -> Option<Cell> {
    let region = map.region_of(center)?;
    let window = map.regions().bounds(region).around(center, radius);
    // A region of several cells has one next to `center`, so otherwise there is a candidate.
    if window.min == window.max {
        return None;
    }
    for _ in 0..window.height().max(MIN_GUESSES) {
        if let Some(cell) = guess(window, random())
            && cell != center
            && map.region_of(cell) == Some(region)
        {
            return Some(cell);
        }
    }
    let candidates = Candidates { map, region, window, center };
    let count = candidates.count();
    loop {
        if let Some(rank) = scale(random() as u32, count) {
            return candidates.nth(rank);
        }
    }
}

#[inline]
fn guess(window: Rectangle, bits: u64) -> Option<Cell> {
    let x = scale(bits as u32, window.width())?;
    let y = scale((bits >> 32) as u32, window.height())?;
    Some(Cell::new(window.min.x + x as u16, window.min.y + y as u16))
}

/// Maps `bits` into `0..bound` by Lemire's multiplication, refusing the few values that
/// would favour some results.
#[inline]
fn scale(bits: u32, bound: u32) -> Option<u32> {
    let product = u64::from(bits) * u64::from(bound);
    let fraction = product as u32;
    // The first test nearly always passes, and saves the division.
    let is_fair = fraction >= bound || fraction >= bound.wrapping_neg() % bound;
    is_fair.then_some((product >> 32) as u32)
}

/// The cells of `region` inside `window`, other than `center`.
struct Candidates<'a> {
    map: &'a NavMap,
    region: RegionId,
    window: Rectangle,
    center: Cell,
}

impl Candidates<'_> {
    fn count(&self) -> u32 {
        self.words().map(u64::count_ones).sum()
    }

    fn nth(&self, rank: u32) -> Option<Cell> {
        let Rectangle { min, max } = self.window;
        let bit = select(self.words(), rank)?;
        let bits_per_row = usize::from(max.x / 64 - min.x / 64 + 1) * 64;
        Some(Cell::new(
            min.x / 64 * 64 + (bit % bits_per_row) as u16,
            min.y + (bit / bits_per_row) as u16,
        ))
    }

    /// The candidates in each row word that the window overlaps, in reading order.
    fn words(&self) -> impl Iterator<Item = u64> {
        let Rectangle { min, max } = self.window;
        (min.y..=max.y)
            .flat_map(move |y| (min.x / 64..=max.x / 64).map(move |index| self.word(y, index)))
    }

    fn word(&self, y: u16, index: u16) -> u64 {
        let Rectangle { min, max } = self.window;
        let (grid, regions) = (self.map.grid(), self.map.regions());
        let mut word = regions.members(grid, self.region, y, index.into());
        if index == min.x / 64 {
            word &= u64::MAX << (min.x % 64);
        }
        if index == max.x / 64 {
            word &= u64::MAX >> (63 - max.x % 64);
        }
        if (index, y) == (self.center.x / 64, self.center.y) {
            word &= !(1 << (self.center.x % 64));
        }
        word
    }
}

#[cfg(test)]
mod tests {
    use super::scale;

    #[test]
    fn scaling_refuses_exactly_the_surplus_values() {
        // With this bound a third of the results would otherwise be twice as likely.
        let results: Vec<u32> = (0..400).filter_map(|bits| scale(bits, 3 << 30)).collect();
        assert_eq!(results, Vec::from_iter(0..300));
    }
}
