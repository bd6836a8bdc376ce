//! Systems and the tick of the Throng ECS.
//!
//! Depend on `throng`: only what that re-exports stays compatible.
//!
//! Its modules are a stack, and each imports only from those before it: `system`, `config`, `plan`,
//! `state`, `node`, `registry`, `executor`, `probe`, `errors`, `report`, `schedule`, `inspection`,
//! `app`. `fixed_step` stands alone.

mod app;
mod config;
mod costs;
mod errors;
mod executor;
mod fixed_step;
mod inspection;
mod node;
mod plan;
mod probe;
mod registry;
mod report;
mod schedule;
mod state;
mod system;

pub use app::definition::{App, Plugin};
pub use app::labels::{Frame, OnEnter, OnExit, ScheduleLabel, Tick};
pub use app::states::{DespawnOnExit, NextState, State, States, in_state};
pub use config::label::IntoLabel;
pub use config::set::{IntoSet, Set};
pub use config::system::{IntoSystem, SystemConfig, every, non_send};
pub use errors::SystemError;
pub use fixed_step::FixedStep;
pub use inspection::SystemOutline;
pub use probe::TickPart;
pub use report::{SystemTime, TickReport};
pub use schedule::Schedule;
pub use system::cosmetic::Cosmetic;
#[cfg(feature = "serde")]
pub use system::dynamic::{DynamicQueries, WithQuery, with_query};
pub use system::fetch::SystemParam;
pub use system::function::SystemFunction;
pub use system::output::SystemOutput;
pub use system::param_set::ParamSet;
pub use system::params::{Commands, CurrentTick, EventWriter, Hierarchy, Local, NonSend};
pub use system::resources::{Res, ResMut, resource_changed};
pub use system::single::Single;

/// What `#[derive(SystemParam)]` needs. It can change in any release.
#[doc(hidden)]
pub mod __params {
    pub use crate::system::derived::{FieldTypes, Fields, ParamStruct, require};
}
