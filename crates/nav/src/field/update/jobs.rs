//! Visiting a large bucket on several threads.
//!
//! The cells of a bucket cannot improve each other, so each row of tiles visits its own. A job touches
//! nothing outside its row: it leaves the visits that would, and the rare repairs, to be made one by one
//! afterwards. The split follows from the field alone, so the number of threads changes nothing.

use std::fmt;

use super::visit::{Visitor, spread};
use crate::field::state::{Node, Nodes, SIDE, Tile, TileRow, Tiles, is_inner};
use crate::geometry::Cell;
use crate::map::NavMap;

/// A smaller bucket is done before another thread could help.
pub(crate) const MIN_SHARED_VISITS: usize = 512;

/// A part of [`FlowField::advance_with`](crate::FlowField::advance_with) that any thread can do.
#[derive(Default)]
pub struct FieldJob {
    /// The index of the row of tiles.
    index: usize,
    band: Band,
    bucket: u64,
    cells: Vec<Cell>,
    improved: Improved,
    left_over: Vec<Cell>,
}

/// A row of tiles, on loan from its field.
#[derive(Default)]
struct Band {
    row: TileRow,
    added_bytes: usize,
}

#[derive(Default)]
struct Improved(Vec<(Node, Cell)>);

/// Scratch memory: a job for each row of tiles, with the busy ones first while they run.
#[derive(Default)]
pub(crate) struct Jobs(Vec<FieldJob>);

/// May run any of the jobs.
pub(crate) type Workers<'a> = &'a mut dyn FnMut(&mut [FieldJob]);

impl FieldJob {
    /// Does the job, unless it is done. `map` must be the one that the field is advancing on.
    pub fn run(&mut self, map: &NavMap) {
        let Self { band, bucket, cells, improved, left_over, .. } = self;
        for cell in cells.drain(..) {
            let is_own = is_inner(cell.y) && !map.hops().touches(cell);
            if !is_own || !spread(map.grid(), band, (*bucket, cell), improved) {
                left_over.push(cell);
            }
        }
    }
}

impl Jobs {
    /// Visits most of `cells`, which have tiles, and returns the others in it.
    pub fn visit(
        &mut self,
        map: &NavMap,
        tiles: &mut Tiles,
        (bucket, cells): (u64, &mut Vec<Cell>),
        workers: Workers<'_>,
        mut enqueue: impl FnMut(Node, Cell),
    ) {
        let jobs = &mut self.0;
        jobs.resize_with(jobs.len().max(tiles.rows.len()), FieldJob::default);
        cells.drain(..).for_each(|cell| jobs[usize::from(cell.y / SIDE)].cells.push(cell));
        let mut busy = 0;
        for (index, row) in tiles.rows.iter_mut().enumerate() {
            if !jobs[index].cells.is_empty() {
                jobs.swap(busy, index);
                let job = &mut jobs[busy];
                (job.index, job.bucket) = (index, bucket);
                std::mem::swap(&mut job.band.row, row);
                busy += 1;
            }
        }
        workers(&mut jobs[..busy]);
        // The workers may have reordered them.
        jobs[..busy].sort_unstable_by_key(|job| job.index);
        for job in &mut jobs[..busy] {
            job.run(map);
            std::mem::swap(&mut job.band.row, &mut tiles.rows[job.index]);
            tiles.bytes += std::mem::take(&mut job.band.added_bytes);
            job.improved.0.drain(..).for_each(|(node, cell)| enqueue(node, cell));
            cells.append(&mut job.left_over);
        }
    }
}

/// A copy of a field needs none of the scratch memory.
impl Clone for Jobs {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Nodes for Band {
    #[inline]
    fn tile(&self, cell: Cell) -> Option<&Tile> {
        self.row.tile(cell.x)
    }

    #[inline(always)]
    fn own_tile(&mut self, cell: Cell) -> &Tile {
        self.row.own_tile(cell.x, &mut self.added_bytes)
    }
}

impl Visitor for Improved {
    #[inline(always)]
    fn enqueue(&mut self, node: &mut Node, cell: Cell) {
        self.0.push((*node, cell));
    }
}

impl fmt::Debug for FieldJob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("FieldJob")
            .field("visits", &self.cells.len())
            .finish_non_exhaustive()
    }
}
