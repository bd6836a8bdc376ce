//! The scenario's records as the first release saved them. They are read by position, so their
//! fields never change in order or in type.

use npc_sim::Format1Migration;
use serde::{Deserialize, Serialize};

use super::game::Evacuate;

pub(super) fn migration() -> Format1Migration<Evacuate> {
    Format1Migration::from_version(1).records(|old: Barriers| old)
}

#[derive(Serialize, Deserialize)]
struct Barriers {
    /// The x and y of each cell.
    closed: Vec<(u16, u16)>,
    has_cut: bool,
    edits: u64,
    moving_agent_ticks: u64,
    arrivals: u64,
    last_arrival_at: u64,
}
