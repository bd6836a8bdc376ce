//! A bounded number of snapshots to rewind to.
//!
//! When there is no room for another, every second one goes and the spacing doubles. Once the spacing
//! is at its widest, the oldest goes.

use std::collections::VecDeque;

use npc_sim::{Game, Simulation, Snapshot};

const FIRST_SPACING: u64 = 30;
/// A rewind replays up to this many ticks.
const WIDEST_SPACING: u64 = 240;
const MEMORY_BYTES: usize = 512 << 20;
const MOST_SNAPSHOTS: usize = 512;
/// Snapshots share the map only until it is edited.
const MAP_BYTES_PER_CELL: usize = 4;

pub(super) struct Checkpoints<G: Game> {
    /// Oldest first, and never empty.
    snapshots: VecDeque<Snapshot<G>>,
    spacing: u64,
}

impl<G: Game> Checkpoints<G> {
    pub(super) fn new(simulation: &Simulation<G>) -> Self {
        Self { snapshots: [simulation.snapshot()].into(), spacing: FIRST_SPACING }
    }

    pub(super) fn earliest(&self) -> u64 {
        self.snapshots[0].ticks()
    }

    /// The earliest one stands in for ticks before it.
    pub(super) fn last_up_to(&self, tick: u64) -> &Snapshot<G> {
        &self.snapshots[self.count_up_to(tick) - 1]
    }

    pub(super) fn forget_after(&mut self, tick: u64) {
        self.snapshots.truncate(self.count_up_to(tick));
    }

    /// Takes a snapshot of a tick that is later than all before, if one is due.
    pub(super) fn offer(&mut self, simulation: &Simulation<G>) {
        if self.is_due(simulation.ticks()) {
            self.keep(simulation, room_for(simulation));
        }
    }

    fn is_due(&self, tick: u64) -> bool {
        tick >= self.last_up_to(tick).ticks() + self.spacing
    }

    fn keep(&mut self, simulation: &Simulation<G>, room: usize) {
        if self.snapshots.len() >= room && self.spacing < WIDEST_SPACING {
            self.spacing *= 2;
            let mut is_kept = false;
            self.snapshots.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
        }
        if self.is_due(simulation.ticks()) {
            self.snapshots.drain(..(self.snapshots.len() + 1).saturating_sub(room));
            self.snapshots.push_back(simulation.snapshot());
        }
    }

    fn count_up_to(&self, tick: u64) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.ticks() <= tick).max(1)
    }
}

/// How many snapshots of this size fit.
fn room_for<G: Game>(simulation: &Simulation<G>) -> usize {
    let grid = simulation.map().grid();
    let cells = usize::from(grid.width()) * usize::from(grid.height());
    let bytes = simulation.world().stats().bytes + cells * MAP_BYTES_PER_CELL;
    (MEMORY_BYTES / bytes).clamp(2, MOST_SNAPSHOTS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::tests::yard;

    #[test]
    fn snapshots_thin_out_and_then_the_oldest_go() {
        const ROOM: usize = 4;
        let mut simulation = yard(0);
        let mut checkpoints = Checkpoints::new(&simulation);
        let mut ticks_kept_at = |tick| {
            while simulation.ticks() < tick {
                simulation.tick();
                if checkpoints.is_due(simulation.ticks()) {
                    checkpoints.keep(&simulation, ROOM);
                }
                assert!(checkpoints.snapshots.len() <= ROOM);
            }
            checkpoints.snapshots.iter().map(Snapshot::ticks).collect::<Vec<_>>()
        };
        assert_eq!(ticks_kept_at(100), [0, 30, 60, 90]);
        assert_eq!(ticks_kept_at(200), [0, 60, 120, 180]);
        assert_eq!(ticks_kept_at(800), [0, 240, 480, 720]);
        assert_eq!(ticks_kept_at(1200), [480, 720, 960, 1200]);
    }
}
