//! The facade. `facade` defines [`Simulation`], and each other file adds a group of methods to it.

mod agents;
mod audit;
mod building;
mod environment;
mod explanation;
mod facade;
mod facing;
mod frame;
mod items;
mod jobs;
mod orders;
mod parties;
mod reloading;
mod saves;
mod sight;
mod views;

pub use self::audit::Audit;
pub use self::explanation::Topic;
pub use self::facade::{Simulation, Standalone, SystemTime};
pub use self::parties::PartyView;
pub use self::reloading::ReloadError;
pub use self::saves::Snapshot;
pub use self::views::{Agent, IntentView, PlanView};
