//! The legs of a path that an agent has yet to begin, inline as plain data.
//!
//! A path with more legs than fit is cut short, and asked for again from the cut. Any part of an
//! optimal path is optimal, so the whole walk still is.
//!
//! Invariant: the stored legs come first in `legs`, and the other places are zero. But if the way goes
//! on over a link, three places after the legs hold [`LINK`] and the cell that it leads to.

use throng_nav::Leg;

use crate::prelude::*;

/// With the two cells, this makes a path half a cache line.
const CAPACITY: usize = 12;
const DIRECTION_BITS: u32 = 3;
const ONE_STEP: u16 = 1 << DIRECTION_BITS;
/// No leg is packed as this.
const LINK: u16 = 1;
const MAX_STEPS: u16 = u16::MAX >> DIRECTION_BITS;

#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Path")]
pub(crate) struct Path {
    /// Each is a number of steps above a direction.
    legs: [u16; CAPACITY],
    /// Where the legs found so far lead.
    pub(crate) end: Cell,
    pub(crate) goal: Cell,
}

impl Path {
    /// A path for which no leg has been found yet.
    pub(crate) fn between(start: Cell, goal: Cell) -> Self {
        Self { legs: [0; CAPACITY], end: start, goal }
    }

    /// Whether the stored legs are used up short of the goal.
    pub(crate) fn needs_refill(&self) -> bool {
        self.legs[0] == 0 && self.end != self.goal
    }

    /// Stores as many legs as fit of a path from `end`, and returns their number. No leg
    /// may be left from before.
    pub(crate) fn refill(&mut self, legs: &[Leg]) -> usize {
        let mut places = self.legs.iter_mut();
        for (count, &Leg { direction, mut steps }) in legs.iter().enumerate() {
            if usize::from(steps) > places.len() * usize::from(MAX_STEPS) {
                return count;
            }
            self.end = self.end.advance(direction, steps);
            while steps > 0
                && let Some(place) = places.next()
            {
                let stored = steps.min(MAX_STEPS);
                *place = stored << DIRECTION_BITS | direction as u16;
                steps -= stored;
            }
        }
        legs.len()
    }

    /// Has the path go on from its end over a link to `exit`, and returns whether there was room for that.
    pub(crate) fn cross_to(&mut self, exit: Cell) -> bool {
        let count = self.legs().count();
        let places = self.legs[count..].first_chunk_mut();
        places.map(|places| *places = [LINK, exit.x, exit.y]).is_some()
    }

    /// Where the link leads that begins at the path's end, if the way goes on over one.
    #[inline]
    pub(crate) fn link_exit(&self) -> Option<Cell> {
        match self.legs[self.legs().count()..] {
            [LINK, x, y, ..] => Some(Cell::new(x, y)),
            _ => None,
        }
    }

    /// Whether the invariant holds, and each stored leg has a step.
    pub(crate) fn is_well_formed(&self) -> bool {
        let used = self.legs().count() + self.link_exit().map_or(0, |_| 3);
        self.legs[used..].iter().all(|&place| place == 0)
    }

    /// Whether `first` and then the stored legs lead from `start` over open cells to the end.
    pub(crate) fn is_clear(self, grid: &Grid, start: Cell, first: Leg) -> bool {
        Self::end_of(grid, start, self.legs_after(first)) == Some(self.end)
    }

    /// Where `legs` lead from `start`, unless a wall is in their way.
    pub(super) fn end_of(
        grid: &Grid,
        start: Cell,
        mut legs: impl Iterator<Item = Leg>,
    ) -> Option<Cell> {
        legs.try_fold(start, |from, leg| {
            grid.is_clear(from, leg).then(|| from.advance(leg.direction, leg.steps))
        })
    }

    /// A lower bound on the cost from `start` to the goal, by `first` and then the stored legs. `beyond`
    /// is that from their end, if it is known.
    pub(crate) fn least_cost(self, start: Cell, first: Leg, beyond: Option<u64>) -> u64 {
        let (mut from, mut cost) = (start, 0);
        for leg in self.legs_after(first) {
            let to = from.advance(leg.direction, leg.steps);
            (from, cost) = (to, cost + u64::from(from.octile_cost(to)));
        }
        cost.saturating_add(beyond.unwrap_or_else(|| from.octile_cost(self.goal).into()))
    }

    fn legs_after(&self, first: Leg) -> impl Iterator<Item = Leg> {
        std::iter::once(first).chain(self.legs())
    }

    #[inline(always)]
    pub(crate) fn legs(&self) -> impl Iterator<Item = Leg> {
        self.legs.iter().map_while(|&packed| unpack(packed))
    }

    #[inline(always)]
    pub(crate) fn steps(&self) -> impl Iterator<Item = Direction> {
        self.legs().flat_map(|leg| std::iter::repeat_n(leg.direction, leg.steps.into()))
    }

    #[inline(always)]
    pub(crate) fn second_step(&self) -> Option<Direction> {
        unpack(self.legs[usize::from(self.legs[0] < 2 * ONE_STEP)]).map(|leg| leg.direction)
    }

    #[inline]
    pub(crate) fn take_leg(&mut self) -> Option<Leg> {
        let [packed, later @ ..] = self.legs;
        let leg = unpack(packed)?;
        self.legs[..CAPACITY - 1].copy_from_slice(&later);
        self.legs[CAPACITY - 1] = 0;
        Some(leg)
    }

    /// Drops the first `steps` of a path that begins at `start`, and returns where they lead.
    #[inline]
    pub(crate) fn skip(&mut self, mut start: Cell, mut steps: u16) -> Cell {
        while let Some(leg) = unpack(self.legs[0]).filter(|_| steps > 0) {
            let dropped = steps.min(leg.steps);
            (start, steps) = (start.advance(leg.direction, dropped), steps - dropped);
            if dropped == leg.steps {
                self.take_leg();
            } else {
                self.legs[0] -= dropped * ONE_STEP;
            }
        }
        start
    }

    /// Puts a leg before the others. If there is no room, the link or the last leg is dropped.
    pub(crate) fn prepend(&mut self, Leg { direction, steps }: Leg) {
        let has_room =
            |first: &Leg| first.direction == direction && first.steps + steps <= MAX_STEPS;
        if steps == 0 || unpack(self.legs[0]).as_ref().is_some_and(has_room) {
            return self.legs[0] += steps * ONE_STEP;
        }
        if self.legs[CAPACITY - 3] == LINK && self.legs().count() == CAPACITY - 3 {
            self.legs[CAPACITY - 3..].fill(0);
        }
        let [kept @ .., last] = self.legs;
        if let Some(last) = unpack(last) {
            self.end = self.end.advance(last.direction, last.steps.wrapping_neg());
        }
        self.legs[1..].copy_from_slice(&kept);
        self.legs[0] = steps << DIRECTION_BITS | direction as u16;
    }

    /// Adds a step at the end, and returns whether there was room for it.
    pub(super) fn append(&mut self, direction: Direction) -> bool {
        let count = CAPACITY - self.room();
        let goes_on =
            self.legs().last().is_some_and(|it| it.direction == direction && it.steps < MAX_STEPS);
        let Some(place) = self.legs.get_mut(count - usize::from(goes_on)) else { return false };
        *place = (*place + ONE_STEP) | direction as u16;
        self.end = self.end.step(direction);
        true
    }

    /// How many more legs fit.
    pub(crate) fn room(&self) -> usize {
        CAPACITY - self.legs().count()
    }
}

#[inline(always)]
fn unpack(packed: u16) -> Option<Leg> {
    let direction = Direction::ALL[usize::from(packed) % Direction::ALL.len()];
    (packed >= ONE_STEP).then_some(Leg { direction, steps: packed >> DIRECTION_BITS })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leg_too_long_to_pack_is_split() {
        let goal = Cell::new(0, 16_383);
        let mut path = Path::between(Cell::new(16_383, 0), goal);
        path.refill(&[Leg { direction: Direction::SouthWest, steps: 16_383 }]);
        let legs: Vec<_> = std::iter::from_fn(|| path.take_leg()).collect();
        assert_eq!(
            legs,
            [8191, 8191, 1].map(|steps| Leg { direction: Direction::SouthWest, steps })
        );
        assert_eq!((path.end, path.needs_refill()), (goal, false));
    }

    #[test]
    fn a_path_with_too_many_legs_asks_for_the_rest_from_the_cut() {
        let stair =
            [Direction::East, Direction::South].map(|direction| Leg { direction, steps: 2 });
        let mut path = Path::between(Cell::new(0, 0), Cell::new(20, 20));
        path.refill(&stair.repeat(10));
        assert!(!path.needs_refill());
        assert_eq!(std::iter::from_fn(|| path.take_leg()).count(), CAPACITY);
        assert_eq!((path.end, path.needs_refill()), (Cell::new(12, 12), true));
    }
}
