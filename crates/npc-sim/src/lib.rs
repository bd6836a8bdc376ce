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

// The layers, from the bottom up. Each imports only from those before it.
//
// base, prelude    ids, the clock, errors, and the trait of plugins
// map, sight       the grid, and what hides one cell from another
// cell_tries       things by position
// places           the nearest thing on foot
// sites            what can be claimed
// items, jobs      what can be carried, and what is to be done
// agents           who is where, and needs
// movement         paths, flow fields and walking
// presentation     where to draw
// intents          requests in progress, and who gets an agent's body
// bodies           solid agents, and who steps where
// passages         doors, links, and what edits of the map do to agents
// event_log        what the game is told
// actions          what an intent does
// behaviour        the rules, sensing and planning
// claims           who gets a site
// work             what agents do with items and jobs
// saves            patches, migrations and format 1
// pipeline         the list of plugins
// embed            the simulation in any world
// simulation       the facade

mod actions;
mod agents;
mod base;
mod behaviour;
mod bodies;
mod cell_tries;
mod claims;
pub mod embed;
mod event_log;
mod intents;
mod items;
mod jobs;
mod map;
mod movement;
mod passages;
mod pipeline;
mod places;
mod prelude;
mod presentation;
mod saves;
mod sight;
mod simulation;
mod sites;
mod work;

pub use actions::{
    Action, Destination, Effects, Escort, GoTo, Idle, Person, Progress, Request, Reserve, Role,
    Sit, Situation, Talk, UseObject,
};
pub use base::{
    ActionKind, AgeGroup, AgentKind, AgentKinds, AgentSpec, Animation, Budget, Counters, Data,
    Error, EventKind, Failure, Game, Gender, ItemChange, ItemId, ItemKind, JobChange, JobId,
    JobKind, JobKinds, LoadError, MAX_ORDERS, Need, Outcome, Priority, Random, RequestId, Settings,
    SiteId, Status,
};
pub use behaviour::{Domain, Operator, Rules, Vocabulary};
pub use event_log::Event;
pub use intents::{Slots, Turn};
pub use items::{Item, ItemChoice, ItemTotals};
pub use jobs::{Job, PostedJob};
pub use presentation::{Instance, Space, UpAxis};
pub use saves::{Format1Migration, Migration};
pub use simulation::{
    Agent, Audit, IntentView, PartyView, PlanView, ReloadError, Simulation, Snapshot, Standalone,
    SystemTime, Topic,
};
pub use sites::{Site, SiteChoice, SiteKind};
pub use throng::{FixedStep, LoadError as UnreadableSave, SaveError, SaveFile};
pub use throng_htn as htn;
pub use throng_nav as nav;
pub use throng_nav::Sight;
pub use throng_nav::{Door, Floor, Keys, Link, LinkId, LinkKind};
pub use uuid::Uuid;
pub use work::{HandleItem, Work};

/// Runs the Rust in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/npc-sim.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/behaviour-files.md")]
struct BehaviourFiles;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/jobs.md")]
struct ItemsAndJobs;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/movement.md")]
struct Movement;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bodies.md")]
struct Bodies;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/sites.md")]
struct SpotsAndQueues;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/orders.md")]
struct OrdersManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/sight.md")]
struct SightManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/buildings.md")]
struct Buildings;
