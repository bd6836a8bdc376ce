//! A bounded number of snapshots to go back to.
//!
//! When there is no room for another, every second one goes and the spacing doubles. Once the spacing
//! is at its widest, the oldest goes.

use std::collections::VecDeque;

use throng::{Snapshot, SnapshotError, World};

const FIRST_SPACING: u64 = 30;
/// Going back replays up to this many ticks.
const WIDEST_SPACING: u64 = 240;
const MEMORY_BYTES: usize = 512 << 20;
const MOST_SNAPSHOTS: usize = 512;

pub(super) struct Checkpoints {
    /// Oldest first.
    snapshots: VecDeque<Snapshot>,
    spacing: u64,
}

impl Default for Checkpoints {
    fn default() -> Self {
        Self { snapshots: VecDeque::new(), spacing: FIRST_SPACING }
    }
}

impl Checkpoints {
    pub(super) fn earliest(&self) -> Option<u64> {
        self.snapshots.front().map(Snapshot::tick)
    }

    /// The earliest one stands in where none is before `tick`.
    pub(super) fn last_before(&self, tick: u64) -> Option<&Snapshot> {
        self.snapshots.get(self.snapshots.partition_point(|it| it.tick() < tick).saturating_sub(1))
    }

    pub(super) fn forget_after(&mut self, tick: u64) {
        self.snapshots.retain(|snapshot| snapshot.tick() <= tick);
    }

    pub(super) fn is_due(&self, tick: u64) -> bool {
        self.snapshots.back().is_none_or(|last| tick >= last.tick() + self.spacing)
    }

    /// For a tick at which one [is due](Self::is_due). `bytes` is about what a snapshot takes.
    pub(super) fn keep(&mut self, world: &World, bytes: usize) -> Result<(), SnapshotError> {
        let room = (MEMORY_BYTES / bytes.max(1)).clamp(2, MOST_SNAPSHOTS);
        if self.snapshots.len() >= room && self.spacing < WIDEST_SPACING {
            self.spacing *= 2;
            let mut is_kept = false;
            self.snapshots.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
        }
        if !self.is_due(world.current_tick()) {
            return Ok(());
        }
        self.snapshots.drain(..self.snapshots.len().saturating_sub(room));
        if self.snapshots.len() < room {
            self.snapshots.push_back(world.snapshot()?);
        } else {
            // Refilling the oldest reuses its memory.
            world.snapshot_into(&mut self.snapshots[0])?;
            self.snapshots.rotate_left(1);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use throng::Schedule;

    use super::*;

    #[test]
    fn snapshots_thin_out_and_then_the_oldest_go() {
        let (mut world, mut schedule, mut checkpoints) =
            (World::new(), Schedule::new(), Checkpoints::default());
        let mut ticks_kept_at = |tick| {
            while world.current_tick() < tick {
                if checkpoints.is_due(world.current_tick()) {
                    checkpoints.keep(&world, MEMORY_BYTES / 4).unwrap();
                }
                schedule.tick(&mut world);
            }
            Vec::from_iter(checkpoints.snapshots.iter().map(Snapshot::tick))
        };
        assert_eq!(ticks_kept_at(100), [0, 30, 60, 90]);
        assert_eq!(ticks_kept_at(200), [0, 60, 120, 180]);
        assert_eq!(ticks_kept_at(800), [0, 240, 480, 720]);
        assert_eq!(ticks_kept_at(1201), [480, 720, 960, 1200]);
    }
}
