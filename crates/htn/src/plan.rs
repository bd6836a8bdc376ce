//! A plan: the steps that an agent will take, and how far it has come.
//!
//! Invariant: `cursor <= len <= CAPACITY`, and slots from `len` on are zero, so the derived
//! equality and hash see nothing but the steps and the cursor.

#[cfg(feature = "serde")]
mod serialized;

use std::fmt;

/// A sequence of primitive tasks and a cursor, in 32 bytes of plain data.
///
/// The default plan is empty, and so already finished. Plans are equal when their steps and their
/// progress are.
///
/// ```
/// use throng_htn::{Domain, Plan, Planner, Primitive};
///
/// let domain = Domain::builder().primitive(Primitive::new("wave", ())).build("wave")?;
///
/// let mut plan = Plan::default();
/// assert!(plan.is_finished());
/// plan = Planner::new().plan(&domain, &())?;
/// assert_eq!(plan.current().map(|step| domain.name(step)), Some("wave"));
/// plan.advance();
/// assert!(plan.is_finished());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "serialized::UncheckedPlan"))]
pub struct Plan {
    steps: [TaskId; Self::CAPACITY],
    len: u8,
    cursor: u8,
}

impl Plan {
    /// The most steps that a plan holds.
    pub const CAPACITY: usize = 15;

    /// A plan at the first of `steps`, or `None` if they do not fit.
    #[inline]
    pub(crate) fn from_steps(steps: &[TaskId]) -> Option<Self> {
        let mut plan = Self::default();
        plan.steps.get_mut(..steps.len())?.copy_from_slice(steps);
        plan.len = u8::try_from(steps.len()).ok()?;
        Some(plan)
    }

    /// The step to carry out now, or `None` if the plan is finished.
    #[inline]
    pub fn current(&self) -> Option<TaskId> {
        self.steps().get(usize::from(self.cursor)).copied()
    }

    /// Moves past the current step. Does nothing to a finished plan.
    #[inline]
    pub fn advance(&mut self) {
        if !self.is_finished() {
            self.cursor += 1;
        }
    }

    /// Whether no step is left.
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.cursor == self.len
    }

    /// Every step in order, including those already done.
    #[inline]
    pub fn steps(&self) -> &[TaskId] {
        &self.steps[..usize::from(self.len)]
    }
}

impl Default for Plan {
    #[inline]
    fn default() -> Self {
        Self { steps: [TaskId(0); Self::CAPACITY], len: 0, cursor: 0 }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Plan")
            .field("steps", &self.steps())
            .field("cursor", &self.cursor)
            .finish()
    }
}

/// Identifies a primitive task within its [`Domain`](crate::Domain).
///
/// Ids follow the order in which primitive tasks were added, so they are the same on every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TaskId(pub(crate) u16);
