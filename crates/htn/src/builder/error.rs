//! Why a domain was refused.

use thiserror::Error;

/// A mistake in a domain, found by [`DomainBuilder::build`](crate::DomainBuilder::build).
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// A method names a task that was never added.
    #[error(
        "method `{method}` of task `{task}` uses `{subtask}`, which is not in the domain; \
         add that task or correct the name"
    )]
    UnknownSubtask {
        /// The compound task that has the method.
        task: String,
        /// The method that names the subtask.
        method: String,
        /// The name that matches no task.
        subtask: String,
    },
    /// Two tasks or slots, of any kind, have one name.
    #[error("two tasks are named `{task}`; rename one")]
    DuplicateTask {
        /// The repeated name.
        task: String,
    },
    /// Two methods of one task have one name.
    #[error("task `{task}` has two methods named `{method}`; rename one")]
    DuplicateMethod {
        /// The compound task.
        task: String,
        /// The repeated name.
        method: String,
    },
    /// A compound task has no method, so it could never be planned.
    #[error("compound task `{task}` has no method; add one (it may have no subtasks)")]
    NoMethod {
        /// The compound task.
        task: String,
    },
    /// The root of the domain, or of a sub-domain, names a task that was never added.
    #[error("the root task `{task}` is not in the domain; add that task or correct the name")]
    MissingRoot {
        /// The name given as the root.
        task: String,
    },
    /// The domain has more than 65,536 tasks.
    #[error("task `{task}` does not fit, as a domain holds 65,536 tasks; split the domain")]
    TooManyTasks {
        /// The first task over the limit, counting primitive tasks before compound ones.
        task: String,
    },
    /// The domain has more than 65,533 methods, subtasks and pauses in all.
    #[error(
        "task `{task}` does not fit, as a domain holds 65,533 methods, subtasks and pauses; \
         split the domain"
    )]
    TooManySubtasks {
        /// The first task over the limit, in the order of names.
        task: String,
    },
    /// The domain's methods have more than 65,535 conditions in all.
    #[error(
        "task `{task}` does not fit, as a domain's methods hold 65,535 conditions; split the domain"
    )]
    TooManyConditions {
        /// The first task over the limit, in the order of names.
        task: String,
    },
    /// A random or a utility task has more than 64 methods.
    #[error("task `{task}` selects among more than 64 methods; group them into subtasks")]
    TooManyMethods {
        /// The compound task.
        task: String,
    },
    /// A method of a utility task has no score.
    #[error("method `{method}` of utility task `{task}` has no score; give it one")]
    MissingScore {
        /// The compound task.
        task: String,
        /// The method.
        method: String,
    },
    /// A method has a score, but its task is not a utility task.
    #[error(
        "method `{method}` of task `{task}` has a score that nothing reads; \
         remove it, or make the task with `Compound::utility`"
    )]
    MisplacedScore {
        /// The compound task.
        task: String,
        /// The method.
        method: String,
    },
    /// A method has a weight, but its task is not a random task.
    #[error(
        "method `{method}` of task `{task}` has a weight that nothing reads; \
         remove it, or make the task with `Compound::random`"
    )]
    MisplacedWeight {
        /// The compound task.
        task: String,
        /// The method.
        method: String,
    },
    /// Every method of a random task has weight 0.
    #[error("every method of random task `{task}` has weight 0; raise one")]
    ZeroWeight {
        /// The compound task.
        task: String,
    },
    /// A sub-domain was plugged into a slot that was never declared.
    #[error("there is no slot `{slot}` to plug into; declare it or correct the name")]
    UnknownSlot {
        /// The slot's name.
        slot: String,
    },
    /// Two sub-domains were plugged into one slot.
    #[error("slot `{slot}` is plugged twice; give each sub-domain a slot of its own")]
    FilledSlot {
        /// The slot's name.
        slot: String,
    },
    /// Every method of a task recurses before it can finish or pause.
    #[error(
        "task `{task}` can never bottom out, as each of its methods recurses; \
         add a method that does not, or pause before the recursion"
    )]
    EndlessTask {
        /// A task that is part of the recursion.
        task: String,
    },
}
