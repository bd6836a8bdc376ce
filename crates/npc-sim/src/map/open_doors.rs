//! The doors that stand open, or are being opened.
//!
//! A step into a door that is not open takes longer by the door's time to open, which is what searches
//! reckon with. Those who come while it is open walk straight through.

use std::collections::BTreeMap;

use crate::prelude::*;

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.OpenDoors")]
pub(crate) struct OpenDoors(pub(crate) BTreeMap<Cell, Swing>);

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Swing {
    /// The agent that opens it, until that one is through.
    pub(crate) opener: Option<Entity>,
    /// The door's time to open, in steps.
    pub(crate) steps: u8,
    /// The first tick in which it is open, and the first in which it is shut again.
    pub(crate) opens_at: u64,
    pub(crate) shuts_at: u64,
}

impl OpenDoors {
    #[inline]
    pub(crate) fn is_open(&self, cell: Cell, tick: u64) -> bool {
        self.0.get(&cell).is_some_and(|swing| swing.opens_at <= tick)
    }

    /// The agents who are opening a door, each with the share of its step that this takes.
    pub(crate) fn openers(&self, grid: &Grid) -> BTreeMap<Entity, f32> {
        let share = |cell, steps: u8| {
            f32::from(steps) / (f32::from(steps) + f32::from(grid.cost(cell).get()))
        };
        self.0.iter().filter_map(|(&cell, it)| Some((it.opener?, share(cell, it.steps)))).collect()
    }

    /// How much less than the map says it costs to enter `cell` now.
    #[inline]
    pub(crate) fn saving(&self, cell: Cell, tick: u64) -> u8 {
        self.0.get(&cell).filter(|swing| swing.opens_at <= tick).map_or(0, |swing| swing.steps)
    }
}
