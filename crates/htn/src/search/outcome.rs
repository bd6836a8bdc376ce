//! Packs a successful search into a [`Plan`].
//!
//! Size is judged only here: a long branch may yet fail and give way to a short one, and endless
//! recursion should be reported as such.

use std::sync::Arc;

use super::scratch::{Agenda, Scratch};
use crate::network::Network;
use crate::record::Record;
use crate::{Plan, PlanError};

impl<State, Argument: Copy + Default> Scratch<State, Argument> {
    /// Notes the methods that are open at a pause, from `agenda` outwards.
    pub(super) fn pause<Action>(
        &mut self,
        network: &Network<State, Action, Argument>,
        mut agenda: Agenda<Argument>,
    ) {
        let frames = &mut self.continuation;
        while agenda.depth > 0 {
            frames.push(agenda.frame);
            agenda = self.suspended[agenda.parent as usize];
        }
        frames.reverse();

        let mut kept = 0;
        for index in 0..frames.len() {
            let frame = frames[index];
            let outer = frames[..kept].iter().map(|frame| frame.next);
            kept = network.superseded(outer, network.line(frame.next).compound).unwrap_or(kept);
            frames[kept] = frame;
            kept += 1;
        }
        frames.truncate(kept);
    }

    #[inline]
    pub(super) fn to_plan<Action>(
        &self,
        network: &Network<State, Action, Argument>,
        record: Record,
    ) -> Result<Plan<Argument>, PlanError> {
        let (length, levels) = (self.steps.len(), self.origin.len() + self.continuation.len());
        if length + levels <= Plan::CAPACITY && record.length <= Plan::RECORD_BITS {
            return Ok(Plan::new(&self.steps, &self.origin, &self.continuation, record.bits));
        }
        let task = Arc::clone(match self.continuation.last().or(self.origin.last()) {
            Some(frame) => &network.compound(network.line(frame.next).compound).name,
            None => network.root_name(),
        });
        Err(if length + levels <= Plan::CAPACITY {
            PlanError::RecordTooLong { task, bits: record.length }
        } else if levels == 0 {
            PlanError::PlanTooLong { task, length }
        } else {
            PlanError::PauseTooDeep { task, length, levels }
        })
    }
}
