//! The pipeline from a plan to a drawn position, one module for each stage.
//!
//! An intent is an entity, so it exists only after the sync point. The tick therefore begins in the
//! middle of the pipeline, with the intents of the tick before, and ends with new requests. All
//! other links are events and enable bits, which act within a tick. An agent that arrives in one
//! tick thus walks again in the next.

pub(crate) mod behaviour;
pub(crate) mod intent;
pub(crate) mod outcome;
pub(crate) mod pathfinding;
pub(crate) mod presentation;
pub(crate) mod request;
pub(crate) mod slots;
pub(crate) mod task;
#[cfg(test)]
mod tests;
pub(crate) mod walking;

use throng::Schedule;

/// Each system reads what an earlier one writes, so the order of adding is the order of running.
///
/// Saves hold a system's state under its name, so a new name needs a `rename` in the schema.
pub(crate) fn schedule() -> Schedule {
    Schedule::new()
        .add(intent::bid_for_slots)
        .add(slots::grant_slots)
        .add(pathfinding::find_paths)
        .add(walking::walk)
        .add(presentation::interpolate)
        .add(outcome::finish_intents)
        .add(task::finish_tasks)
        .add(behaviour::plan)
        .add(task::start_tasks)
        .add(request::spawn_intents)
}
