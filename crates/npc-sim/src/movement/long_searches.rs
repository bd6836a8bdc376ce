//! Searches that go on from tick to tick, and the paths that they found.
//!
//! An agent stores only a few legs. To search again for the next few would make a walk cost the square
//! of its length, so the rest of such a path is kept here.

use std::collections::BTreeMap;

use throng_nav::{Leg, PathSearch};

use super::fields::FieldKey;
use super::path::Path;
use crate::prelude::*;

/// It bounds their memory. There are several only if more urgent requests have overtaken one.
pub(super) const MAX_SUSPENDED: usize = 4;

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.LongSearches")]
pub(crate) struct LongSearches {
    pub(super) suspended: Vec<SuspendedSearch>,
    /// By agent. One that its agent has given up is harmless, and is cleared out in time.
    paths: BTreeMap<Entity, RestOfPath>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct SuspendedSearch {
    pub(super) agent: Entity,
    pub(super) goal: FieldKey,
    /// Snapshots share it while it does not change.
    pub(super) search: Arc<PathSearch>,
    /// So far.
    pub(super) work: u64,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
struct RestOfPath {
    start: Cell,
    goal: Cell,
    legs: Arc<[Leg]>,
    /// How many of them lie before `start`.
    taken: u32,
    /// That of the others, on plain ground.
    cost: u64,
    /// The map's count of closures when all of them were last known to be clear.
    closures: u64,
}

impl LongSearches {
    /// The cost on plain ground of what is kept beyond the end of `path`, if anything is.
    #[inline]
    pub(crate) fn cost_beyond(&self, agent: Entity, path: &Path) -> Option<u64> {
        self.paths.get(&agent).filter(|rest| rest.continues(path)).map(|rest| rest.cost)
    }

    /// Returns the first part of a path that was just found, and keeps the rest.
    pub(super) fn split(
        &mut self,
        agent: Entity,
        [start, goal]: [Cell; 2],
        legs: &[Leg],
        closures: u64,
    ) -> Path {
        let mut path = Path::between(start, goal);
        let legs = &legs[path.refill(legs)..];
        if !legs.is_empty() {
            let (start, cost) = (path.end, cost_of(legs));
            let rest = RestOfPath { start, goal, legs: legs.into(), taken: 0, cost, closures };
            self.paths.insert(agent, rest);
        }
        path
    }

    /// The part that follows `walked`, unless none is kept or a wall has cut the rest.
    pub(super) fn next_part(
        &mut self,
        agent: Entity,
        walked: &Path,
        (grid, closures): (&Grid, u64),
    ) -> Option<Path> {
        let mut rest = self.paths.remove(&agent).filter(|rest| rest.continues(walked))?;
        let legs = rest.legs.get(rest.taken as usize..)?;
        let mut path = Path::between(rest.start, rest.goal);
        let count = path.refill(legs);
        // What the agent gets is checked in any case, as a save may be faulty.
        let unchecked = if rest.closures == closures { &legs[..count] } else { legs };
        Path::end_of(grid, rest.start, unchecked.iter().copied())?;
        if count < legs.len() {
            rest.cost = rest.cost.saturating_sub(cost_of(&legs[..count]));
            (rest.start, rest.taken, rest.closures) =
                (path.end, rest.taken + count as u32, closures);
            self.paths.insert(agent, rest);
        }
        Some(path)
    }

    pub(super) fn keeps_paths(&self) -> bool {
        !self.paths.is_empty()
    }

    /// `path_of` gives the path of an agent that has a goal.
    pub(super) fn drop_abandoned_paths(&mut self, mut path_of: impl FnMut(Entity) -> Option<Path>) {
        self.paths.retain(|&agent, rest| path_of(agent).is_some_and(|path| rest.continues(&path)));
    }
}

impl RestOfPath {
    fn continues(&self, path: &Path) -> bool {
        (self.start, self.goal) == (path.end, path.goal)
    }
}

fn cost_of(legs: &[Leg]) -> u64 {
    legs.iter().map(|leg| u64::from(leg.steps) * u64::from(leg.direction.cost())).sum()
}
