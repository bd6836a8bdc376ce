//! An inspector on [egui] for games on Throng. It shows entities, resources, archetypes, systems,
//! commands and saves. It can pause a game, scrub back through time, and find the tick and the system
//! that last changed a value. Looking changes no state hash.
//!
//! ```
//! use std::time::Duration;
//! use throng::prelude::*;
//! use throng_inspector::{Inspector, egui};
//!
//! let (mut game, mut inspector) = (App::new(), Inspector::new(30)); // Ticks a second.
//! # let (context, elapsed) = (egui::Context::default(), Duration::from_millis(40));
//! # let mut output = context.run_ui(Default::default(), |ui| {
//! // In each frame, in place of the game's own ticks:
//! inspector.advance(&mut game, elapsed);
//! egui::Window::new("Inspector").show(ui.ctx(), |ui| inspector.show(ui, &mut game));
//! # });
//! # output.textures_delta.clear();
//! assert!(game.world().current_tick() > 0);
//! ```
//!
//! With the feature `npc-sim`, it also shows the map and the agents of a `Simulation`.
//!
//! From the bottom up: `text`, the `crowd`, the `subject`, its `data`, `time`, the `action`s that the
//! `panels` ask for, and the `inspector`, which carries them out.

#![forbid(unsafe_code)]

mod action;
#[cfg(feature = "npc-sim")]
mod crowd;
mod data;
mod inspector;
mod panels;
mod subject;
mod text;
mod time;

#[cfg(feature = "npc-sim")]
pub use crowd::{Crowd, Room};
pub use egui;
pub use inspector::Inspector;
pub use subject::Subject;

/// Compiles the Rust in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/inspector.md")]
struct Manual;
