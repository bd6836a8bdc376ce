//! A crowd of agents that plan, ask for actions and walk a grid map, on the Throng ECS.
//!
//! The state after any number of ticks depends on the map, the settings and the orders alone, never
//! on the number of threads.
//!
//! ```
//! use npc_sim::{Simulation, Wander, town_map};
//!
//! let mut simulation = Simulation::wander(town_map(), Wander { agents: 50, seed: 7, radius: 3 })?;
//! for _ in 0..90 {
//!     simulation.tick();
//! }
//! assert!(simulation.counters().arrivals >= 50);
//! assert!(simulation.agents().all(|agent| simulation.map().grid().is_open(agent.cell)));
//! # Ok::<(), npc_sim::SetupError>(())
//! ```

#![forbid(unsafe_code)]

mod agent;
mod counters;
mod order;
mod random;
mod route;
mod saves;
mod scenario;
mod simulation;
mod snapshot;
mod stages;
mod terrain;
mod town;
mod wander;

pub use agent::{Activity, Agent};
pub use counters::Counters;
pub use order::OrderError;
pub use saves::LoadError;
pub use scenario::Scenario;
pub use simulation::Simulation;
pub use snapshot::Snapshot;
pub use stages::walking::{CELLS_PER_SECOND, TICKS_PER_SECOND};
pub use town::town_map;
pub use wander::{SetupError, Wander};
