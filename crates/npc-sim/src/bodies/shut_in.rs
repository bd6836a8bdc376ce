//! The agents whom the busy have shut in, so that they can be woken when one of those leaves.

use std::collections::BTreeMap;

use crate::prelude::*;

/// With more cells freed in one tick, everybody is woken, and nobody is looked at twice.
const MANY_CELLS: usize = 64;

/// No agent rests for so many seconds after a failure.
const MEMORY_SECONDS: u64 = 120;

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.ShutIn")]
pub(crate) struct ShutIn(BTreeMap<Entity, Enclosure>);

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
struct Enclosure {
    /// Of a rectangle around the busy agents who were in the way.
    corners: [Cell; 2],
    since: u64,
    has_changed: bool,
}

impl ShutIn {
    /// Whether one of those who were last in the agent's way has left since.
    pub(crate) fn may_be_free(&self, agent: Entity) -> bool {
        self.0.get(&agent).is_some_and(|it| it.has_changed)
    }

    pub(super) fn add(&mut self, agent: Entity, corners: [Cell; 2], clock: &Clock) {
        self.0.insert(agent, Enclosure { corners, since: clock.tick, has_changed: false });
    }

    /// Takes in the cells on which an agent is no longer busy.
    pub(super) fn update(&mut self, freed: &[Cell], clock: &Clock) {
        let memory = MEMORY_SECONDS * u64::from(clock.ticks_per_second);
        if freed.is_empty() && !clock.tick.is_multiple_of(memory) {
            return;
        }
        self.0.retain(|_, it| {
            let [min, max] = it.corners;
            let is_inside = |cell: &Cell| {
                (min.x..=max.x).contains(&cell.x) && (min.y..=max.y).contains(&cell.y)
            };
            it.has_changed |= freed.len() > MANY_CELLS || freed.iter().any(is_inside);
            clock.tick.saturating_sub(it.since) < memory
        });
    }
}
