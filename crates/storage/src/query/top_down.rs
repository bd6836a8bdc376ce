//! The order of a top-down pass: a query's rows by their depth in a relation.

use std::ops::Range;

use super::pass::Pass;
use crate::layout::ids::{ChunkId, Location};
use crate::layout::mask::RowMask;
use crate::layout::relations::graph::{Graph, Pairs};
use crate::layout::relations::stamp::Stamp;
use crate::layout::storage::Storage;
use crate::parallel::pace::{Pace, lane_count, lane_range};
use crate::types::relation::End;
use crate::{Entity, QueryData, QueryFilter};

/// A selected row, and that of its parent if the query selects that too.
type Step = (Location, Option<Location>);

/// It holds for as long as the pairs, and the entities in the selected rows, stay as they are.
#[derive(Default)]
pub(crate) struct TopDown {
    /// That of the graph; `None` if there was none.
    stamp: Option<Stamp>,
    /// The selected rows of each chunk, and its length.
    chunks: Vec<(ChunkId, RowMask, usize)>,
    /// Those of all the chunks, selected or not.
    entities: Vec<Entity>,
    /// By depth, and then in query order.
    steps: Vec<Step>,
    /// The ranges of `steps` that have one depth and one chunk.
    runs: Vec<Range<usize>>,
    /// The range of `runs` for each depth.
    levels: Vec<(Range<usize>, Pace)>,
}

impl TopDown {
    /// Visits each selected row of `chunks` once, level by level, and gives one chunk's rows of a
    /// level to one thread. Soundness rests on a parent being a selected row of an earlier level.
    pub(super) fn run<D: QueryData, F: QueryFilter>(
        &mut self,
        pass: Pass<'_, '_, D, F>,
        chunks: &[ChunkId],
        graph: Option<&Graph>,
        visit: impl Fn(Location, Option<Location>) + Sync,
    ) {
        let storage = pass.storage;
        let selected = chunks.iter().map(|&it| (it, pass.rows(it), storage.chunks[it].len()));
        let selected = selected.filter(|it| it.1 != RowMask::NONE);
        if !(self.chunks.iter().copied().eq(selected.clone()) && self.is_current(storage, graph)) {
            *self = Self::new(storage, selected.collect(), graph);
        }
        let steps = &self.steps;
        for (level, pace) in &mut self.levels {
            let runs = &self.runs[level.clone()];
            let lanes = lane_count(runs.len());
            pace.run((), lanes, |lane, _| {
                let Range { start, end } = lane_range(lane, lanes, runs.len());
                for &(row, parent) in &steps[runs[start].start..runs[end - 1].end] {
                    visit(row, parent);
                }
            });
        }
    }

    fn is_current(&self, storage: &Storage, graph: Option<&Graph>) -> bool {
        let has_same_pairs = match (&self.stamp, graph) {
            (Some(stamp), Some(graph)) => stamp.matches(&graph.stamp),
            (stamp, graph) => stamp.is_none() && graph.is_none(),
        };
        let mut known = &self.entities[..];
        let has_same_rows = |&(chunk, _, len): &(ChunkId, RowMask, usize)| {
            // With no early exit, the comparison is vectorized.
            let pairs = known
                .split_off(..len)
                .expect("it has the rows of its chunks")
                .iter()
                .zip(storage.entities_in(chunk));
            pairs.fold(0, |bits, (old, new)| bits | old.to_bits() ^ new.to_bits()) == 0
        };
        has_same_pairs && self.chunks.iter().all(has_same_rows)
    }

    fn new(
        storage: &Storage,
        chunks: Vec<(ChunkId, RowMask, usize)>,
        graph: Option<&Graph>,
    ) -> Self {
        // For each chunk of the world, its selected rows and where it begins in `entities`.
        let mut starts = vec![(RowMask::NONE, 0); storage.chunks.len()];
        let mut entities = Vec::new();
        for &(chunk, rows, _) in &chunks {
            starts[chunk.index()] = (rows, entities.len());
            entities.extend(storage.entities_in(chunk));
        }
        let number = |row: Location| starts[row.chunk().index()].1 + row.row();
        let rows = || chunks.iter().flat_map(|it| it.1.rows().map(|row| it.0.location(row)));
        let mut parents = vec![None; entities.len()];
        for row in rows() {
            let parent = Pairs::of(graph, entities[number(row)], End::Source).next();
            let parent = parent.and_then(|it| storage.entities.location(it.1));
            parents[number(row)] =
                parent.filter(|it| starts[it.chunk().index()].0.contains(it.row()));
        }
        let depths = depths(entities.len(), |node| parents[node].map(number));
        let mut steps: Vec<_> = rows().map(|row| (row, parents[number(row)])).collect();
        let depth = |step: &Step| depths[number(step.0)];
        sort_by_depth(&mut steps, depth);

        let (mut runs, mut levels) = (Vec::<Range<usize>>::new(), Vec::new());
        for level in steps.chunk_by(|a, b| depth(a) == depth(b)) {
            let first = runs.len();
            for run in level.chunk_by(|a, b| a.0.chunk() == b.0.chunk()) {
                let start = runs.last().map_or(0, |it| it.end);
                runs.push(start..start + run.len());
            }
            levels.push((first..runs.len(), Pace::default()));
        }
        Self { stamp: graph.map(|it| it.stamp.share()), chunks, entities, steps, runs, levels }
    }
}

/// The depth of each node of a forest, where a root has 1. Each is climbed through once.
fn depths(count: usize, parent: impl Fn(usize) -> Option<usize>) -> Vec<u32> {
    let (mut depths, mut path) = (vec![0; count], Vec::new());
    for start in 0..count {
        let mut above = Some(start);
        while let Some(node) = above.filter(|&it| depths[it] == 0) {
            path.push(node);
            above = parent(node);
        }
        let known = above.map_or(0, |it| depths[it]);
        path.drain(..).rev().zip(known + 1..).for_each(|(node, depth)| depths[node] = depth);
    }
    depths
}

/// A counting sort, which is stable and takes linear time.
fn sort_by_depth(steps: &mut [Step], depth: impl Fn(&Step) -> u32) {
    let mut starts = vec![0; steps.iter().map(&depth).max().unwrap_or(0) as usize + 2];
    steps.iter().for_each(|it| starts[depth(it) as usize + 1] += 1);
    (1..starts.len()).for_each(|it| starts[it] += starts[it - 1]);
    for step in Vec::from(&*steps) {
        let next = &mut starts[depth(&step) as usize];
        steps[*next] = step;
        *next += 1;
    }
}
