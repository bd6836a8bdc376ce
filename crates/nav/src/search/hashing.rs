//! Hashing all that decides how a search goes on, as the same bytes on every platform.

use std::hash::{Hash, Hasher};

use super::algorithms::frontier::Frontier;
use super::algorithms::{Jump, JumpSearch, Shortcuts};
use super::resumable::{PathSearch, Progress};
use crate::geometry::{bits, write};

impl Hash for PathSearch {
    fn hash<H: Hasher>(&self, state: &mut H) {
        write(state, [bits(&self.start), self.has_restarted.into()]);
        write(state, self.goals.cells().iter().map(bits));
        let Some(Progress { size, search }) = &self.progress else { return write(state, []) };
        write(state, [size.0.into(), size.1.into(), self.goals.entry_cost.into()]);
        let Shortcuts { areas, anchors, cap } = &self.goals.shortcuts;
        let areas = areas.iter().map(|area| (area.corners, area.end));
        for ([min, max], number) in areas.chain(anchors.iter().map(|it| (it.corners, it.rest))) {
            write(state, [bits(&min), bits(&max), number.into(), (*cap).into()]);
        }
        if search.is_weighted {
            let search = &search.weighted;
            write(state, search.best.iter().map(bits));
            write(
                state,
                search.queue.entries().flat_map(|(key, it)| [key, bits(&it.cell), it.node.0]),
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
