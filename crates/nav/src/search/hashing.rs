//! Hashing all that decides how a search goes on, as the same bytes on every platform.

use std::hash::{Hash, Hasher};

use super::algorithms::frontier::Frontier;
use super::algorithms::{GoalSet, Jump, JumpSearch, Shortcuts};
use super::resumable::{PathSearch, Progress};
use crate::geometry::{bits, write};

impl Hash for PathSearch {
    fn hash<H: Hasher>(&self, state: &mut H) {
        write(state, [bits(&self.start), self.has_restarted.into()]);
        write(state, self.goals.cells().iter().map(bits));
        let Some(Progress { size, search }) = &self.progress else { return write(state, []) };
        write(state, [size.0.into(), size.1.into()]);
        self.goals.hash(state);
        if search.is_weighted {
            let search = &search.weighted;
            write(state, search.best.iter().map(bits));
            write(
                state,
                search.queue.entries().flat_map(|(key, it)| [key, it.cell.into(), it.node.0]),
            );
            for (corner, nodes) in search.nodes.tiles() {
                write(state, [bits(&corner)]);
                write(state, nodes.iter().map(|node| node.0));
            }
            return;
        }
        let JumpSearch { frontier, shortest, detour, limit, unfinished, patience } = &search.jump;
        write(
            state,
            [(*shortest).into(), *detour, *limit].into_iter().chain(patience.map(u64::from)),
        );
        frontier.hash(state);
        for &Jump { parent, cell, cost, direction } in unfinished {
            write(state, [parent.into(), bits(&cell), cost, direction as u64]);
        }
    }
}

/// Its estimate, and not its cells.
impl Hash for GoalSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Shortcuts { areas, anchors, cap } = &self.shortcuts;
        write(state, [self.entry_cost.into(), (*cap).into(), areas.len() as u64]);
        let areas = areas.iter().map(|area| (area.corners, area.end));
        let all = areas.chain(anchors.iter().map(|anchor| (anchor.corners, anchor.rest)));
        write(state, all.flat_map(|([min, max], it)| [bits(&min) << 32 | bits(&max), it.into()]));
    }
}

impl Hash for Frontier {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let nodes = self.nodes.iter().flat_map(|node| {
            let arrival = node.arrival.map_or(0, |direction| 1 + direction as u64);
            [node.cost << 4 | arrival, bits(&node.cell) << 32 | u64::from(node.parent)]
        });
        write(state, nodes);
        write(state, self.queued().into_iter().map(u64::from));
    }
}
