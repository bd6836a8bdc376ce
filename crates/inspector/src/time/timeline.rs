//! A game's past, as checkpoints and what was done to it in between.
//!
//! Invariant: a checkpoint holds the state on arrival at its tick. Then come the edits of that tick,
//! and then the input for the next. While the game is in its past, the tip holds the state that it left.
//! So it comes back to exactly that, even if it was changed in ways that were not recorded.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use throng::Snapshot;

use super::checkpoints::Checkpoints;
use crate::subject::{Edit, Subject, bytes_of, restore};

/// How many structural changes of one tick are kept.
pub(crate) const JOURNAL_ENTRIES: usize = 100_000;

/// Gives the input for a tick that is played for the first time.
pub(crate) type Inputs<'a> = &'a mut dyn FnMut() -> Option<Edit>;

#[derive(Default)]
pub(super) struct Timeline {
    now: u64,
    /// The furthest tick that has been run.
    end: u64,
    checkpoints: Checkpoints,
    tip: Option<Snapshot>,
    edits: BTreeMap<u64, Vec<Edit>>,
    /// By the tick that they follow.
    inputs: BTreeMap<u64, Edit>,
    /// Why the latest checkpoint could not be taken.
    pub(super) snapshot_error: Option<String>,
}

impl Timeline {
    pub(super) fn starting_at(tick: u64) -> Self {
        Self { now: tick, end: tick, ..Self::default() }
    }

    pub(super) fn now(&self) -> u64 {
        self.now
    }

    /// The ticks that have been run, and can be gone back to.
    pub(super) fn history(&self) -> RangeInclusive<u64> {
        self.checkpoints.earliest().unwrap_or(self.now)..=self.end
    }

    pub(super) fn edited_ticks(&self) -> impl Iterator<Item = u64> {
        self.edits.keys().copied()
    }

    /// An edit takes the place of whatever lay ahead, unless it is refused.
    pub(super) fn edit(&mut self, subject: &mut dyn Subject, edit: Edit) -> Result<(), String> {
        self.take_first_checkpoint(subject);
        edit(subject)?;
        self.forget_future();
        self.edits.entry(self.now).or_default().push(edit);
        Ok(())
    }

    pub(super) fn forget_future(&mut self) {
        (self.end, self.tip) = (self.now, None);
        self.checkpoints.forget_after(self.now);
        self.edits.split_off(&(self.now + 1));
        self.inputs.split_off(&self.now);
    }

    /// Does one restore or one tick on the way to `target`. The last tick is run, not restored, so that
    /// its commands and its times are known.
    pub(super) fn approach(
        &mut self,
        subject: &mut dyn Subject,
        target: u64,
        inputs: Inputs<'_>,
    ) -> Result<(), String> {
        // Only the tip is sure to hold all that happened before the end.
        let goal = if self.now < self.end { target.min(self.end) } else { target };
        let start = self.checkpoints.last_before(goal).map_or(self.now, Snapshot::tick);
        if (start..goal).contains(&self.now) {
            self.return_to_tip(subject)?;
            self.tick(subject, inputs)?;
        } else {
            self.go_before(subject, goal)?;
        }
        self.repeat_edits(subject);
        Ok(())
    }

    /// Restores the last checkpoint before `tick`. Its edits are yet to be repeated.
    pub(super) fn go_before(&mut self, subject: &mut dyn Subject, tick: u64) -> Result<(), String> {
        if self.now == self.end && self.tip.is_none() {
            let tip = subject.world().snapshot();
            self.tip = Some(tip.map_err(|error| format!("Cannot go back: {error}"))?);
        }
        self.restore_before(subject, tick)
    }

    /// Call it when the game has come to rest, or is about to go beyond the end.
    pub(super) fn return_to_tip(&mut self, subject: &mut dyn Subject) -> Result<(), String> {
        self.tip.take_if(|_| self.now == self.end).map_or(Ok(()), |tip| restore(subject, &tip))
    }

    /// Runs the next tick with its input. Its edits are yet to be repeated. After a panic the game is at
    /// an earlier checkpoint.
    pub(super) fn tick(
        &mut self,
        subject: &mut dyn Subject,
        inputs: Inputs<'_>,
    ) -> Result<(), String> {
        self.take_first_checkpoint(subject);
        if self.now == self.end {
            self.inputs.extend(inputs().map(|input| (self.now, input)));
        }
        // After a restore it would hold ticks that lie ahead.
        subject.world_mut().keep_journal(0);
        subject.world_mut().keep_journal(JOURNAL_ENTRIES);
        let (input, next) = (self.inputs.get(&self.now), self.now + 1);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            input.into_iter().for_each(|input| _ = input(subject));
            subject.tick();
        }));
        if let Err(panic) = outcome {
            let text = panic.downcast_ref::<String>().map(|it| &**it);
            let text =
                text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default().to_owned();
            self.restore_before(subject, next).unwrap_or_else(|_| resume_unwind(panic));
            self.repeat_edits(subject);
            return Err(format!("Tick {next} panicked, and was undone: {text}"));
        }
        if subject.world().current_tick() != next {
            *self = Self::starting_at(subject.world().current_tick());
            return Err("`Subject::tick` must run the schedule exactly once.".to_owned());
        }
        self.now = next;
        if next > self.end {
            self.end = next;
            self.take_checkpoint(subject);
        }
        Ok(())
    }

    pub(super) fn repeat_edits(&self, subject: &mut dyn Subject) {
        // The same state has accepted each before.
        self.edits.get(&self.now).into_iter().flatten().for_each(|edit| _ = edit(subject));
    }

    fn restore_before(&mut self, subject: &mut dyn Subject, tick: u64) -> Result<(), String> {
        let checkpoint = self.checkpoints.last_before(tick).ok_or("No earlier tick is kept.")?;
        restore(subject, checkpoint)?;
        self.now = checkpoint.tick();
        Ok(())
    }

    /// A game that is only looked at pays for none.
    fn take_first_checkpoint(&mut self, subject: &mut dyn Subject) {
        if self.checkpoints.earliest().is_none() && !self.edits.contains_key(&self.now) {
            self.take_checkpoint(subject);
        }
    }

    fn take_checkpoint(&mut self, subject: &mut dyn Subject) {
        if self.checkpoints.is_due(self.now) {
            let bytes = bytes_of(subject);
            let outcome = self.checkpoints.keep(subject.world(), bytes);
            self.snapshot_error = outcome.err().map(|error| error.to_string());
            let earliest = *self.history().start();
            (self.edits, self.inputs) =
                (self.edits.split_off(&earliest), self.inputs.split_off(&earliest));
        }
    }
}
