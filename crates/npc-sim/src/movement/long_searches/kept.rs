//! Paths that were dear to find.
//!
//! An agent stores only a few legs. To search again for the next few would make a walk cost the square
//! of its length, so the rest of such a path is kept here, and handed out in parts.

use throng_nav::{Leg, STRAIGHT_COST};

use crate::map::chebyshev_distance;
use crate::movement::path::Path;
use crate::prelude::*;

/// Fewer than an agent has room for, so that its side steps fit too.
const PART_LEGS: usize = 8;

/// An agent that asks from so near the part that it was given has been pushed off it, and goes back.
const MOST_STRAYING: u16 = 4;

/// The map that an agent sees, and its count of closures.
pub(super) type Ground<'a> = (&'a NavMap, u64);

/// A link: the number of legs before it, and its exit.
type Crossing = (u32, Cell);

/// A whole path that a search has found.
pub(in crate::movement) struct Way {
    start: Cell,
    pub(super) end: Cell,
    legs: Vec<Leg>,
    links: Vec<Crossing>,
    pub(super) cost: u64,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct RestOfPath {
    start: Cell,
    /// The legs may end short of it.
    goal: Cell,
    legs: Arc<[Leg]>,
    /// How many of them lie before `start`.
    taken: u32,
    /// That of the others, on plain ground.
    cost: u64,
    /// The map's count of closures when all of them were last known to be clear.
    closures: u64,
    /// Those beyond `start`.
    #[serde(default)]
    links: Vec<Crossing>,
    /// Where the latest part began, and the index of its first leg.
    #[serde(default)]
    latest_part: Option<(Cell, u32)>,
}

impl Way {
    pub(in crate::movement) fn of(start: Cell, path: throng_nav::Path<'_>) -> Self {
        let (mut end, mut links, mut count) = (start, Vec::new(), 0);
        for (legs, hop) in path.sections() {
            count += legs.len() as u32;
            end = hop.map_or_else(|| legs.iter().fold(end, after), |hop| hop.to);
            links.extend(hop.map(|hop| (count, hop.to)));
        }
        Self { start, end, legs: path.legs().into(), links, cost: path.cost() }
    }

    /// Ends it with the first step or link by which it has cost `most`.
    pub(super) fn cut(&mut self, map: &NavMap, most: u64) {
        (self.end, self.cost) = (self.start, 0);
        let (mut leg_count, mut link_count) = (0, 0);
        while self.cost < most {
            if let Some(&(_, exit)) = self.links.get(link_count).filter(|it| it.0 == leg_count) {
                let hop = map.hops().between(self.end, exit);
                self.cost += u64::from(hop.map_or(STRAIGHT_COST, |hop| hop.cost));
                (self.end, link_count) = (exit, link_count + 1);
                continue;
            }
            let Some(leg) = self.legs.get_mut(leg_count as usize) else { break };
            let steps = std::mem::take(&mut leg.steps);
            while leg.steps < steps && self.cost < most {
                self.cost += u64::from(map.grid().step_cost(self.end, leg.direction));
                (self.end, leg.steps) = (self.end.step(leg.direction), leg.steps + 1);
            }
            leg_count += 1;
        }
        self.legs.truncate(leg_count as usize);
        self.links.truncate(link_count);
    }

    /// Goes on with `rest`, if that begins at its end.
    pub(super) fn append(&mut self, rest: &RestOfPath) {
        if let Some(legs) = rest.legs.get(rest.taken as usize..).filter(|_| rest.start == self.end)
        {
            let moved = |count: u32| {
                count.saturating_sub(rest.taken).saturating_add(self.legs.len() as u32)
            };
            self.links.extend(rest.links.iter().map(|&(count, exit)| (moved(count), exit)));
            self.legs.extend(legs);
        }
    }
}

impl RestOfPath {
    /// `way` must be clear.
    pub(super) fn new(Way { start, legs, links, .. }: Way, goal: Cell, closures: u64) -> Self {
        let (cost, legs) = (cost_of(&legs), legs.into());
        Self { start, goal, legs, taken: 0, cost, closures, links, latest_part: None }
    }

    pub(super) fn start(&self) -> Cell {
        self.start
    }

    pub(super) fn goal(&self) -> Cell {
        self.goal
    }

    pub(super) fn cost(&self) -> u64 {
        self.cost
    }

    pub(super) fn continues(&self, path: &Path) -> bool {
        (self.start, self.goal) == (path.link_exit().unwrap_or(path.end), path.goal)
    }

    pub(super) fn is_used_up(&self) -> bool {
        self.taken as usize >= self.legs.len() && self.links.is_empty()
    }

    /// Whether `path` ends beside the latest part, and not because a new wall may have cut that.
    pub(super) fn is_beside(&self, path: &Path, closures: u64) -> bool {
        let Some((mut cell, first)) = self.latest_part else { return false };
        let legs = self.legs.get(first as usize..self.taken as usize).unwrap_or_default();
        let steps =
            legs.iter().flat_map(|leg| std::iter::repeat_n(leg.direction, leg.steps.into()));
        let mut cells = std::iter::once(cell).chain(steps.map(|step| {
            cell = cell.step(step);
            cell
        }));
        (self.goal, self.closures) == (path.goal, closures)
            && cells.any(|cell| chebyshev_distance(cell, path.end) <= MOST_STRAYING)
    }

    /// The next few legs, up to and with a link. `None` if the way is cut.
    pub(super) fn next_part(&mut self, (map, closures): Ground<'_>) -> Option<Path> {
        if std::mem::replace(&mut self.closures, closures) != closures {
            self.check_rest(map)?;
        }
        let link = self.links.first().copied();
        let section_end = link.map_or(self.legs.len(), |(count, _)| count as usize);
        let section = self.legs.get(self.taken as usize..section_end)?;
        let mut path = Path::between(self.start, self.goal);
        let legs = &section[..path.refill(&section[..section.len().min(PART_LEGS)])];
        // What the agent gets is checked in any case, as a save may be faulty.
        Path::end_of(map.grid(), self.start, legs.iter().copied())?;
        if let Some((_, exit)) = link.filter(|_| legs.len() == section.len()) {
            can_cross(map, path.end, exit).then_some(())?;
            if path.cross_to(exit) {
                self.links.remove(0);
            }
        }
        self.latest_part = Some((self.start, self.taken));
        self.cost = self.cost.saturating_sub(cost_of(legs));
        self.start = path.link_exit().unwrap_or(path.end);
        self.taken += legs.len() as u32;
        Some(path)
    }

    fn check_rest(&self, map: &NavMap) -> Option<Cell> {
        let (mut cell, mut first) = (self.start, self.taken as usize);
        for &(count, exit) in &self.links {
            let legs = self.legs.get(first..count as usize)?;
            let entrance = Path::end_of(map.grid(), cell, legs.iter().copied())?;
            (cell, first) = can_cross(map, entrance, exit).then_some((exit, count as usize))?;
        }
        Path::end_of(map.grid(), cell, self.legs.get(first..)?.iter().copied())
    }
}

fn can_cross(map: &NavMap, entrance: Cell, exit: Cell) -> bool {
    map.grid().is_open(exit) && map.hops().between(entrance, exit).is_some()
}

fn after(from: Cell, leg: &Leg) -> Cell {
    from.advance(leg.direction, leg.steps)
}

fn cost_of(legs: &[Leg]) -> u64 {
    legs.iter().map(|leg| u64::from(leg.steps) * u64::from(leg.direction.cost())).sum()
}
