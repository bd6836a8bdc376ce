//! Ready-made crowds. Each is a game written against the facade of `npc-sim` alone.
//!
//! ```
//! use throng_scenarios::{Scenario, Setup, Wander};
//!
//! let mut crowd = Wander::set_up(Setup { agents: 50, seed: 7, radius: 3, level: None })?;
//! for _ in 0..90 {
//!     Wander::tick(&mut crowd);
//! }
//! assert!(crowd.counters().arrivals >= 50);
//! # Ok::<(), throng_scenarios::SetupError>(())
//! ```

#![forbid(unsafe_code)]

mod evacuate;
mod scatter;
mod scenario;
mod school;
mod town;
mod wander;

pub use evacuate::{Evacuate, EvacuationReport};
pub use scenario::{MAX_AGENTS, Scenario, Setup, SetupError, agent_id, agent_number};
pub use school::{School, SchoolFigures, SchoolReport};
pub use town::town;
pub use wander::{Wander, WanderReport};
