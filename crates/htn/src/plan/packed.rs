//! A plan: the steps that an agent will take, how far it has come, and how they were chosen.
//!
//! The entries hold four lists end to end:
//!
//! 1. The steps.
//! 2. The *origin*: the methods that were already open when the search began, which only a resumed
//!    plan or a replacement has.
//! 3. The *bindings*: computed arguments of compound tasks, by the ordinal of the method. One that
//!    the method's first step inherits is left out.
//! 4. The [waivers](super::waiver).
//!
//! Invariant: `cursor <= steps_end <= origin_end <= bindings_end <= end <= CAPACITY`, and entries
//! from `end` on are default, so the derived equality and hash see nothing stale.

use std::fmt;
use std::ops::Range;

use crate::network::TaskId;

/// The entries in a plan.
pub(crate) const CAPACITY: usize = 24;

/// A sequence of [`Step`]s, a cursor, and the record of the methods chosen. It is plain data: 64
/// bytes, and 24 arguments. Work that needs more room comes as several plans, each of which
/// [pauses](Self::is_paused) where the next begins.
///
/// The default plan is empty, and so already finished.
///
/// ```
/// use throng_htn::{Domain, Plan, Planner, Primitive};
///
/// let domain: Domain<(), ()> =
///     Domain::builder().primitive(Primitive::new("wave", ())).build("wave")?;
///
/// let mut plan = Plan::default();
/// assert!(plan.is_finished());
/// plan = Planner::new().plan(&domain, &(), 0)?;
/// assert_eq!(plan.current().map(|step| domain.name(step)), Some("wave"));
/// plan.advance();
/// assert!(plan.is_finished());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Plan<Argument = ()> {
    /// Apart from the arguments, to avoid padding.
    pub(super) numbers: [u16; CAPACITY],
    pub(super) arguments: [Argument; CAPACITY],
    pub(super) record: u64,
    pub(crate) ending: Ending,
    pub(super) cursor: u8,
    pub(super) steps_end: u8,
    pub(super) origin_end: u8,
    pub(super) bindings_end: u8,
    pub(super) end: u8,
}

/// What follows a plan's last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Ending {
    /// The default plan, which no search made.
    #[default]
    Unplanned,
    Finish,
    Pause,
    /// The room ran out, once this many methods had been entered after the last step.
    Truncated(u8),
    /// From a save of format 1: with no waivers, and in place of bindings the methods that
    /// are open at its pause, if it has one. Its methods' conditions cannot be tested.
    Format1,
}

/// A number and an argument, whose meaning depends on the list that they are in.
pub(crate) type Entry<Argument> = (u16, Argument);

impl Plan {
    /// The entries in a plan, whatever its argument, and so the most steps that it holds at a time.
    /// Entries also go to the compound tasks that it was resumed within, to their computed
    /// arguments, and to conditions that its own steps change. A part can begin within 23 tasks.
    /// A loop counts as one, and a recursion that computes no arguments as a few, however deep.
    pub const CAPACITY: usize = CAPACITY;

    /// The size of a plan's record. A choice among `n` methods takes `log2(n)` bits, rounded up.
    pub const RECORD_BITS: u32 = u64::BITS;
}

impl<Argument: Copy + Default> Plan<Argument> {
    /// A plan at the first of `steps`. The four lists must fit in [`CAPACITY`] together.
    #[inline]
    pub(crate) fn new(
        steps: &[Step<Argument>],
        [origin, bindings]: [&[Entry<Argument>]; 2],
        waivers: &[u16],
        (record, ending): (u64, Ending),
    ) -> Self {
        let mut plan = Self { record, ending, ..Self::default() };
        steps.iter().for_each(|step| plan.push((step.task.0, step.argument)));
        plan.steps_end = plan.end;
        origin.iter().for_each(|&entry| plan.push(entry));
        plan.origin_end = plan.end;
        bindings.iter().for_each(|&entry| plan.push(entry));
        plan.bindings_end = plan.end;
        waivers.iter().for_each(|&number| plan.push((number, Argument::default())));
        plan
    }

    #[inline]
    pub(super) fn push(&mut self, (number, argument): Entry<Argument>) {
        self.numbers[usize::from(self.end)] = number;
        self.arguments[usize::from(self.end)] = argument;
        self.end += 1;
    }
}

impl<Argument: Copy> Plan<Argument> {
    /// The same plan with each argument converted, for a save from before their type changed.
    /// `convert` may also be given the default argument.
    #[must_use]
    pub fn map_arguments<New: Copy + Default>(
        &self,
        mut convert: impl FnMut(Argument) -> New,
    ) -> Plan<New> {
        let Self { numbers, record, ending, cursor, steps_end, origin_end, .. } = *self;
        let Self { bindings_end, end, .. } = *self;
        let arguments = std::array::from_fn(|at| {
            if at < bindings_end.into() { convert(self.arguments[at]) } else { New::default() }
        });
        Plan {
            numbers,
            arguments,
            record,
            ending,
            cursor,
            steps_end,
            origin_end,
            bindings_end,
            end,
        }
    }

    /// The step to carry out now, or `None` if the plan is finished or paused.
    #[inline]
    pub fn current(&self) -> Option<Step<Argument>> {
        self.remaining().next()
    }

    /// Moves past the current step. Does nothing if there is none.
    #[inline]
    pub fn advance(&mut self) {
        if self.cursor < self.steps_end {
            self.cursor += 1;
        }
    }

    /// Whether no step is left, and nothing to resume either.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.cursor == self.steps_end && !self.ends_in_pause()
    }

    /// Whether the steps are used up, and the rest awaits [`resume`](crate::Planner::resume).
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.cursor == self.steps_end && self.ends_in_pause()
    }

    /// Every step up to the next pause in order, including those already done.
    #[inline]
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step<Argument>> {
        self.entries(0..self.steps_end).map(Step::from_entry)
    }

    /// The current step and those after it.
    #[inline]
    pub fn remaining(&self) -> impl ExactSizeIterator<Item = Step<Argument>> {
        self.entries(self.cursor..self.steps_end).map(Step::from_entry)
    }

    /// Whether both take the same tasks by the same methods, whatever their arguments.
    pub fn chooses_as(&self, other: &Self) -> bool {
        (self.record, self.steps_end) == (other.record, other.steps_end)
            && self.numbers[..self.origin_end.into()] == other.numbers[..other.origin_end.into()]
    }

    /// Whether it ends at a [`Method::pause`](crate::Method::pause), rather than for want of room.
    /// What follows has then not been searched, and may go on for ever.
    pub fn is_open_ended(&self) -> bool {
        self.ends_in_pause() && !matches!(self.ending, Ending::Truncated(_))
    }

    /// Whether another part follows these steps.
    #[inline]
    pub fn ends_in_pause(&self) -> bool {
        match self.ending {
            Ending::Unplanned | Ending::Finish => false,
            Ending::Pause | Ending::Truncated(_) => true,
            Ending::Format1 => self.origin_end < self.end,
        }
    }

    pub(crate) fn origin(&self) -> impl ExactSizeIterator<Item = Entry<Argument>> {
        self.entries(self.steps_end..self.origin_end)
    }

    pub(crate) fn bindings(&self) -> impl ExactSizeIterator<Item = Entry<Argument>> {
        self.entries(self.origin_end..self.bindings_end)
    }

    pub(crate) fn waivers(&self) -> &[u16] {
        &self.numbers[self.bindings_end.into()..self.end.into()]
    }

    pub(crate) fn record(&self) -> Option<u64> {
        (self.ending != Ending::Unplanned).then_some(self.record)
    }

    pub(crate) fn steps_done(&self) -> usize {
        self.cursor.into()
    }

    #[inline]
    pub(super) fn entries(
        &self,
        range: Range<u8>,
    ) -> impl ExactSizeIterator<Item = Entry<Argument>> {
        range.map(usize::from).map(|index| (self.numbers[index], self.arguments[index]))
    }
}

impl<Argument: fmt::Debug> fmt::Debug for Plan<Argument> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries: Vec<_> = self.numbers.iter().zip(&self.arguments).collect();
        let list = |start: u8, end: u8| &entries[start.into()..end.into()];
        formatter
            .debug_struct("Plan")
            .field("steps", &list(0, self.steps_end))
            .field("cursor", &self.cursor)
            .field("record", &self.record)
            .field("ending", &self.ending)
            .field("origin", &list(self.steps_end, self.origin_end))
            .field("bindings", &list(self.origin_end, self.bindings_end))
            .field("waivers", &&self.numbers[self.bindings_end.into()..self.end.into()])
            .finish()
    }
}

/// A primitive task, with the argument that it was called with. [`Domain::name`](crate::Domain::name)
/// and [`Domain::action`](crate::Domain::action) say which task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step<Argument = ()> {
    pub(crate) task: TaskId,
    /// What the task was called with.
    pub argument: Argument,
}

impl<Argument> Step<Argument> {
    /// The place of the step's task in [`Domain::actions`](crate::Domain::actions).
    pub fn task_index(&self) -> u16 {
        self.task.0
    }

    fn from_entry((task, argument): Entry<Argument>) -> Self {
        Self { task: TaskId(task), argument }
    }
}

/// An open method: its next line, and the argument of its task.
#[derive(Clone, Copy)]
pub(crate) struct Frame<Argument> {
    pub(crate) next: u16,
    pub(crate) argument: Argument,
}
