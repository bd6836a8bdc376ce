//! The planner that a game keeps: limits, and the memory that searches reuse.

use std::fmt;

use crate::search::{Scratch, Search};
use crate::{Domain, Plan, PlanError};

/// Reusable scratch memory for planning. Keep one for each job that plans, not for each agent.
///
/// A planner serves any domain over `State`. Its answer depends only on the domain, the state and
/// the [`Limits`], never on earlier calls, even one in which a condition or an effect panicked.
///
/// ```
/// use throng_htn::{Domain, PlanError, Planner, Primitive};
///
/// let pay = Primitive::new("pay", ()).condition("has a coin", |coins: &u32| *coins > 0);
/// let domain = Domain::builder().primitive(pay).build("pay")?;
///
/// let mut planner = Planner::new();
/// assert_eq!(planner.plan(&domain, &0), Err(PlanError::NoPlan));
/// assert_eq!(planner.plan(&domain, &5)?.steps().len(), 1);
/// assert_eq!(planner.work(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Planner<State> {
    limits: Limits,
    scratch: Scratch<State>,
}

impl<State> Planner<State> {
    /// A planner with the default [`Limits`].
    pub fn new() -> Self {
        Self::with_limits(Limits::default())
    }

    /// A planner with the given limits. It reserves all the memory that it will ever use: a
    /// `State` and about 100 bytes for each of [`Limits::steps`].
    pub fn with_limits(limits: Limits) -> Self {
        Self { limits, scratch: Scratch::new(limits) }
    }

    /// Finds the first plan for the domain's root task, searching depth first in method order.
    ///
    /// When a condition fails, the search undoes effects back to the latest task with a method
    /// left to try, even one that had already been decomposed in full. A plan with no steps is a
    /// success. Nothing is allocated, unless by `State::clone` or the domain's own closures.
    ///
    /// # Errors
    ///
    /// [`PlanError::NoPlan`] if no decomposition fits `state`. A limit or an overlong plan ends
    /// the search with its own error: falling back on a later method would hide the mistake.
    pub fn plan<Action>(
        &mut self,
        domain: &Domain<State, Action>,
        state: &State,
    ) -> Result<Plan, PlanError>
    where
        State: Clone,
    {
        Search::new(domain, state, self.limits, &mut self.scratch).run()
    }

    /// The search steps taken by the latest call to [`plan`](Self::plan), successful or not: one
    /// for each method and each primitive task tried. Unlike time, it is the same on every run,
    /// so a game can budget by it and stay deterministic.
    pub fn work(&self) -> u32 {
        self.scratch.work().into()
    }
}

impl<State> Default for Planner<State> {
    fn default() -> Self {
        Self::new()
    }
}

impl<State> fmt::Debug for Planner<State> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Planner").field("limits", &self.limits).finish_non_exhaustive()
    }
}

/// Bounds on one search, which turn endless recursion or backtracking into an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How deeply compound tasks may nest, counting a compound root as 1. The default is 32.
    pub depth: u16,
    /// How many methods and primitive tasks may be tried. The default is 1,024.
    pub steps: u16,
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 32, steps: 1024 }
    }
}
