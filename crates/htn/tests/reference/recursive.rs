//! The reference planner: recursive, copying everything so that there is nothing to undo, and
//! replanning with no pruning.

use std::cmp::Reverse;

use throng_htn::{Limits, PlanError};

use crate::network::{Kind, Network, Subtask, Table, Task};
use crate::trace::{Open, Trace, unfinished, without_old_rounds};

pub type Outcome = Result<Trace, PlanError>;

pub struct Reference<'a> {
    network: &'a Network,
    limits: Limits,
    seed: u64,
    pub work: u32,
    /// The choices of the running plan, which selectors keep to until another choice differs.
    running: &'a [(usize, usize)],
}

impl<'a> Reference<'a> {
    pub fn new(network: &'a Network, limits: Limits, seed: u64) -> Self {
        Self { network, limits, seed, work: 0, running: &[] }
    }

    /// Plans from within `origin`, or from the root if that is empty.
    pub fn plan(&mut self, origin: &[Open], state: usize) -> Outcome {
        let trace = Trace::starting_from(origin, state);
        if origin.is_empty() {
            return self.decompose(&[], (0, 0), state, &trace);
        }
        self.solve(trace.origin.clone(), state, trace)
    }

    pub fn replan(&mut self, running: &'a Trace, cursor: usize, state: usize) -> Outcome {
        let (origin, choices_done) = match cursor.checked_sub(1) {
            None => (&running.origin[..], 0),
            Some(step) => {
                (unfinished(self.network, &running.stacks[step]), running.choices_before[step])
            }
        };
        let around = &running.stacks[cursor];
        let is_under_way = |open: &&Open| open.under_way_at <= cursor;
        for (level, &open) in around.iter().take_while(is_under_way).enumerate() {
            let (kind, methods) = &self.network.compounds[open.task];
            let higher = if *kind == Kind::Ordered { open.method } else { 0 };
            for (method, data) in methods[..higher].iter().enumerate() {
                let task = Task::Compound(open.task);
                if self.attempt(task, &data.conditions, state, open.argument)? {
                    let origin = [&around[..level], &[Open { method, next: 0, ..open }]].concat();
                    match self.plan(&origin, state) {
                        Err(PlanError::NoPlan) => {}
                        outcome => return outcome,
                    }
                }
            }
        }
        self.running = &running.choices[choices_done..];
        let best = self.plan(origin, state)?;
        if best.choices[..] < *self.running { Ok(best) } else { Err(PlanError::NoPlan) }
    }

    fn solve(&mut self, mut stack: Vec<Open>, state: usize, mut trace: Trace) -> Outcome {
        while stack.pop_if(|open| open.next_subtask(self.network).is_none()).is_some() {}
        let subtask = stack.last_mut().and_then(|open| {
            let subtask = open.next_subtask(self.network);
            open.next += 1;
            Some((subtask?, *open))
        });
        let Some((Subtask::Call(task, formula), caller)) = subtask else {
            trace.stacks.push(without_old_rounds(self.network, &stack));
            return Ok(trace);
        };
        let argument = formula.map_or(caller.argument, |it| it.at(state, caller.argument));
        match task {
            Task::Compound(index) => self.decompose(&stack, (index, argument), state, &trace),
            Task::Primitive(index) => {
                let primitive = &self.network.primitives[index];
                if !self.attempt(task, &primitive.conditions, state, argument)? {
                    return Err(PlanError::NoPlan);
                }
                trace.steps.push((index, argument));
                trace.choices_before.push(trace.choices.len());
                trace.stacks.push(without_old_rounds(self.network, &stack));
                let effects = primitive.effects.iter();
                self.solve(stack, effects.fold(state, |state, it| it.0.at(state, argument)), trace)
            }
        }
    }

    fn decompose(
        &mut self,
        stack: &[Open],
        (task, argument): (usize, usize),
        state: usize,
        trace: &Trace,
    ) -> Outcome {
        let (named, limit) = (Task::Compound(task), self.limits.depth);
        if stack.len() >= limit.into() {
            return Err(PlanError::DepthLimit { task: named.name().into(), limit });
        }
        for method in self.order(task, state, argument, trace) {
            let conditions = &self.network.compounds[task].1[method].conditions;
            if self.attempt(named, conditions, state, argument)? {
                let first_step = trace.steps.len();
                let under_way_at = first_step + 1;
                let open = Open { task, method, next: 0, argument, under_way_at, first_step };
                let stack = [stack, &[open]].concat();
                let mut trace = trace.clone();
                trace.choices.push((task, method));
                trace.stacks_at_choices.push(without_old_rounds(self.network, &stack));
                match self.solve(stack, state, trace) {
                    Err(PlanError::NoPlan) => {}
                    outcome => return outcome,
                }
            }
        }
        Err(PlanError::NoPlan)
    }

    fn order(&self, task: usize, state: usize, argument: usize, trace: &Trace) -> Vec<usize> {
        let (kind, methods) = &self.network.compounds[task];
        let mut order: Vec<_> = (0..methods.len()).collect();
        match (kind, self.running.strip_prefix(&trace.choices[..])) {
            (Kind::Ordered, _) => {}
            (_, Some([(_, running), ..])) => order = vec![*running],
            (Kind::Utility, _) => {
                order.sort_by_key(|&method| Reverse(methods[method].score.at(state, argument)));
            }
            (Kind::Random, _) => {
                let tickets = |method: usize| vec![method; methods[method].weight as usize];
                let mut urn: Vec<_> = order.drain(..).flat_map(tickets).collect();
                let place = u64::from(trace.bits(self.network)) << 16 | task as u64;
                while !urn.is_empty() {
                    let untried = urn.iter().fold(0, |bits, method| bits | 1 << method);
                    let draw = [self.seed, place, untried].into_iter().fold(0, split_mix);
                    let drawn = urn[((u128::from(draw) * urn.len() as u128) >> 64) as usize];
                    urn.retain(|&method| method != drawn);
                    order.push(drawn);
                }
            }
        }
        order
    }

    fn attempt(
        &mut self,
        task: Task,
        conditions: &[Table],
        state: usize,
        argument: usize,
    ) -> Result<bool, PlanError> {
        let limit = self.limits.steps;
        if self.work >= limit.into() {
            return Err(PlanError::StepLimit { task: task.name().into(), limit });
        }
        self.work += 1;
        Ok(conditions.iter().all(|condition| condition.holds(state, argument)))
    }
}

fn split_mix(hash: u64, value: u64) -> u64 {
    let rounds = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
    let start = (hash ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    rounds.iter().fold(start, |bits, &(shift, factor)| (bits ^ bits >> shift).wrapping_mul(factor))
}
