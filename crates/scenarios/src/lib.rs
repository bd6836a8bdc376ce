//! Ready-made crowds. Each is a game written against the facade of `npc-sim` alone.
//!
//! ```
//! use throng_scenarios::{Scenario, Setup, Wander};
//!
//! let mut crowd = Wander::set_up(Setup::new(50).seed(7).radius(3))?;
//! for _ in 0..90 {
//!     Wander::tick(&mut crowd);
//! }
//! assert!(crowd.counters().arrivals >= 50);
//! # Ok::<(), throng_scenarios::SetupError>(())
//! ```

#![forbid(unsafe_code)]

mod crowd;
mod evacuate;
mod name;
mod scatter;
mod scenario;
mod school;
mod setup;
mod town;
mod wander;

pub use crowd::{Crowd, Visitor};
pub use evacuate::{Evacuate, EvacuationReport};
pub use name::{ScenarioName, UnknownScenario};
pub use scenario::{Room, Scenario, agent_id, agent_number};
pub use school::{Deed, School, SchoolFigures, SchoolReport};
pub use setup::{MAX_AGENTS, Setup, SetupError};
pub use town::town;
pub use wander::{Wander, WanderReport};

/// Runs the Rust in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/school.md")]
struct Manual;
