//! Hashing all that decides how a search goes on, as the same bytes on every platform.

use std::hash::{Hash, Hasher};

use super::algorithms::{Jump, JumpSearch};
use super::resumable::{Algorithm, PathSearch, Progress};
use crate::geometry::{bits, write};

impl Hash for PathSearch {
    fn hash<H: Hasher>(&self, state: &mut H) {
        write(state, [bits(&self.start), self.has_restarted.into()]);
        write(state, self.goals.cells().iter().map(bits));
        let Some(Progress { size, algorithm }) = &self.progress else { return write(state, []) };
        write(state, [size.0.into(), size.1.into()]);
        match algorithm {
            Algorithm::Jump(JumpSearch { frontier, shortest, detour, limit, unfinished }) => {
                write(state, [(*shortest).into(), *detour, *limit]);
                let nodes = frontier.nodes.iter().flat_map(|node| {
                    let arrival = node.arrival.map_or(0, |direction| 1 + direction as u64);
                    [node.cost << 4 | arrival, bits(&node.cell) << 32 | u64::from(node.parent)]
                });
                write(state, nodes);
                write(state, frontier.queued().into_iter().map(u64::from));
                for &Jump { parent, cell, cost, direction } in unfinished {
                    write(state, [parent.into(), bits(&cell), cost, direction as u64]);
                }
            }
            Algorithm::Weighted(search) => {
                let queue = search.queued();
                write(state, queue.flat_map(|(cell, cost, rest)| [bits(&cell), cost, rest.into()]));
                for (corner, nodes) in search.tiles() {
                    write(state, [bits(&corner)]);
                    state.write(nodes.map(u64::to_le_bytes).as_flattened());
                }
            }
        }
    }
}
