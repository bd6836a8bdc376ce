//! Systems and the tick of the Throng ECS.
//!
//! Depend on `throng`: only what that re-exports stays compatible.

mod access;
mod config;
mod executor;
mod fixed_step;
mod graph;
mod keys;
mod member;
mod node;
mod order;
mod param;
mod params;
mod plan;
mod report;
mod schedule;
mod system;
mod thread_bound;

pub use config::{IntoLabel, IntoSystem, Set, SystemConfig, every, non_send};
pub use fixed_step::FixedStep;
pub use param::SystemParam;
pub use params::{Commands, CurrentTick, EventWriter, Hierarchy, Local, NonSend, Res, ResMut};
pub use report::{SystemTime, TickReport};
pub use schedule::Schedule;
pub use system::SystemFunction;
