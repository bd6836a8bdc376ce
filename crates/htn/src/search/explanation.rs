//! An account of one search, for people and for tools.

use std::fmt;

use super::problem::PlanError;
use crate::plan::Plan;

/// Everything that a search tried, and what came of it. Made by
/// [`Planner::explain`](crate::Planner::explain), and displayed as an indented account in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation<Argument = ()> {
    /// One entry for each search step, in order.
    pub attempts: Vec<Attempt>,
    /// What [`Planner::plan`](crate::Planner::plan) gives for the same state and seed.
    pub outcome: Result<Plan<Argument>, PlanError>,
}

/// A method or a primitive task that a search tried.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attempt {
    /// The number of compound tasks around the task.
    pub depth: u16,
    /// The task's name.
    pub task: String,
    /// The method's name, or `None` for a primitive task.
    pub method: Option<String>,
    /// What came of it.
    pub verdict: Verdict,
}

/// What came of an [`Attempt`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is part of the plan.
    Chosen,
    /// One of its own conditions was false.
    Failed {
        /// The name of that condition.
        condition: String,
    },
    /// Its conditions held, but the search failed further on and undid it.
    Abandoned,
}

/// Follows a search as it goes. `()` ignores it, and so costs an ordinary search nothing.
pub(crate) trait Observer {
    /// One search step: a method or a primitive task was tried, and `unmet` ruled it out.
    fn tried(&mut self, _depth: u16, _task: &str, _method: Option<&str>, _unmet: Option<&str>) {}

    /// Everything after the first `kept` search steps was undone.
    fn backtracked(&mut self, _kept: usize) {}
}

impl Observer for () {}

impl Observer for Vec<Attempt> {
    fn tried(&mut self, depth: u16, task: &str, method: Option<&str>, unmet: Option<&str>) {
        let verdict =
            unmet.map_or(Verdict::Chosen, |name| Verdict::Failed { condition: name.into() });
        self.push(Attempt { depth, task: task.into(), method: method.map(Into::into), verdict });
    }

    fn backtracked(&mut self, kept: usize) {
        for attempt in self[kept..].iter_mut().filter(|it| it.verdict == Verdict::Chosen) {
            attempt.verdict = Verdict::Abandoned;
        }
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.method {
            Some(method) => write!(formatter, "`{}` by `{method}`: ", self.task)?,
            None => write!(formatter, "`{}`: ", self.task)?,
        }
        match &self.verdict {
            Verdict::Chosen => formatter.write_str("chosen"),
            Verdict::Failed { condition } => write!(formatter, "fails on `{condition}`"),
            Verdict::Abandoned => formatter.write_str("given up after a later failure"),
        }
    }
}

impl<Argument: Copy> fmt::Display for Explanation<Argument> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for attempt in &self.attempts {
            writeln!(formatter, "{}{attempt}", "  ".repeat(attempt.depth.into()))?;
        }
        match &self.outcome {
            Ok(plan) => {
                let length = plan.steps().len();
                let plural = if length == 1 { "" } else { "s" };
                let pause = if plan.ends_in_pause() { ", then a pause" } else { "" };
                write!(formatter, "the plan has {length} step{plural}{pause}")
            }
            Err(error) => write!(formatter, "{error}"),
        }
    }
}
