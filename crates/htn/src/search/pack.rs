//! Packs a successful search into a [`Plan`]: all of it, or else the longest first part that fits.
//!
//! Size is judged only here: a long branch may yet fail and give way to a short one, and a part is
//! handed out only if the rest could follow it.

use std::sync::Arc;

use super::list::List;
use super::problem::{Outcome, PlanError, Problem};
use super::scratch::Scratch;
use super::waivers::WaiverFinder;
use crate::plan::{
    Binding, CAPACITY, Ending, Entry, Event, OpenMethod, Plan, Record, Replay, origin,
};

impl<State: Clone, Action, Argument: Copy + Default> Problem<'_, State, Action, Argument> {
    #[inline]
    pub(super) fn finish(
        &self,
        scratch: &mut Scratch<State, Argument>,
        record: Record,
        pauses: bool,
    ) -> Outcome<Argument> {
        let (network, steps) = (self.network, &scratch.steps[..]);
        let may_waive = network.has_lasting_conditions
            && steps.iter().take(CAPACITY).any(|it| !network.primitive(it.task).effects.is_empty());
        let is_plain = !(pauses || may_waive || network.computes_arguments);
        let fits = steps.len() <= CAPACITY && record.length <= Plan::RECORD_BITS;
        if is_plain && fits && scratch.origin.is_empty() {
            return Ok(Plan::new(steps, [&[], &[]], &[], (record.bits, Ending::Finish)));
        }
        self.pack(scratch, may_waive)
    }

    fn pack(&self, scratch: &mut Scratch<State, Argument>, may_waive: bool) -> Outcome<Argument> {
        let Scratch { steps, entered, origin, open, .. } = scratch;
        let network = self.network;
        let mut draft = Draft::default();
        origin::pack(network, (origin.len(), |level| origin[level]), |it| draft.origin.push(it));
        let mut finder = may_waive.then(|| WaiverFinder::new(network, self.state, steps));
        let mut replay = Replay::of_search(network, origin, entered, open);

        let mut best = None;
        while let Some(event) = replay.next_event()
            && replay.record.length <= Plan::RECORD_BITS
        {
            let (open, record) = (replay.open_methods(), replay.record.bits);
            if let Event::Method(_) = event {
                // A part ends between two methods only if there is no step to end it after.
                if let (0, Ok(methods)) = (draft.steps, replay.newly_entered().try_into()) {
                    let (mut part, open) = (draft, replay.unfinished_methods());
                    part.bind(open, None);
                    if part.fits() && self.can_resume_within(open) {
                        best = Some((part, record, Ending::Truncated(methods)));
                    }
                }
                continue;
            }

            let is_step = matches!(event, Event::Step(_));
            let caller =
                open.last().filter(|it| is_step && network.line(it.next - 1).argument.is_none());
            draft.bind(open, caller.and_then(|method| method.binding));
            if let Some(finder) = &mut finder {
                finder.waive(open, &mut draft.waivers);
            }
            draft.steps += usize::from(is_step);
            if !draft.fits() {
                break;
            }
            if let Event::End(ending) = event {
                if ending == Ending::Finish || self.can_resume_within(open) {
                    best = Some((draft, record, ending));
                }
                break;
            }
            if self.can_resume_within(replay.unfinished_methods()) {
                best = Some((draft, record, Ending::Truncated(0)));
            }
        }

        let Some((part, record, ending)) = best else {
            return Err(self.too_deep(replay.open_methods()));
        };
        if let Ending::Truncated(_) = ending {
            self.check_depth(Replay::of_search(network, origin, entered, open))?;
        }
        let lists = [part.origin.items(), part.bindings.items()];
        Ok(Plan::new(&steps[..part.steps], lists, part.waivers.items(), (record, ending)))
    }

    /// Refuses work that nests too deeply to be done in parts, before any of it is begun.
    fn check_depth(
        &self,
        mut replay: Replay<'_, State, Action, Argument>,
    ) -> Result<(), PlanError> {
        let mut deepest = 0;
        while let Some(event) = replay.next_step_or_end() {
            let is_last = matches!(event, Event::End(_));
            let open = if is_last { replay.open_methods() } else { replay.unfinished_methods() };
            if open.len() > deepest && !self.can_resume_within(open) {
                return Err(self.too_deep(open));
            } else if is_last {
                break;
            }
            deepest = deepest.max(open.len());
        }
        Ok(())
    }

    #[cold]
    fn too_deep(&self, open: &[OpenMethod<Argument>]) -> PlanError {
        let innermost = open.last().expect("a plan with no open method fits");
        let task = Arc::clone(&self.network.task_of(innermost.next).name);
        PlanError::PauseTooDeep { task, levels: open.len() }
    }

    /// Whether a plan with this origin has room for a step.
    fn can_resume_within(&self, open: &[OpenMethod<Argument>]) -> bool {
        if open.len() < CAPACITY {
            return !open.is_empty();
        }
        let mut entries = 0;
        origin::pack(self.network, (open.len(), |level| open[level].frame()), |_| entries += 1);
        entries < CAPACITY
    }
}

/// The lists of a plan up to some place in the search.
#[derive(Clone, Copy, Default)]
struct Draft<Argument> {
    steps: usize,
    origin: List<Entry<Argument>>,
    bindings: List<Entry<Argument>>,
    waivers: List<u16>,
}

impl<Argument: Copy + Default> Draft<Argument> {
    fn fits(&self) -> bool {
        self.steps + self.origin.len + self.bindings.len + self.waivers.len <= CAPACITY
    }

    /// Keeps the arguments that were computed since the latest step, but for the one that the next
    /// step has `inherited`.
    fn bind(&mut self, open: &[OpenMethod<Argument>], inherited: Option<Binding>) {
        if size_of::<Argument>() == 0 {
            return;
        }
        for method in open {
            let Some(binding) = method.binding else { continue };
            if binding.first_step != self.steps || Some(binding) == inherited {
                continue;
            }
            match u16::try_from(binding.ordinal) {
                Ok(ordinal) if self.bindings.items().iter().any(|it| it.0 == ordinal) => {}
                Ok(ordinal) => self.bindings.push((ordinal, method.frame().argument)),
                Err(_) => self.bindings.overflow(),
            }
        }
    }
}
