//! A breadth-first search for the cells nearest to one.

use std::collections::VecDeque;

use hashbrown::HashMap;
use throng_nav::Leg;

use crate::movement::reverse;
use crate::prelude::*;

pub(super) struct Flood {
    pub(super) found: Vec<Cell>,
    /// In steps.
    distances: HashMap<Cell, u32>,
}

impl Flood {
    pub(super) fn new(
        grid: &Grid,
        start: Cell,
        count: usize,
        is_wanted: impl Fn(Cell) -> bool,
    ) -> Self {
        Self::within(grid, (start, u32::MAX), count, is_wanted)
    }

    /// It goes no further than `reach` steps.
    pub(super) fn within(
        grid: &Grid,
        (start, reach): (Cell, u32),
        count: usize,
        is_wanted: impl Fn(Cell) -> bool,
    ) -> Self {
        let mut flood = Self { found: Vec::new(), distances: [(start, 0)].into_iter().collect() };
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((from, distance)) = queue.pop_front().filter(|it| it.1 < reach) {
            for step in [0, 2, 4, 6, 1, 3, 5, 7].map(|index| Direction::ALL[index]) {
                let cell = from.step(step);
                if grid.can_step(from, step)
                    && flood.distances.try_insert(cell, distance + 1).is_ok()
                {
                    queue.push_back((cell, distance + 1));
                    flood.found.extend(is_wanted(cell).then_some(cell));
                    if flood.found.len() == count {
                        return flood;
                    }
                }
            }
        }
        flood
    }

    pub(super) fn cells_visited(&self) -> usize {
        self.distances.len()
    }

    /// Last leg first, with few turns.
    pub(super) fn way_to(&self, grid: &Grid, mut cell: Cell) -> Vec<Leg> {
        let mut legs: Vec<Leg> = Vec::new();
        for distance in (0..self.distances[&cell]).rev() {
            let usual = legs.last().map_or(Direction::East, |leg| leg.direction);
            let leads_back = |&step: &Direction| {
                self.distances.get(&cell.step(reverse(step))) == Some(&distance)
                    && grid.can_step(cell, reverse(step))
            };
            let direction =
                [0, 2, -2, 4, 1, -1, 3, -3].map(|it| usual.turned(it)).into_iter().find(leads_back);
            let direction = direction.expect("the flood came from a neighbour");
            match legs.last_mut() {
                Some(leg) if leg.direction == direction => leg.steps += 1,
                _ => legs.push(Leg { direction, steps: 1 }),
            }
            cell = cell.step(reverse(direction));
        }
        legs
    }
}
