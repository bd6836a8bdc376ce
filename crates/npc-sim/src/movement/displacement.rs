//! Where an agent goes when the cell under it closes.
//!
//! It walks, in no time, over the cells that closed along with its own, so it never passes an older
//! wall. It takes no step in the direction in which it came, unless there is no other way out.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::OnceLock;

use super::rejoining::reverse;
use crate::prelude::*;

const STRAIGHT: [Direction; 4] =
    [Direction::North, Direction::West, Direction::East, Direction::South];

/// The ways out of one batch of new walls.
pub(crate) struct Displacement<'a> {
    /// As the agents see it.
    pub(super) map: &'a NavMap,
    /// The cells that were open in the tick before and are closed now, in reading order.
    walls: &'a [Cell],
    /// For each direction of coming and for none, the exit from each of `walls`. One pass serves all
    /// agents, however large the building.
    exits: [OnceLock<Vec<Option<Exit>>>; Direction::ALL.len() + 1],
}

#[derive(Clone, Copy)]
struct Exit {
    steps: u32,
    cell: Cell,
}

impl<'a> Displacement<'a> {
    pub(crate) fn new(map: &'a NavMap, walls: &'a [Cell]) -> Self {
        Self { map, walls, exits: Default::default() }
    }

    /// The open cell for an agent that came onto `here` by the step `entered`.
    pub(super) fn destination(&self, here: Cell, entered: Option<Direction>) -> Cell {
        entered
            .and_then(|step| self.step_back(here, step).or_else(|| self.exit(here, entered)))
            .or_else(|| self.exit(here, None))
            // Its whole region was built on.
            .or_else(|| self.map.grid().nearest_open(here))
            // Locked doors are all that is left of the map.
            .unwrap_or(here)
    }

    fn step_back(&self, here: Cell, entered: Direction) -> Option<Cell> {
        let (grid, back) = (self.map.grid(), here.step(reverse(entered)));
        let was_open = |cell| grid.is_open(cell) || self.walls.binary_search(&cell).is_ok();
        let beside = [Cell::new(back.x, here.y), Cell::new(here.x, back.y)];
        let is_legal = !entered.is_diagonal() || beside.into_iter().all(was_open);
        (is_legal && grid.is_open(back)).then_some(back)
    }

    /// The nearest exit. Of several, one straight back comes first, and then one into a larger region,
    /// so that nobody is shut in for no reason.
    fn exit(&self, here: Cell, entered: Option<Direction>) -> Option<Cell> {
        let exit_by = |step| {
            let next = here.step(step);
            let exit = if self.map.grid().is_open(next) {
                Exit { steps: 0, cell: next }
            } else {
                let index = self.walls.binary_search(&next).ok()?;
                let exits = &self.exits[entered.map_or(0, |step| 1 + step as usize)];
                exits.get_or_init(|| self.find_exits(entered))[index]?
            };
            Some((exit, entered != Some(reverse(step))))
        };
        let exits = allowed_steps(entered).filter_map(exit_by);
        let best = exits.min_by_key(|&(it, is_aside)| (it.steps, is_aside, self.rank(it.cell)));
        best.map(|(exit, _)| exit.cell)
    }

    /// A breadth-first search from the open cells inwards.
    fn find_exits(&self, entered: Option<Direction>) -> Vec<Option<Exit>> {
        let neighbours = |wall: &'a Cell| allowed_steps(entered).map(|step| wall.step(step));
        let around = self.walls.iter().flat_map(neighbours);
        let mut open = Vec::from_iter(around.filter(|&cell| self.map.grid().is_open(cell)));
        open.sort_by_cached_key(|&cell| self.rank(cell));
        let mut queue =
            VecDeque::from_iter(open.into_iter().map(|cell| (cell, Exit { steps: 0, cell })));
        let mut exits = vec![None; self.walls.len()];
        while let Some((reached, Exit { steps, cell })) = queue.pop_front() {
            for wall in allowed_steps(entered).map(|step| reached.step(reverse(step))) {
                if let Ok(index) = self.walls.binary_search(&wall)
                    && exits[index].is_none()
                {
                    queue.push_back((wall, *exits[index].insert(Exit { steps: steps + 1, cell })));
                }
            }
        }
        exits
    }

    fn rank(&self, open: Cell) -> (Reverse<Option<u32>>, Cell) {
        (Reverse(self.map.region_of(open).map(|region| self.map.regions().size(region))), open)
    }
}

/// Straight steps reach all that diagonal ones do, since no step cuts a corner.
fn allowed_steps(entered: Option<Direction>) -> impl Iterator<Item = Direction> {
    let (onward_x, onward_y) = entered.map_or((0, 0), Direction::offset);
    STRAIGHT.into_iter().filter(move |step| {
        let (dx, dy) = step.offset();
        dx * onward_x + dy * onward_y <= 0
    })
}
