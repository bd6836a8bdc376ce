//! Exports.
pub use crate::app::definition::{App, Plugin};
pub use crate::app::labels::{Frame, OnEnter, OnExit, ScheduleLabel, Tick};
pub use crate::app::states::{DespawnOnExit, NextState, State, States, in_state};
pub use crate::config::set::IntoSet;
