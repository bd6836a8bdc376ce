//! The agents that are on a link.

use std::collections::BTreeMap;

use throng_nav::{LinkId, LinkKind};

use super::stride::Stride;
use crate::map::Terrain;
use crate::prelude::*;

/// By agent. One that has been removed or moved since the last tick is still listed.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Rides")]
pub(crate) struct Rides(pub(crate) BTreeMap<Entity, Ride>);

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Ride {
    pub(crate) link: LinkId,
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    /// The tick in which it began, and that in which it ends if there is room to get off.
    pub(crate) since: u64,
    pub(crate) until: u64,
}

impl Rides {
    /// The ride of an agent with this stride.
    #[inline]
    pub(crate) fn of(&self, agent: Entity, stride: &Stride) -> Option<&Ride> {
        if stride.flags.is_on_link() { self.0.get(&agent) } else { None }
    }

    /// The rides under way in `world`.
    pub(crate) fn all(world: &World) -> impl Iterator<Item = &Ride> {
        let rides = world.resource::<Self>();
        rides.0.keys().filter_map(|&agent| rides.of(agent, world.get(agent)?))
    }
}

impl Ride {
    /// Whether the agent stands still meanwhile.
    pub(crate) fn is_carried(&self, map: &NavMap) -> bool {
        map.link(self.link).is_some_and(|link| link.kind == LinkKind::Lift)
    }

    /// How much of it is done, from 0 to 1, when `fraction` of the tick `now` has passed.
    pub(crate) fn share(&self, now: u64, fraction: f32) -> f32 {
        let ticks = now.saturating_sub(self.since) as f32 + fraction - 1.0;
        // In its last tick the agent is drawn on the stop already.
        (ticks / self.until.saturating_sub(self.since).saturating_sub(1).max(1) as f32)
            .clamp(0.0, 1.0)
    }
}

pub(super) fn check_rides(world: &mut World) -> LoadResult {
    let (rides, grid) = (world.resource::<Rides>(), world.resource::<Terrain>().0.grid());
    let is_on_map = |ride: &Ride| grid.contains(ride.from) && grid.contains(ride.to);
    require(rides.0.values().all(is_on_map), "a link leads off the map")?;
    let latest = world.resource::<Clock>().tick + u64::from(Stride::MOST_TICKS);
    require(rides.0.values().all(|ride| ride.until <= latest), "a ride on a link never ends")?;
    for (agent, id, stride) in world.query::<(Entity, &AgentId, &Stride)>().iter() {
        let is_known = !stride.flags.is_on_link() || rides.0.contains_key(&agent);
        require_of(id, is_known, "is on no known link")?;
    }
    Ok(())
}
