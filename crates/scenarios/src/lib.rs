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
//!
//! From the bottom up: `common` to all scenarios; the scenarios `wander`, `evacuate`, `school` and `hospital`;
//! and `launch`, which chooses one at run time.

#![forbid(unsafe_code)]

mod common;
mod evacuate;
mod hospital;
mod launch;
mod school;
mod wander;

pub use common::{
    Bodies, MAX_AGENTS, Room, Scenario, Setup, SetupError, agent_id, agent_number, town, town_for,
};
pub use evacuate::{Evacuate, EvacuationReport};
pub use hospital::{Care, Hospital, HospitalFigures, HospitalReport};
pub use launch::{Crowd, ScenarioName, UnknownScenario, Visitor};
#[cfg(feature = "command-line")]
pub use launch::{CrowdOptions, InputError, LayerOptions};
pub use school::{Deed, School, SchoolFigures, SchoolReport};
pub use wander::{Wander, WanderReport};

/// Runs the Rust in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/school.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/hospital.md")]
struct HospitalManual;
