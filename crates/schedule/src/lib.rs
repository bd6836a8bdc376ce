//! Systems and the tick of the Throng ECS.
//!
//! Depend on `throng`: only what that re-exports stays compatible.
//!
//! Its modules are a stack, and each imports only from those before it: `system`, `config`, `plan`,
//! `state`, `node`, `registry`, `executor`, `errors`, `report`, `schedule`, `app`. `fixed_step`
//! stands alone.

mod app;
mod config;
mod errors;
mod executor;
mod fixed_step;
mod node;
mod plan;
mod registry;
mod report;
mod schedule;
mod state;
mod system;

pub use config::label::IntoLabel;
pub use config::set::Set;
pub use config::system::{IntoSystem, SystemConfig, every, non_send};
pub use fixed_step::FixedStep;
pub use report::{SystemTime, TickReport};
pub use schedule::Schedule;
pub use system::fetch::SystemParam;
pub use system::function::SystemFunction;
pub use system::params::{Commands, CurrentTick, EventWriter, Hierarchy, Local, NonSend};
pub use system::resources::{Res, ResMut};

#[doc(hidden)]
pub mod api;
pub use api::*;
