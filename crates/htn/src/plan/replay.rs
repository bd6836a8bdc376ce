//! Replays how a plan was made, from its origin and its record, with no need of the state.
//!
//! A replay trusts nothing in the plan: it gives `None` if the domain could not have made it.

use smallvec::SmallVec;

use super::origin;
use super::packed::{Ending, Frame, Plan};
use super::record::Record;
use crate::network::{AFTER_ROOT, Instruction, Network, ROOT, TaskId};

/// Outermost first, without the methods that a tail call has replaced.
pub(crate) type OpenMethods<Argument> = SmallVec<[OpenMethod<Argument>; 32]>;

pub(crate) struct Replay<'a, State, Action, Argument> {
    network: &'a Network<State, Action, Argument>,
    source: Source<'a, Argument>,
    open: &'a mut OpenMethods<Argument>,
    /// The next line when no method is open.
    outside: u16,
    pub(crate) record: Record,
    steps: usize,
    entered: u32,
    /// The methods that had been entered at the latest step, or else at the start.
    entered_at_step: u32,
}

#[derive(Clone, Copy)]
enum Source<'a, Argument> {
    Plan(&'a Plan<Argument>),
    /// A search that has yet to become a plan, as the methods that it entered.
    Search(&'a [Frame<Argument>]),
}

#[derive(Clone, Copy)]
pub(crate) struct OpenMethod<Argument> {
    pub(crate) next: u16,
    /// A plan that is [`Ending::Format1`] lacks the computed ones.
    pub(crate) argument: Option<Argument>,
    /// Where the argument was computed, if that was within this plan.
    pub(crate) binding: Option<Binding>,
    /// Whether it is in the plan's origin, or is a tail call from a method that was.
    pub(crate) from_origin: bool,
    /// Its place among all the methods of the origin and the record.
    pub(crate) ordinal: u32,
    /// The number of steps before it.
    pub(crate) first_step: usize,
}

impl<Argument: Copy + Default> OpenMethod<Argument> {
    pub(crate) fn frame(&self) -> Frame<Argument> {
        Frame { next: self.next, argument: self.argument.unwrap_or_default() }
    }
}

/// The method that an argument was computed for. Those within it may inherit the argument.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Binding {
    pub(crate) ordinal: u32,
    pub(crate) first_step: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Event {
    /// A method was entered at this line.
    Method(u16),
    Step(TaskId),
    End(Ending),
}

impl<'a, State, Action, Argument: Copy + Default> Replay<'a, State, Action, Argument> {
    pub(crate) fn new(
        network: &'a Network<State, Action, Argument>,
        plan: &'a Plan<Argument>,
        open: &'a mut OpenMethods<Argument>,
    ) -> Option<Self> {
        let mut replay = Self::empty(network, Source::Plan(plan), open);
        plan.record()?;
        let mut call = ROOT;
        origin::unpack(plan.origin(), |frame| {
            let line = network.lines.get(usize::from(frame.next))?;
            let is_called = network.line(call).instruction == Instruction::Compound(line.compound);
            let is_sound = frame.next > AFTER_ROOT && network.method_of(line).weight > 0;
            (is_called && is_sound && replay.entered < u16::MAX.into()).then(|| {
                replay.enter_origin(frame);
                call = frame.next - 1;
            })
        })?;
        (replay.open.len() == replay.entered as usize).then_some(replay)
    }

    /// Replays a search that has just succeeded.
    pub(crate) fn of_search(
        network: &'a Network<State, Action, Argument>,
        origin: &[Frame<Argument>],
        entered: &'a [Frame<Argument>],
        open: &'a mut OpenMethods<Argument>,
    ) -> Self {
        let mut replay = Self::empty(network, Source::Search(entered), open);
        origin.iter().for_each(|&frame| replay.enter_origin(frame));
        replay
    }

    fn empty(
        network: &'a Network<State, Action, Argument>,
        source: Source<'a, Argument>,
        open: &'a mut OpenMethods<Argument>,
    ) -> Self {
        open.clear();
        let (outside, record) = (ROOT, Record::default());
        let (steps, entered, entered_at_step) = (0, 0, 0);
        Self { network, source, open, outside, record, steps, entered, entered_at_step }
    }

    pub(crate) fn open_methods(&self) -> &[OpenMethod<Argument>] {
        self.open
    }

    /// The open methods, without the innermost ones that have nothing left to do.
    pub(crate) fn unfinished_methods(&self) -> &[OpenMethod<Argument>] {
        let has_more =
            |it: &OpenMethod<_>| self.network.line(it.next).instruction != Instruction::End;
        &self.open[..self.open.iter().rposition(has_more).map_or(0, |level| level + 1)]
    }

    /// From here on, the unfinished methods count as the origin.
    pub(crate) fn move_origin(&mut self) {
        self.open.truncate(self.unfinished_methods().len());
        self.open.iter_mut().for_each(|method| method.from_origin = true);
    }

    /// The number of methods entered since the latest step.
    pub(crate) fn newly_entered(&self) -> u32 {
        self.entered - self.entered_at_step
    }

    /// What the search did next. There is nothing more to ask after the end.
    pub(crate) fn next_event(&mut self) -> Option<Event> {
        if let Source::Plan(plan) = self.source
            && let Ending::Truncated(methods) = plan.ending
            && (self.steps, self.newly_entered()) == (plan.steps().len(), methods.into())
        {
            self.open.truncate(self.unfinished_methods().len());
            return (!self.open.is_empty()).then_some(Event::End(plan.ending));
        }
        loop {
            let (next, inherited) = match self.open.last_mut() {
                Some(method) => (&mut method.next, (method.argument, method.binding)),
                None => (&mut self.outside, (Some(Argument::default()), None)),
            };
            let line = self.network.line(*next);
            *next += 1;
            match line.instruction {
                Instruction::Primitive(id) => {
                    (self.steps, self.entered_at_step) = (self.steps + 1, self.entered);
                    return Some(Event::Step(id));
                }
                Instruction::Pause => return Some(Event::End(Ending::Pause)),
                Instruction::End if self.open.pop().is_none() => {
                    return Some(Event::End(Ending::Finish));
                }
                Instruction::End => {}
                Instruction::Compound(task) => {
                    let start = self.recorded_method(task)?;
                    let (argument, binding) = match line.argument {
                        Some(_) => {
                            let binding = Binding { ordinal: self.entered, first_step: self.steps };
                            (self.computed_argument(), Some(binding))
                        }
                        None => inherited,
                    };
                    self.enter(start, argument, binding);
                    return Some(Event::Method(start));
                }
            }
        }
    }

    /// The next event that is not the choice of a method.
    pub(crate) fn next_step_or_end(&mut self) -> Option<Event> {
        loop {
            match self.next_event()? {
                Event::Method(_) => {}
                event => return Some(event),
            }
        }
    }

    /// Goes on to the step with this index, or to the end if that is the number of steps.
    pub(crate) fn seek(&mut self, step: usize) -> Option<()> {
        (self.steps..=step).try_for_each(|_| self.next_step_or_end().map(drop))
    }

    /// Reads the choice for `task` from the record, and gives that method's first line.
    fn recorded_method(&mut self, task: u16) -> Option<u16> {
        let task = self.network.compound(task);
        let record = match self.source {
            Source::Plan(plan) => plan.record()?,
            Source::Search(entered) => {
                let start = entered[self.entered as usize].next;
                self.record.push(self.network.line(start).method.into(), task.width);
                return Some(start);
            }
        };
        let index = self.record.next_in(record, task.width);
        self.record.push(index, task.width);
        // No search begins within more methods than the highest limits allow, or enters more.
        let most_entered = 2 * u32::from(u16::MAX);
        let possible = self.record.length <= Plan::RECORD_BITS && self.entered < most_entered;
        task.methods.get(index).filter(|method| possible && method.weight > 0).map(|it| it.start)
    }

    /// The argument of the method that is about to be entered.
    fn computed_argument(&self) -> Option<Argument> {
        match self.source {
            Source::Search(entered) => Some(entered[self.entered as usize].argument),
            Source::Plan(plan) if plan.ending == Ending::Format1 => None,
            Source::Plan(plan) => {
                let bound = plan.bindings().find(|&(ordinal, _)| self.entered == ordinal.into());
                let inherited = || plan.steps().nth(self.steps).map(|step| step.argument);
                Some(bound.map(|(_, argument)| argument).or_else(inherited).unwrap_or_default())
            }
        }
    }

    fn enter_origin(&mut self, frame: Frame<Argument>) {
        self.enter(frame.next, Some(frame.argument), None);
        self.open.last_mut().expect("a method was just entered").from_origin = true;
        (self.outside, self.entered_at_step) = (AFTER_ROOT, self.entered);
    }

    fn enter(&mut self, next: u16, argument: Option<Argument>, binding: Option<Binding>) {
        let mut from_origin = false;
        let open = self.open.iter().map(|method| method.next);
        if let Some(level) = self.network.tail_call_level(open, self.network.line(next).compound) {
            from_origin = self.open[level].from_origin;
            self.open.truncate(level);
        }
        let (ordinal, first_step) = (self.entered, self.steps);
        self.open.push(OpenMethod { next, argument, binding, from_origin, ordinal, first_step });
        self.entered += 1;
    }
}
