//! The methods behind a running plan, by name.

use super::definition::Domain;
use crate::network::foreign_plan;
use crate::plan::{Event, OpenMethods, Plan, Replay};

/// A method that a plan chose. Given by [`Domain::reasons`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason<'a> {
    /// The compound task.
    pub task: &'a str,
    /// The method chosen for it.
    pub method: &'a str,
    /// Whether the current step, or the pause that the plan has reached, is part of this method.
    /// Of a task that ends by calling itself, only the latest round is.
    pub is_current: bool,
}

impl<State, Action, Argument: Copy + Default> Domain<State, Action, Argument> {
    /// The methods that `plan` chose, in the order of choosing, starting with those that it was
    /// resumed within. They are read from the plan, so they hold after the facts have changed.
    ///
    /// ```
    /// use throng_htn::{Compound, Domain, Method, Planner, Primitive};
    ///
    /// let domain: Domain<(), ()> = Domain::builder()
    ///     .compound(Compound::new("live").method(Method::new("keep fit").subtasks(["run"])))
    ///     .primitive(Primitive::new("run", ()))
    ///     .build("live")?;
    ///
    /// let reason = domain.reasons(&Planner::new().plan(&domain, &(), 0)?)[0];
    /// assert_eq!((reason.task, reason.method, reason.is_current), ("live", "keep fit", true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reasons(&self, plan: &Plan<Argument>) -> Vec<Reason<'_>> {
        if plan.record().is_none() {
            return Vec::new();
        }
        let reason_at = |line| {
            let method = &self.network.method_of(self.network.line(line)).name;
            Reason { task: &self.network.task_of(line).name, method, is_current: false }
        };
        let mut open = OpenMethods::new();
        let mut replay =
            Replay::new(&self.network, plan, &mut open).unwrap_or_else(|| foreign_plan());
        let mut reasons: Vec<_> =
            replay.open_methods().iter().map(|it| reason_at(it.next)).collect();
        let mut steps_passed = 0;
        while steps_passed <= plan.steps().len() {
            if let Event::Method(start) = replay.next_event().unwrap_or_else(|| foreign_plan()) {
                reasons.push(reason_at(start));
                continue;
            }
            if steps_passed == plan.steps_done() {
                for method in replay.open_methods() {
                    reasons[method.ordinal as usize].is_current = true;
                }
            }
            steps_passed += 1;
        }
        reasons
    }
}
