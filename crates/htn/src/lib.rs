//! A hierarchical task network (HTN) planner for crowds.
//!
//! A [`Domain`] describes one kind of agent and is shared by all of them. A [`Planner`] is the
//! scratch memory that turns a domain and one agent's state into a [`Plan`], 64 bytes that live on
//! the agent. The crate knows nothing of entities or ticks: the game carries out the actions.
//!
//! ```
//! use throng_htn::{Compound, Domain, Method, Planner, Primitive};
//!
//! #[derive(Clone)]
//! struct Villager {
//!     hungry: bool,
//!     has_food: bool,
//! }
//!
//! #[derive(Clone, Copy, Debug, PartialEq)]
//! enum Action { Buy, Eat, Rest }
//!
//! let domain: Domain<Villager, Action> = Domain::builder()
//!     .compound(
//!         Compound::new("live")
//!             .method(
//!                 Method::new("have a meal")
//!                     .condition("hungry", |villager: &Villager| villager.hungry)
//!                     .subtasks(["buy", "eat"]),
//!             )
//!             .method(Method::new("pass the time").subtasks(["rest"])),
//!     )
//!     .primitive(
//!         Primitive::new("buy", Action::Buy)
//!             .effect(|villager: &mut Villager| villager.has_food = true),
//!     )
//!     .primitive(
//!         Primitive::new("eat", Action::Eat)
//!             .condition("has food", |villager: &Villager| villager.has_food)
//!             .effect(|villager| *villager = Villager { hungry: false, has_food: false }),
//!     )
//!     .primitive(Primitive::new("rest", Action::Rest))
//!     .build("live")?;
//!
//! let mut villager = Villager { hungry: true, has_food: false };
//! let mut plan = Planner::new().plan(&domain, &villager, 0)?;
//!
//! let mut done = Vec::new();
//! while let Some(step) = plan.current() {
//!     assert_eq!(domain.unmet_condition(step, &villager), None);
//!     done.push(*domain.action(step));
//!     domain.apply_effects(step, &mut villager);
//!     plan.advance();
//! }
//! assert_eq!(done, [Action::Buy, Action::Eat]);
//! assert!(!villager.hungry);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

// From the bottom up: `mix` and `tasks`, `network`, `plan`, `search`, `domain`, and on top
// `builder`, `planner` and `text`.
mod builder;
mod domain;
mod mix;
mod network;
mod plan;
mod planner;
mod search;
mod tasks;
#[cfg(feature = "toml")]
mod text;

pub use builder::{BuildError, DomainBuilder};
pub use domain::{Domain, Reason};
pub use plan::{Plan, Step};
pub use planner::Planner;
pub use search::{Attempt, Explanation, Limits, PlanError, Verdict};
pub use tasks::{Compound, Method, Primitive};
#[cfg(feature = "toml")]
pub use text::{DomainFile, FileError, Vocabulary};

/// Runs the Rust in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/planner.md")]
struct Manual;
