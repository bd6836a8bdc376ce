//! A crowd of agents that sense, plan and act on a grid map. A game writes behaviour, and sees no
//! entity, component or query.
//!
//! The state after any number of ticks depends on the rules, the map, the settings and the game's
//! calls alone, never on the number of threads.
//!
//! ```
//! use std::time::Duration;
//! use npc_sim::htn::{Compound, Method, Primitive};
//! use npc_sim::nav::{Cell, Grid};
//! use npc_sim::*;
//!
//! struct Inn;
//!
//! impl Game for Inn {
//!     const NAME: &'static str = "inn";
//!     type Facts = bool; // Whether the agent is tired.
//!     type Globals = ();
//!     type Records = ();
//!     type Argument = ();
//!     type Event = ();
//! }
//!
//! const GUEST: AgentKind = AgentKind::custom(0);
//! const ENERGY: Need = Need::new(0);
//!
//! let rest = Operator::request(|_, _, _| {
//!     let seat = SiteChoice::AnyNear(SiteKind::SEAT, 20);
//!     Some(Request::sit(seat, Duration::from_secs(5)).restoring(ENERGY, Need::FULL))
//! });
//! let tired = Method::new("tired").condition("is tired", |tired: &bool| *tired).subtasks(["rest"]);
//! let domain = Domain::<Inn>::builder()
//!     .compound(Compound::new("live").method(tired).method(Method::new("fresh").subtasks(["stand"])))
//!     .primitive(Primitive::new("rest", rest))
//!     .primitive(Primitive::new("stand", Operator::wait()))
//!     .build("live")?;
//! let rules = Rules::new()
//!     .kind(GUEST, "guest", domain)
//!     .need(ENERGY, "energy", Duration::from_secs(10))
//!     .sensor(|situation, tired| *tired = situation.me().need(ENERGY) < Need::FULL / 2);
//!
//! let mut inn = Simulation::new(rules, Grid::from_fn(8, 8, |_| true)?, Settings::default())?;
//! let (guest, bench) = (Uuid::from_u128(1), Cell::new(6, 2));
//! inn.add_site(Site::new(SiteKind::SEAT, bench))?;
//! inn.create(AgentSpec::new(guest, GUEST).at(Cell::new(0, 0)))?;
//!
//! while inn.time() < Duration::from_secs(10) {
//!     inn.tick();
//! }
//! let agent = inn.agent(guest)?;
//! assert_eq!((agent.cell, agent.animation), (Some(bench), Animation::SIT));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod actions;
mod agent;
mod behaviour;
mod changes;
mod clock;
mod counters;
pub mod embed;
mod error;
mod events;
mod game;
mod intents;
mod movement;
mod on_foot;
mod pipeline;
mod presentation;
mod random;
mod rules;
mod saves;
mod settings;
mod sharing;
mod simulation;
mod sites;
mod situation;
mod space;
mod terrain;
mod unhashed;

pub use actions::{
    Action, ActionKind, Effects, GoTo, Idle, Progress, Reserve, Sit, Talk, UseObject,
};
pub use agent::{AgeGroup, AgentKind, AgentSpec, Gender, Need};
pub use behaviour::{Domain, Operator};
pub use counters::Counters;
pub use error::Error;
pub use events::{Event, EventKind};
pub use game::{Data, Game};
pub use intents::{
    Destination, Failure, MAX_ORDERS, Outcome, Priority, Request, RequestId, Slots, Status,
};
pub use presentation::{Animation, Instance};
pub use random::Random;
pub use rules::Rules;
pub use saves::{Format1Migration, LoadError, Migration};
pub use settings::{Budget, Settings};
pub use simulation::{
    Agent, Audit, IntentView, PlanView, Simulation, Snapshot, Standalone, SystemTime,
};
pub use sites::{Site, SiteChoice, SiteId, SiteKind};
pub use situation::{Person, Situation};
pub use space::{Space, UpAxis};
pub use throng::{FixedStep, LoadError as UnreadableSave, SaveError, SaveFile};
pub use throng_htn as htn;
pub use throng_nav as nav;
pub use uuid::Uuid;

/// Runs the Rust in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/npc-sim.md")]
struct Manual;
