//! The field as a game uses it.

use std::fmt;

use super::state::{Flag, Goals, Guidance, Nodes, Tiles, guide, hop_from};
use super::update::{FieldJob, LocalRepair, Sweep, block_around};
use crate::building::{Hop, Link};
use crate::geometry::Cell;
use crate::map::NavMap;

/// Leads any number of agents to the nearest of a set of goals.
///
/// It grows from the goals only as far as it is asked to, and both grows and repairs within a
/// limit on work. Use it with one map, and tell it of each edit with [`FlowField::note_edit`].
/// It crosses links, and respects doors if that map is a [view](NavMap::view).
///
/// It is simulation state: a clone or a deserialized copy goes on exactly as the original, and
/// hashing feeds the hasher the same bytes on every platform. Clones share the tiles that neither has
/// changed, so a clone costs little.
///
/// ```
/// # use throng_nav::{Cell, Direction, FlowField, Grid, Guidance, NavMap};
/// let mut map = NavMap::new(Grid::from_fn(9, 1, |_| true)?);
/// let mut field = FlowField::new(&map, [Cell::new(0, 0), Cell::new(8, 0)]);
/// let agent = Cell::new(3, 0);
///
/// assert_eq!(field.guide(&map, agent), Guidance::Pending);
/// field.request(agent);
/// field.advance(&map, 1000);
/// assert_eq!(field.guide(&map, agent), Guidance::Step(Direction::West));
///
/// map.set_open(Cell::new(2, 0), false)?;
/// field.note_edit(&map, Cell::new(2, 0));
/// field.advance(&map, 1000);
/// assert_eq!(field.guide(&map, agent), Guidance::Step(Direction::East));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct FlowField {
    pub(super) goals: Goals,
    pub(super) tiles: Tiles,
    pub(super) sweep: Sweep,
    pub(super) local_repair: LocalRepair,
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

    /// What an agent on `cell` should do. The time grows only with the logarithm of the goal count.
    #[inline]
    pub fn guide(&self, map: &NavMap, cell: Cell) -> Guidance {
        guide(&self.goals, &self.tiles, map, cell)
    }

    /// The link to take from `cell`, where [`FlowField::guide`] says that the walk ends. `None` on a goal.
    #[inline]
    pub fn hop_from(&self, map: &NavMap, cell: Cell) -> Option<Hop> {
        hop_from(&self.tiles, map, cell).filter(|_| !self.goals.contains(cell))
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
            let mut node = self.tiles.node_mut(cell);
            node.insert(Flag::Requested);
            self.sweep.await_if_uncovered(&mut node, cell);
        }
    }

    /// Records that `cell` was opened or closed, or that its cost or its door changed. Call it after each edit,
    /// before the next. The repair is left to [`FlowField::advance`]. It reads all goals if the
    /// cell is one, or if the edit changes the bounding box of a region.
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
        self.mark_dirty_around(map, cell);
    }

    /// Records that `link` was added, removed, locked or unlocked, as [`FlowField::note_edit`] does
    /// for a cell. It reads all goals.
    pub fn note_link(&mut self, map: &NavMap, link: &Link) {
        self.goals.gather_regions(map);
        self.sweep.have_regions_changed = true;
        for &stop in &link.stops {
            if self.tiles.contains(stop) {
                self.mark_dirty_around(map, stop);
            }
        }
    }

    /// Makes `cell` a goal. The repair is left to [`FlowField::advance`], as after an edit.
    pub fn add_goal(&mut self, map: &NavMap, cell: Cell) {
        if self.goals.add(map, cell) && self.goals.is_seeded(cell) && map.grid().is_open(cell) {
            let mut node = *self.tiles.node_mut(cell);
            node.set_goal();
            self.tiles.set(cell, node, None);
            self.mark_dirty_around(map, cell);
        }
    }

    /// Makes `cell` an ordinary one. Agents keep their old steps until the field is repaired.
    pub fn remove_goal(&mut self, map: &NavMap, cell: Cell) {
        if self.goals.remove(map, cell) && map.grid().is_open(cell) {
            self.sweep.have_regions_changed |= !self.goals.are_reachable(map, cell);
            let was_requested = self.tiles.node(cell).has(Flag::Requested);
            self.tiles.forget(cell);
            self.mark_dirty_around(map, cell);
            if was_requested {
                self.request(cell);
            }
        }
    }

    /// A change to `cell` affects only steps that begin and end within the block around it, and its hops.
    fn mark_dirty_around(&mut self, map: &NavMap, cell: Cell) {
        let mut is_affected = false;
        let starts = map.hops().entering(cell).iter().map(|hop| hop.from);
        let ends = map.hops().leaving(cell).iter().map(|hop| hop.to);
        for cell in block_around(cell).chain(starts).chain(ends) {
            if self.tiles.node(cell).is_reached() {
                let mut node = self.tiles.node_mut(cell);
                node.insert(Flag::Dirty);
                self.sweep.defer(&mut node, cell);
                is_affected = true;
            }
        }
        if is_affected && self.tiles.node_mut(cell).insert(Flag::Edited) {
            self.local_repair.edits.push_back(cell);
        }
    }

    /// Grows and repairs the field, and returns the work used: `max_work`, or less if the field
    /// is now settled. A unit is about one visit to a cell.
    ///
    /// Up to half goes to the cells beside each edit in turn, for at most 16,384 units an edit. The
    /// rest goes to rounds from the goals outwards, so new edits cannot starve old ones. An edit
    /// may put a cell that nobody requested back to `Pending`. If repairs never catch up, the field
    /// may grow over the whole region. It allocates only to grow, or for its largest repair so far.
    pub fn advance(&mut self, map: &NavMap, max_work: u32) -> u32 {
        self.advance_with(map, max_work, &mut |_| {})
    }

    /// [`FlowField::advance`] on several threads, with exactly the same result.
    ///
    /// Whenever the edge of the field is long enough to share, `workers` gets jobs to
    /// [run](FieldJob::run) on any threads. Those that it leaves are run here.
    ///
    /// ```
    /// # use throng_nav::{Cell, FlowField, Grid, NavMap};
    /// let map = NavMap::new(Grid::from_fn(300, 300, |_| true)?);
    /// let mut field = FlowField::new(&map, [Cell::new(150, 150)]);
    /// field.request(Cell::new(0, 0));
    /// field.advance_with(&map, u32::MAX, &mut |jobs| {
    ///     std::thread::scope(|scope| {
    ///         for jobs in jobs.chunks_mut(4) {
    ///             scope.spawn(|| jobs.iter_mut().for_each(|job| job.run(&map)));
    ///         }
    ///     })
    /// });
    /// assert!(field.distance(Cell::new(0, 0)).is_some());
    /// # Ok::<(), throng_nav::SizeError>(())
    /// ```
    pub fn advance_with(
        &mut self,
        map: &NavMap,
        max_work: u32,
        workers: &mut dyn FnMut(&mut [FieldJob]),
    ) -> u32 {
        let Self { goals, tiles, sweep, local_repair } = self;
        let (mut work, mut share) = (0, local_repair.share_of(max_work));
        // Local repair leaves work for the sweep, so the two take turns at what is left.
        loop {
            work += local_repair.run(map, goals, tiles, sweep, share);
            work += sweep.run(map, goals, tiles, (max_work - work, workers));
            share = max_work - work;
            if share == 0 || local_repair.edits.is_empty() && sweep.is_idle() {
                return work;
            }
        }
    }

    /// Whether there is nothing to do: all requests are served, and all guidance is optimal.
    pub fn is_settled(&self) -> bool {
        self.local_repair.edits.is_empty() && self.sweep.is_idle()
    }

    /// The memory that the field needs: 9 bytes a cell, in tiles of 32 by 32 where it has grown.
    ///
    /// Spare capacity is left out, so equal fields give the same number on every platform, and
    /// a cache may choose by it what to drop.
    pub fn bytes(&self) -> usize {
        const FIXED: usize = 1200;
        let Self { goals, tiles, sweep, local_repair } = self;
        let queue = &sweep.queue;
        let lists = queue.near.iter().map(Vec::as_slice).chain(sweep.lists());
        let listed: usize = lists.map(<[Cell]>::len).sum();
        let cells = listed + goals.cells.len() + local_repair.edits.len();
        let heap_entries = queue.far.len() + queue.unsifted.len() + local_repair.queue.len();
        FIXED + tiles.bytes + 4 * cells + 8 * goals.regions.len() + 16 * heap_entries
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
