//! A simulation that can go back and forth in time.
//!
//! Invariant: the simulation is the result of its first state, its ticks, and each edit in the journal
//! up to and including those of the present tick. A checkpoint holds the state on arrival at its tick,
//! before the edits made there.

use std::ops::RangeInclusive;

use npc_sim::{Error, Simulation};
use throng_scenarios::Scenario;

use super::checkpoints::Checkpoints;
use crate::frame::Edit;

pub(super) struct Timeline<S: Scenario> {
    pub(super) simulation: Simulation<S>,
    checkpoints: Checkpoints<S>,
    /// Edits with their ticks, in the order of making.
    journal: Vec<(u64, Edit)>,
    /// The furthest tick that has been run.
    end: u64,
}

impl<S: Scenario> Timeline<S> {
    pub(super) fn new(simulation: Simulation<S>) -> Self {
        let checkpoints = Checkpoints::new(&simulation);
        Self { end: simulation.ticks(), simulation, checkpoints, journal: Vec::new() }
    }

    pub(super) fn now(&self) -> u64 {
        self.simulation.ticks()
    }

    /// The ticks that have been run, and can be gone back to.
    pub(super) fn history(&self) -> RangeInclusive<u64> {
        self.checkpoints.earliest()..=self.end
    }

    /// The ticks with edits, each with the first of a run of like ones.
    pub(super) fn edited_ticks(&self) -> Vec<(u64, Edit)> {
        let mut edited_ticks = self.journal.clone();
        edited_ticks.dedup_by_key(|(tick, edit)| (*tick, *edit == Edit::Alarm));
        edited_ticks
    }

    /// Runs one tick, and repeats the edits that followed it before.
    pub(super) fn step(&mut self) {
        S::tick(&mut self.simulation);
        // Nobody reads them, and every snapshot would hold them.
        self.simulation.drain_events().for_each(drop);
        if self.now() > self.end {
            self.end = self.now();
            self.checkpoints.offer(&self.simulation);
            let forgotten = self.edits_before(self.checkpoints.earliest());
            self.journal.drain(..forgotten);
        }
        self.repeat_edits();
    }

    /// Restores the last checkpoint up to `target`, unless the present is the better start for steps
    /// to it. Says whether it did.
    pub(super) fn jump_towards(&mut self, target: u64) -> bool {
        let checkpoint = self.checkpoints.last_up_to(target);
        if (checkpoint.ticks()..=target).contains(&self.now()) {
            return false;
        }
        self.simulation.restore(checkpoint).expect("the checkpoint is of this simulation");
        self.repeat_edits();
        true
    }

    /// An edit that changes something takes the place of whatever lay ahead.
    pub(super) fn edit(&mut self, edit: Edit) -> Result<(), Error> {
        if self.apply(edit)? {
            self.forget_future();
            self.journal.push((self.now(), edit));
        }
        Ok(())
    }

    pub(super) fn forget_future(&mut self) {
        self.end = self.now();
        self.checkpoints.forget_after(self.end);
        self.journal.truncate(self.edits_before(self.end + 1));
    }

    fn repeat_edits(&mut self) {
        for index in self.edits_before(self.now())..self.edits_before(self.now() + 1) {
            self.apply(self.journal[index].1).expect("the same state accepted this edit before");
        }
    }

    fn edits_before(&self, tick: u64) -> usize {
        self.journal.partition_point(|entry| entry.0 < tick)
    }

    /// Says whether the edit had an effect.
    fn apply(&mut self, edit: Edit) -> Result<bool, Error> {
        match edit {
            Edit::Cell { cell, is_open } => {
                let was_open = self.simulation.map().grid().is_open(cell);
                self.simulation.set_open(cell, is_open).map(|()| was_open != is_open)
            }
            Edit::Lock { cell, is_locked } => {
                let before = self.simulation.map().door(cell).map(|door| door.is_locked);
                self.simulation.set_locked(cell, is_locked).map(|()| before != Some(is_locked))
            }
            Edit::Alarm => {
                S::ring_alarm(&mut self.simulation);
                Ok(S::HAS_ALARM)
            }
        }
    }
}
