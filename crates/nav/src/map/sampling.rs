//! Drawing a nearby cell of the same region.
//!
//! A guess that is accepted is uniform, and so is the count that follows failed guesses,
//! so their mixture is too.

use super::nav_map::NavMap;
use super::regions::RegionId;
use crate::geometry::{Cell, Rectangle};
use crate::grid::select;

/// The fewest guesses before counting. A taller window gets one per row, since counting
/// costs about that much.
const MIN_GUESSES: u32 = 16;

impl NavMap {
    /// Draws a cell, exactly uniformly, from the other cells of `center`'s region that lie
    /// within `radius` of it in both x and y. The path there may leave that square.
    ///
    /// Returns `None` if there is no such cell or `center` is blocked. `random` must give
    /// 64 uniform bits a call; how often it is called depends on the map and on those bits.
    ///
    /// ```
    /// # use throng_nav::{Cell, Grid, NavMap};
    /// # let mut state = 1u64;
    /// # let mut random = || {
    /// #     state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
    /// #     state ^ state >> 32
    /// # };
    /// let map = NavMap::new(Grid::from_fn(4, 1, |cell| cell.x != 2)?);
    /// let [first, second, walled_in] = [0, 1, 3].map(|x| Cell::new(x, 0));
    /// assert_eq!(map.random_cell_near(first, 10, &mut random), Some(second));
    /// assert_eq!(map.random_cell_near(walled_in, 10, &mut random), None);
    /// # Ok::<(), throng_nav::SizeError>(())
    /// ```
    #[inline]
    pub fn random_cell_near(
        &self,
        center: Cell,
        radius: u32,
        random: &mut impl FnMut() -> u64,
    ) -> Option<Cell> {
        let region = self.region_of(center)?;
        let window = self.regions().bounds(region).around(center, radius);
        // A region of several cells has one next to `center`, so otherwise there is a candidate.
        if window.min == window.max {
            return None;
        }
        for _ in 0..window.height().max(MIN_GUESSES) {
            if let Some(cell) = guess(window, random())
                && cell != center
                && self.region_of(cell) == Some(region)
            {
                return Some(cell);
            }
        }
        draw_by_counting(self, region, window, center, random)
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

/// Draws one of the cells of `region` inside `window`, other than `center`.
fn draw_by_counting(
    map: &NavMap,
    region: RegionId,
    Rectangle { min, max }: Rectangle,
    center: Cell,
    random: &mut impl FnMut() -> u64,
) -> Option<Cell> {
    let word = move |y, index: u16| {
        let mut word = map.regions().members(map.grid(), region, y, index.into());
        if index == min.x / 64 {
            word &= u64::MAX << (min.x % 64);
        }
        if index == max.x / 64 {
            word &= u64::MAX >> (63 - max.x % 64);
        }
        if (index, y) == (center.x / 64, center.y) {
            word &= !(1 << (center.x % 64));
        }
        word
    };
    let words = (min.y..=max.y).flat_map(|y| (min.x / 64..=max.x / 64).map(move |it| word(y, it)));
    let count = words.clone().map(u64::count_ones).sum();
    let rank = std::iter::repeat_with(random).find_map(|bits| scale(bits as u32, count))?;
    let bit = select(words, rank)?;
    let bits_per_row = usize::from(max.x / 64 - min.x / 64 + 1) * 64;
    let (x, y) = ((bit % bits_per_row) as u16, (bit / bits_per_row) as u16);
    Some(Cell::new(min.x / 64 * 64 + x, min.y + y))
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
