//! Checking a plan that comes from a file.

use super::{Plan, TaskId};
use crate::Domain;

/// The fields of a [`Plan`], before they are known to keep its invariant.
#[derive(serde::Deserialize)]
#[serde(rename = "Plan")]
pub(super) struct UncheckedPlan {
    steps: [TaskId; Plan::CAPACITY],
    len: u8,
    cursor: u8,
}

impl TryFrom<UncheckedPlan> for Plan {
    type Error = &'static str;

    fn try_from(UncheckedPlan { steps, len, cursor }: UncheckedPlan) -> Result<Self, Self::Error> {
        let plan = steps.get(..len.into()).and_then(Self::from_steps).filter(|_| cursor <= len);
        plan.map(|plan| Self { cursor, ..plan })
            .ok_or("the plan's length or cursor is out of range")
    }
}

impl Plan {
    /// Whether `domain` has every step. Check this of a deserialized plan, as a domain panics over
    /// a step that it lacks. Needs the feature `serde`.
    ///
    /// ```
    /// use throng_htn::{Domain, Planner, Primitive};
    ///
    /// let waving = || Domain::builder().primitive(Primitive::new("wave", ()));
    /// let small = waving().build("wave")?;
    /// let large = waving().primitive(Primitive::new("bow", ())).build("bow")?;
    ///
    /// let plan = Planner::new().plan(&large, &())?;
    /// assert!(plan.fits(&large) && !plan.fits(&small));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fits<State, Action>(&self, domain: &Domain<State, Action>) -> bool {
        self.steps().iter().all(|step| usize::from(step.0) < domain.primitives.len())
    }
}
