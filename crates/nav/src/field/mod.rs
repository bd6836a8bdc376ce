//! Distances to a set of goals, shared by any number of walkers.
//!
//! A cell is *dirty* from the moment its distance is in doubt until it is visited. Invariants:
//! - A dirty cell is queued for this round of the sweep, or deferred to the next.
//! - A clean cell with a distance is a goal, or its parent supports that distance. It has
//!   offered the distance to all its neighbours.
//!
//! So distances are exact up to the horizon once nothing within it is dirty, whatever the order
//! of visits was. The order decides only the cost, and how good guidance is meanwhile.

mod check;
mod goals;
mod hashing;
mod horizon;
mod local_repair;
mod node;
mod queue;
#[cfg(feature = "serde")]
mod serialized;
mod sweep;
mod tiles;
mod visit;

use std::fmt;

use goals::Goals;
use local_repair::LocalRepair;
use node::Flag;
use sweep::Sweep;
use tiles::Tiles;

use crate::{Cell, Direction, NavMap};

/// Leads any number of walkers to the nearest of a set of goals.
///
/// It grows from the goals only as far as it is asked to, and both grows and mends within a
/// limit on work. Use it with one map, and tell it of each edit with [`FlowField::note_edit`].
///
/// It is simulation state: a clone or a deserialized copy goes on exactly as the original, and
/// hashing feeds the hasher the same bytes on every platform.
///
/// ```
/// # use throng_nav::{Cell, Direction, FlowField, Grid, Guidance, NavMap};
/// let mut map = NavMap::new(Grid::from_fn(9, 1, |_| true)?);
/// let mut field = FlowField::new(&map, [Cell::new(0, 0), Cell::new(8, 0)]);
/// let walker = Cell::new(3, 0);
///
/// assert_eq!(field.guide(&map, walker), Guidance::Pending);
/// field.request(walker);
/// field.advance(&map, 1000);
/// assert_eq!(field.guide(&map, walker), Guidance::Step(Direction::West));
///
/// map.set_open(Cell::new(2, 0), false)?;
/// field.note_edit(&map, Cell::new(2, 0));
/// field.advance(&map, 1000);
/// assert_eq!(field.guide(&map, walker), Guidance::Step(Direction::East));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct FlowField {
    goals: Goals,
    tiles: Tiles,
    sweep: Sweep,
    local_repair: LocalRepair,
}

/// What a [`FlowField`] tells a walker to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guidance {
    /// The cell is an open goal.
    Arrived,
    /// A step that is legal now. It is on a cheapest way to a goal once the field is settled.
    Step(Direction),
    /// A goal can be reached, but the way is not known yet. See [`FlowField::request`].
    Pending,
    /// The cell is blocked, or its region holds no open goal.
    Unreachable,
}

impl FlowField {
    /// A field that covers nothing yet. A goal counts whenever it is open.
    pub fn new(map: &NavMap, goals: impl IntoIterator<Item = Cell>) -> Self {
        Self {
            goals: Goals::new(map, goals),
            tiles: Tiles::new(map.grid().width(), map.grid().height()),
            sweep: Sweep::default(),
            local_repair: LocalRepair::default(),
        }
    }

    /// The goals, open or not, in reading order and without repeats.
    pub fn goals(&self) -> &[Cell] {
        &self.goals.cells
    }

    /// What a walker on `cell` should do.
    #[inline]
    pub fn guide(&self, map: &NavMap, cell: Cell) -> Guidance {
        let step = self.tiles.step(cell);
        if !self.goals.are_reachable(map, cell) {
            return Guidance::Unreachable;
        }
        match step {
            Some(step) if map.grid().legal_steps(cell).contains(step) => Guidance::Step(step),
            None if self.goals.contains(cell) => Guidance::Arrived,
            _ => Guidance::Pending,
        }
    }

    /// The cost from `cell` to the nearest goal, or `None` if the field does not cover it.
    /// It may be out of date until the field is settled.
    #[inline]
    pub fn distance(&self, cell: Cell) -> Option<u64> {
        let node = self.tiles.node(cell);
        self.sweep.covers(node).then(|| node.distance())
    }

    /// Asks the field to cover `cell`, and to keep it covered while it can reach a goal.
    /// Asking again, or for a cell off the map, changes nothing.
    pub fn request(&mut self, cell: Cell) {
        if self.tiles.contains(cell) {
            let node = self.tiles.node_mut(cell);
            node.raise(Flag::Requested);
            self.sweep.await_if_uncovered(node, cell);
        }
    }

    /// Records that `cell` was opened, closed or given another cost. Call it after each edit,
    /// before the next. The mending is left to [`FlowField::advance`].
    pub fn note_edit(&mut self, map: &NavMap, cell: Cell) {
        if !self.tiles.contains(cell) {
            return;
        }
        self.sweep.have_regions_changed |= self.goals.note_edit(map, cell);
        if !map.grid().is_open(cell) {
            self.tiles.forget(cell);
        } else if self.goals.is_seeded(cell) {
            self.tiles.node_mut(cell).set_goal();
        }
        self.mark_dirty_around(cell);
    }

    /// Makes `cell` a goal. The mending is left to [`FlowField::advance`], as after an edit.
    pub fn add_goal(&mut self, map: &NavMap, cell: Cell) {
        if self.goals.add(map, cell) && self.goals.is_seeded(cell) && map.grid().is_open(cell) {
            let mut node = *self.tiles.node_mut(cell);
            node.set_goal();
            self.tiles.set(cell, node, None);
            self.mark_dirty_around(cell);
        }
    }

    /// Makes `cell` an ordinary one. Walkers keep their old steps until the field is mended.
    pub fn remove_goal(&mut self, map: &NavMap, cell: Cell) {
        if self.goals.remove(map, cell) && map.grid().is_open(cell) {
            self.sweep.have_regions_changed |= !self.goals.are_reachable(map, cell);
            let was_requested = self.tiles.node(cell).has(Flag::Requested);
            self.tiles.forget(cell);
            self.mark_dirty_around(cell);
            if was_requested {
                self.request(cell);
            }
        }
    }

    /// A change to `cell` affects only steps that begin and end within the block around it.
    fn mark_dirty_around(&mut self, cell: Cell) {
        let mut is_affected = false;
        for cell in block_around(cell) {
            if self.tiles.node(cell).is_reached() {
                let node = self.tiles.node_mut(cell);
                node.raise(Flag::Dirty);
                self.sweep.defer(node, cell);
                is_affected = true;
            }
        }
        if is_affected && self.tiles.node_mut(cell).raise(Flag::Damaged) {
            self.local_repair.edits.push_back(cell);
        }
    }

    /// Grows and mends the field, and returns the work used: `max_work`, or less if the field
    /// is now settled. A unit is about one visit to a cell.
    pub fn advance(&mut self, map: &NavMap, max_work: u32) -> u32 {
        let share = self.local_repair.share_of(max_work);
        let mut work = self.repair_locally(map, share);
        work += self.run_sweep(map, max_work - work);
        // Local repair leaves work for the sweep, so the two take turns at what is left.
        while work < max_work && !self.is_settled() {
            work += self.repair_locally(map, max_work - work);
            work += self.run_sweep(map, max_work - work);
        }
        work
    }

    /// Whether there is nothing to do: all requests are served, and all guidance is optimal.
    pub fn is_settled(&self) -> bool {
        self.local_repair.edits.is_empty() && self.sweep.is_idle()
    }

    /// The memory that the field needs for what it holds.
    ///
    /// Spare capacity is left out, so equal fields give the same number on every platform, and
    /// a cache may choose by it what to drop.
    pub fn bytes(&self) -> usize {
        const FIXED: usize = 1200;
        FIXED
            + self.goals.bytes()
            + self.tiles.bytes()
            + self.sweep.bytes()
            + self.local_repair.bytes()
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("FlowField")
            .field("goals", &self.goals())
            .field("is_settled", &self.is_settled())
            .finish_non_exhaustive()
    }
}

/// `cell` and its eight neighbours.
fn block_around(cell: Cell) -> impl Iterator<Item = Cell> {
    Direction::ALL.into_iter().map(move |direction| cell.step(direction)).chain([cell])
}
