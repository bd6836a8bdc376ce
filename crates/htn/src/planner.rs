//! The planner that a game keeps: limits, and the memory that searches reuse.

use std::fmt;

use crate::domain::Domain;
use crate::network::foreign_plan;
use crate::plan::{Ending, Frame, OpenMethod, Plan, Replay};
use crate::search::{Explanation, Limits, Observer, PlanError, Problem, Scratch};

/// Reusable scratch memory for planning. Keep one for each job that plans, not for each agent.
///
/// A planner serves any domain over `State` and `Argument`. Its answer depends only on what it is
/// given and on its [`Limits`], never on earlier calls, even one in which a closure panicked.
/// Planning, replanning and resuming allocate nothing, unless `State::clone` or a closure does.
/// The state is cloned for each search, each method that is not the last to try, and a few times
/// for each step with effects, so keep it small.
///
/// ```
/// use throng_htn::{Domain, PlanError, Planner, Primitive};
///
/// let pay = Primitive::new("pay", ()).condition("has a coin", |coins: &u32| *coins > 0);
/// let domain: Domain<u32, ()> = Domain::builder().primitive(pay).build("pay")?;
///
/// let mut planner = Planner::new();
/// assert_eq!(planner.plan(&domain, &0, 0), Err(PlanError::NoPlan));
/// assert_eq!(planner.plan(&domain, &5, 0)?.steps().len(), 1);
/// assert_eq!(planner.work(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Planner<State, Argument = ()> {
    limits: Limits,
    scratch: Scratch<State, Argument>,
}

impl<State, Argument> Planner<State, Argument> {
    /// A planner with the default [`Limits`].
    pub fn new() -> Self {
        Self::with_limits(Limits::default())
    }

    /// A planner with the given limits. It reserves all the memory that it will ever use: a
    /// `State`, four arguments and about 100 bytes for each of [`Limits::steps`].
    pub fn with_limits(limits: Limits) -> Self {
        Self { limits, scratch: Scratch::new(limits) }
    }

    /// The search steps taken by the latest call, successful or not: one for each method and each
    /// primitive task tried. Unlike time, it is the same on every run, so a game can budget by it
    /// and stay deterministic. It is at most [`Domain::max_work`].
    pub fn work(&self) -> u32 {
        self.scratch.work.into()
    }
}

impl<State: Clone, Argument: Copy + Default> Planner<State, Argument> {
    /// Finds the first plan for the domain's root task, searching depth first as far as the first
    /// [pause](crate::Method::pause). `seed` decides the draws of random tasks.
    ///
    /// When a condition fails, the search undoes effects back to the latest task with a method
    /// left to try, even one that had already been decomposed in full. A plan with no steps is a
    /// success. One that is too long for a [`Plan`] is searched whole, and its first part is given,
    /// ending in a pause.
    ///
    /// # Errors
    ///
    /// [`PlanError::NoPlan`] if no decomposition fits `state`. A limit ends the search
    /// with its own error: falling back on a later method would hide the mistake.
    pub fn plan<Action>(
        &mut self,
        domain: &Domain<State, Action, Argument>,
        state: &State,
        seed: u64,
    ) -> Result<Plan<Argument>, PlanError> {
        self.begin(domain, state, seed).search(&mut self.scratch, None, &mut ())
    }

    /// Finds a plan of strictly higher priority than `running`, or `None` if there is none.
    ///
    /// Plans compare at the first task for which they chose different methods, and the earlier
    /// method wins. Methods that cannot win are not tried. The methods of a random or a utility
    /// task are of equal priority, so it keeps its running method unless an earlier choice has
    /// already won. Every plan outranks [`Plan::default`].
    ///
    /// What is done stays done: the new plan begins with a higher method of a task around the
    /// current step, or else at that step.
    ///
    /// # Errors
    ///
    /// Those of [`plan`](Self::plan), except [`PlanError::NoPlan`].
    ///
    /// # Panics
    ///
    /// May panic if `running` does not [fit](Plan::fits) the domain.
    pub fn replan<Action>(
        &mut self,
        domain: &Domain<State, Action, Argument>,
        state: &State,
        seed: u64,
        running: &Plan<Argument>,
    ) -> Result<Option<Plan<Argument>>, PlanError> {
        match self.begin(domain, state, seed).outrank(running, &mut self.scratch) {
            Err(PlanError::NoPlan) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Plans what follows the pause that `paused` has reached, as far as the next one. The methods
    /// chosen before the pause stand.
    ///
    /// # Errors
    ///
    /// Those of [`plan`](Self::plan), and [`PlanError::NotPaused`] unless [`Plan::is_paused`].
    ///
    /// # Panics
    ///
    /// May panic if `paused` does not [fit](Plan::fits) the domain.
    pub fn resume<Action>(
        &mut self,
        domain: &Domain<State, Action, Argument>,
        state: &State,
        seed: u64,
        paused: &Plan<Argument>,
    ) -> Result<Plan<Argument>, PlanError> {
        let problem = self.begin(domain, state, seed);
        if !paused.is_paused() {
            return Err(PlanError::NotPaused);
        }
        let Scratch { origin, open, .. } = &mut self.scratch;
        if paused.ending == Ending::Format1 {
            origin.extend(paused.bindings().map(|(next, argument)| Frame { next, argument }));
        } else {
            Replay::new(&domain.network, paused, open)
                .and_then(|mut replay| replay.seek(paused.steps_done()))
                .unwrap_or_else(|| foreign_plan());
            origin.extend(open.iter().map(OpenMethod::frame));
        }
        problem.search(&mut self.scratch, None, &mut ())
    }

    /// Searches as [`plan`](Self::plan) does, and tells what was tried. This allocates.
    ///
    /// ```
    /// use throng_htn::{Domain, Planner, Primitive, Verdict};
    ///
    /// let pay = Primitive::new("pay", ()).condition("has a coin", |coins: &u32| *coins > 0);
    /// let domain: Domain<u32, ()> = Domain::builder().primitive(pay).build("pay")?;
    ///
    /// let explanation = Planner::new().explain(&domain, &0, 0);
    /// let condition = "has a coin".to_owned();
    /// assert_eq!(explanation.attempts[0].verdict, Verdict::Failed { condition });
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain<Action>(
        &mut self,
        domain: &Domain<State, Action, Argument>,
        state: &State,
        seed: u64,
    ) -> Explanation<Argument> {
        let mut attempts = Vec::new();
        let outcome =
            self.begin(domain, state, seed).search(&mut self.scratch, None, &mut attempts);
        if outcome.is_err() {
            attempts.backtracked(0);
        }
        Explanation { attempts, outcome }
    }

    fn begin<'a, Action>(
        &mut self,
        domain: &'a Domain<State, Action, Argument>,
        state: &'a State,
        seed: u64,
    ) -> Problem<'a, State, Action, Argument> {
        self.scratch.work = 0;
        self.scratch.origin.clear();
        Problem { network: &domain.network, state, seed, limits: self.limits }
    }
}

impl<State, Argument> Default for Planner<State, Argument> {
    fn default() -> Self {
        Self::new()
    }
}

impl<State, Argument> fmt::Debug for Planner<State, Argument> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Planner").field("limits", &self.limits).finish_non_exhaustive()
    }
}
