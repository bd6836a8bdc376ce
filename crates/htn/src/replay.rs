//! Retraces how a plan was made, from its origin and its record, with no need of the state.
//!
//! A replay trusts nothing in the plan: it gives `None` if the domain could not have made it.

use crate::network::{AFTER_ROOT, Instruction, Network, ROOT};
use crate::plan::TaskId;
use crate::record::Record;
use crate::{Domain, Plan};

pub(crate) struct Replay<'a, State, Action, Argument> {
    network: &'a Network<State, Action, Argument>,
    /// Outermost first, without the methods that a later round of a loop has superseded.
    open: &'a mut Vec<OpenMethod<Argument>>,
    /// The next line when no method is open.
    outside: u16,
    recorded: u64,
    retraced: Record,
    entered: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct OpenMethod<Argument> {
    pub(crate) next: u16,
    /// Unknown if it was computed from the planning state.
    pub(crate) argument: Option<Argument>,
    /// Whether it is in the plan's origin, or superseded a method that was.
    pub(crate) from_origin: bool,
    /// Its place among all the methods of the origin and the record.
    pub(crate) ordinal: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Event {
    /// A method was entered at this line.
    Method(u16),
    Step(TaskId),
    Pause,
    Finish,
}

impl<'a, State, Action, Argument: Copy> Replay<'a, State, Action, Argument> {
    pub(crate) fn new(
        network: &'a Network<State, Action, Argument>,
        plan: &Plan<Argument>,
        open: &'a mut Vec<OpenMethod<Argument>>,
    ) -> Option<Self> {
        open.clear();
        let (recorded, retraced) = (plan.record()?, Record::default());
        let mut replay = Self { network, open, outside: ROOT, recorded, retraced, entered: 0 };
        let mut call = ROOT;
        for frame in plan.origin() {
            let line = network.lines.get(usize::from(frame.next))?;
            let is_called = network.line(call).instruction == Instruction::Compound(line.compound);
            if frame.next <= AFTER_ROOT || !is_called || network.method_of(line).weight == 0 {
                return None;
            }
            replay.outside = AFTER_ROOT;
            replay.enter(frame.next, Some(frame.argument), true);
            call = frame.next - 1;
        }
        // A search starts at the root, after a pause, or at the top of a method.
        let is_start = call == ROOT
            || matches!(network.line(call).instruction, Instruction::Pause | Instruction::End);
        (is_start && replay.open.len() == plan.origin().len()).then_some(replay)
    }

    pub(crate) fn open_methods(&self) -> &[OpenMethod<Argument>] {
        self.open
    }

    /// What the search did next. There is nothing more to ask after a pause or the finish.
    pub(crate) fn next_event(&mut self) -> Option<Event> {
        loop {
            let (next, argument) = match self.open.last_mut() {
                Some(method) => (&mut method.next, method.argument),
                None => (&mut self.outside, None),
            };
            let line = self.network.line(*next);
            *next += 1;
            match line.instruction {
                Instruction::Primitive(id) => return Some(Event::Step(id)),
                Instruction::Pause => return Some(Event::Pause),
                Instruction::End if self.open.pop().is_none() => return Some(Event::Finish),
                Instruction::End => {}
                Instruction::Compound(task) => {
                    let start = self.recorded_method(task)?;
                    self.enter(start, argument.filter(|_| line.argument.is_none()), false);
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

    /// Reads the choice for `task` from the record, and gives that method's first line.
    fn recorded_method(&mut self, task: u16) -> Option<u16> {
        let task = self.network.compound(task);
        let index = self.retraced.next_in(self.recorded, task.width);
        self.retraced.push(index, task.width);
        // No search enters more methods than the highest step limit allows.
        let most_entered = u32::from(u16::MAX) + Plan::CAPACITY as u32;
        let possible = self.retraced.length <= Plan::RECORD_BITS && self.entered < most_entered;
        task.methods.get(index).filter(|method| possible && method.weight > 0).map(|it| it.start)
    }

    fn enter(&mut self, next: u16, argument: Option<Argument>, mut from_origin: bool) {
        let open = self.open.iter().map(|method| method.next);
        if let Some(level) = self.network.superseded(open, self.network.line(next).compound) {
            from_origin = self.open[level].from_origin;
            self.open.truncate(level);
        }
        self.open.push(OpenMethod { next, argument, from_origin, ordinal: self.entered });
        self.entered += 1;
    }
}

impl<Argument: Copy> Plan<Argument> {
    /// Whether `domain` could have made this plan: its steps, record and pauses all agree with the
    /// domain's structure. Check this of a deserialized plan, and no later call panics over it.
    /// The values of arguments are the game's to check.
    ///
    /// ```
    /// use throng_htn::{Domain, Planner, Primitive};
    ///
    /// let bowing = || Domain::<(), ()>::builder().primitive(Primitive::new("bow", ()));
    /// let small = bowing().build("bow")?;
    /// let large = bowing().primitive(Primitive::new("wave", ())).build("wave")?;
    ///
    /// let plan = Planner::new().plan(&large, &(), 0)?;
    /// assert!(plan.fits(&large) && !plan.fits(&small));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fits<State, Action>(&self, domain: &Domain<State, Action, Argument>) -> bool {
        let mut open = Vec::new();
        let Some(mut replay) = Replay::new(&domain.network, self, &mut open) else {
            return self.record().is_none();
        };
        let continuation = self.continuation().map(|frame| frame.next);
        self.steps().all(|step| replay.next_step_or_end() == Some(Event::Step(step.task)))
            && matches!(replay.next_step_or_end(), Some(Event::Pause | Event::Finish))
            && replay.open.iter().map(|method| method.next).eq(continuation)
            && replay.retraced.bits == replay.recorded
    }
}
