//! The scenario's types.

use std::collections::VecDeque;

use npc_sim::Game;
use npc_sim::nav::Cell;
use serde::{Deserialize, Serialize};

/// In the first tick every agent heads for the nearest exit, while cells on their routes close and
/// open. One that arrives is taken off the map.
///
/// A map that marks no exit gets eight, or one for every 100 solid agents if that is more. A solid
/// crowd that would take over a fifth of the town gets a [larger one](crate::town_for).
///
/// Ten times a second, a cell closes a few steps ahead of some walker, or an earlier one opens. After
/// ten seconds with no arrival, cells close behind walkers until someone arrives. The run is over when
/// all who can reach an exit have, and every cell is open again.
#[derive(Clone, Copy, Debug)]
pub struct Evacuate;

impl Game for Evacuate {
    const NAME: &'static str = "evacuate";
    /// Whether the agent has reached an exit.
    type Facts = bool;
    type Globals = ();
    type Records = Barriers;
    type Argument = ();
    /// An agent is at an exit.
    type Event = ();
}

/// The cells that the scenario has closed, in the order in which they open.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Barriers {
    pub(super) closed: VecDeque<Cell>,
    /// The first of them cuts a part of the map off, so it opens next.
    pub(super) has_cut: bool,
    pub(super) edits: u64,
    /// The counter of moving agents at the edit before.
    pub(super) moving_agent_ticks: u64,
    /// The counter of arrivals.
    pub(super) arrivals: u64,
    /// The tick since which that has stood still.
    pub(super) last_arrival_at: u64,
}
