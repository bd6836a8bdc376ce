//! A plan: the steps that an agent will take, how far it has come, and how they were chosen.
//!
//! The entries hold three lists end to end. First come the steps. Then the *origin*: the methods
//! that were already open when the search began, which only a resumed plan or its replacement has.
//! Last is the *continuation*: the methods open at the pause that ended the search, if one did.
//!
//! Invariant: `cursor <= steps_end <= origin_end <= end <= CAPACITY`, and entries from `end` on are
//! default, so the derived equality and hash see nothing stale.

#[cfg(feature = "serde")]
mod serialized;

use std::fmt;
use std::ops::Range;

/// The entries in a plan.
pub(crate) const CAPACITY: usize = 24;

/// A sequence of [`Step`]s, a cursor, the record of the methods chosen, and the place to go on from
/// after a pause. It is plain data: 64 bytes, and 24 arguments.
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
    /// A step's task, or an open method's next line. Apart from the arguments, to avoid padding.
    numbers: [u16; CAPACITY],
    arguments: [Argument; CAPACITY],
    record: u64,
    /// False only in the default plan, which no search made.
    has_record: bool,
    cursor: u8,
    steps_end: u8,
    origin_end: u8,
    end: u8,
}

impl Plan {
    /// The entries in a plan, whatever its argument. Each step takes one. So does each compound
    /// task around the pause that the plan ends at, and around the one that it was resumed from.
    pub const CAPACITY: usize = CAPACITY;

    /// The size of a plan's record. A choice among `n` methods takes `log2(n)` bits, rounded up.
    pub const RECORD_BITS: u32 = u64::BITS;
}

impl<Argument: Copy + Default> Plan<Argument> {
    /// A plan at the first of `steps`. The three lists must fit in [`CAPACITY`] together.
    #[inline]
    pub(crate) fn new(
        steps: &[Step<Argument>],
        origin: &[Frame<Argument>],
        continuation: &[Frame<Argument>],
        record: u64,
    ) -> Self {
        let mut plan = Self { record, has_record: true, ..Self::default() };
        steps.iter().for_each(|step| plan.push(step.task.0, step.argument));
        plan.steps_end = plan.end;
        origin.iter().for_each(|frame| plan.push(frame.next, frame.argument));
        plan.origin_end = plan.end;
        continuation.iter().for_each(|frame| plan.push(frame.next, frame.argument));
        plan
    }

    #[inline]
    fn push(&mut self, number: u16, argument: Argument) {
        self.numbers[usize::from(self.end)] = number;
        self.arguments[usize::from(self.end)] = argument;
        self.end += 1;
    }
}

impl<Argument: Copy> Plan<Argument> {
    /// The same plan with each argument converted, for a save from before their type changed.
    #[must_use]
    pub fn map_arguments<New: Copy + Default>(
        &self,
        mut convert: impl FnMut(Argument) -> New,
    ) -> Plan<New> {
        let Self { numbers, record, has_record, cursor, steps_end, origin_end, end, .. } = *self;
        let arguments = std::array::from_fn(|index| {
            if index < end.into() { convert(self.arguments[index]) } else { New::default() }
        });
        Plan { numbers, arguments, record, has_record, cursor, steps_end, origin_end, end }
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
        self.cursor == self.steps_end && self.origin_end == self.end
    }

    /// Whether the steps are used up, and the rest awaits [`resume`](crate::Planner::resume).
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.cursor == self.steps_end && self.origin_end < self.end
    }

    /// Every step in order, including those already done.
    #[inline]
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step<Argument>> {
        self.entries(0..self.steps_end).map(Step::from_entry)
    }

    /// The current step and those after it.
    #[inline]
    pub fn remaining(&self) -> impl ExactSizeIterator<Item = Step<Argument>> {
        self.entries(self.cursor..self.steps_end).map(Step::from_entry)
    }

    pub(crate) fn origin(&self) -> impl ExactSizeIterator<Item = Frame<Argument>> {
        self.entries(self.steps_end..self.origin_end).map(Frame::from_entry)
    }

    pub(crate) fn continuation(&self) -> impl ExactSizeIterator<Item = Frame<Argument>> {
        self.entries(self.origin_end..self.end).map(Frame::from_entry)
    }

    pub(crate) fn record(&self) -> Option<u64> {
        self.has_record.then_some(self.record)
    }

    pub(crate) fn steps_done(&self) -> usize {
        self.cursor.into()
    }

    #[inline]
    fn entries(&self, range: Range<u8>) -> impl ExactSizeIterator<Item = (u16, Argument)> {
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
            .field("record", &self.has_record.then_some(self.record))
            .field("origin", &list(self.steps_end, self.origin_end))
            .field("continuation", &list(self.origin_end, self.end))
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
    fn from_entry((task, argument): (u16, Argument)) -> Self {
        Self { task: TaskId(task), argument }
    }
}

/// Identifies a primitive task within its [`Domain`](crate::Domain).
///
/// Ids follow the sorted names of the tasks, so the order of adding them does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TaskId(pub(crate) u16);

/// An open method: its next line, and the argument of its task.
#[derive(Clone, Copy)]
pub(crate) struct Frame<Argument> {
    pub(crate) next: u16,
    pub(crate) argument: Argument,
}

impl<Argument> Frame<Argument> {
    fn from_entry((next, argument): (u16, Argument)) -> Self {
        Self { next, argument }
    }
}
