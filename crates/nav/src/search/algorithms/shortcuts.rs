//! A lower bound on the way to a goal where links can make it shorter than it looks.
//!
//! It is the cost that the way would have if every region were an empty rectangle: the least, over
//! the goals and the links of a region, of the straight way there and the rest from there.

use crate::geometry::{Cell, DIAGONAL_COST, Rectangle, STRAIGHT_COST};
use crate::map::NavMap;

/// Bounds are worked out up to twice that of the start and so much more. Links further off are never
/// looked at, which keeps a short search cheap among many.
const MARGIN: u32 = 24 * STRAIGHT_COST;
/// How far it looks at first, before it knows the bound of the start.
const FIRST_CAP: u32 = 128 * STRAIGHT_COST;
/// Leaves room to add any straight way.
const MOST: u32 = 1 << 30;
/// A region with more goals has their rectangle stand for them.
const FEW_GOALS: usize = 8;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Shortcuts {
    /// One for each region that has an anchor.
    pub areas: Vec<Area>,
    /// Those of each area in turn, by rising `rest`.
    pub anchors: Vec<Anchor>,
    /// No bound is above it. It is 0 on a map without links.
    pub cap: u32,
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Area {
    pub corners: [Cell; 2],
    /// Where its anchors end.
    pub end: u32,
}

/// Goals, or the entrance of a link.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Anchor {
    pub corners: [Cell; 2],
    /// The bound from there on.
    pub rest: u32,
}

/// An anchor and the corners of its region.
type Placed = ([Cell; 2], Anchor);

/// Memory for working out [`Shortcuts`].
#[derive(Clone, Default)]
pub(crate) struct ShortcutFinder {
    all: Vec<Placed>,
    newest: Vec<Placed>,
    of_newest: Shortcuts,
    /// The entrances of the links that end near the newest anchors, each with a bound.
    entrances: Vec<(Cell, u32)>,
}

impl ShortcutFinder {
    /// Returns how many links and anchors it read.
    pub fn fill(
        &mut self,
        bound: &mut Shortcuts,
        map: &NavMap,
        start: Cell,
        goals: &[Cell],
    ) -> u64 {
        let (mut cap, mut reads) = (FIRST_CAP, 0);
        loop {
            reads += self.fill_up_to(cap, bound, map, (start, goals));
            let (estimate, wanted) = (bound.estimate(start), bound.cap_for(start));
            if wanted <= cap {
                return reads;
            }
            cap = if estimate < cap { wanted } else { cap.saturating_mul(4).min(MOST) };
        }
    }

    /// Goes back from the open `goals`, one link further in each round.
    fn fill_up_to(
        &mut self,
        mut cap: u32,
        bound: &mut Shortcuts,
        map: &NavMap,
        (start, goals): (Cell, &[Cell]),
    ) -> u64 {
        let Self { all, newest, of_newest, entrances } = self;
        let place = |cell, rest| {
            let Rectangle { min, max } = map.regions().bounds(map.region_of(cell)?);
            Some(([min, max], Anchor { corners: [cell; 2], rest }))
        };
        all.clear();
        newest.clear();
        all.extend(goals.iter().filter_map(|&goal| place(goal, 0)));
        all.sort_unstable_by_key(order);
        for goals in all.chunk_by(|first, second| first.0 == second.0) {
            if goals.len() <= FEW_GOALS {
                newest.extend(goals);
            } else {
                let boxes = goals.iter().map(|(_, goal)| rectangle(goal.corners));
                let Rectangle { min, max } =
                    boxes.reduce(Rectangle::union).expect("there are many");
                newest.push((goals[0].0, Anchor { corners: [min, max], rest: 0 }));
            }
        }
        all.clear();
        let mut reads = 0;
        while !newest.is_empty() {
            all.extend_from_slice(newest);
            all.retain(|(_, anchor)| anchor.rest < cap);
            bound.fill(all, cap);
            cap = cap.min(bound.cap_for(start));
            bound.cap = cap;
            of_newest.fill(newest, cap);
            reads += all.len() as u64;
            for area in newest.chunk_by(|first, second| first.0 == second.0) {
                let boxes = area.iter().map(|(_, anchor)| rectangle(anchor.corners));
                let Rectangle { min, max } = boxes.reduce(Rectangle::union).expect("it has one");
                let steps = cap.saturating_sub(area[0].1.rest) / STRAIGHT_COST;
                for hop in map.hops().ending_near([min, max], steps.into()) {
                    reads += 1;
                    if cost_to(hop.to, area[0].0) == 0 {
                        let rest =
                            of_newest.least(hop.to, cap, &mut reads).saturating_add(hop.cost);
                        entrances.extend((rest < cap).then_some((hop.from, rest)));
                    }
                }
            }
            entrances.sort_unstable();
            entrances.dedup_by_key(|entrance| entrance.0);
            newest.clear();
            for (from, rest) in entrances.drain(..) {
                if bound.least(from, rest + 1, &mut reads) > rest {
                    newest.extend(place(from, rest));
                }
            }
        }
        reads
    }
}

impl Shortcuts {
    #[inline]
    pub fn estimate(&self, cell: Cell) -> u32 {
        self.least(cell, self.cap, &mut 0)
    }

    fn cap_for(&self, start: Cell) -> u32 {
        self.estimate(start).saturating_mul(2).saturating_add(MARGIN).min(MOST)
    }

    pub fn clear(&mut self) {
        self.areas.clear();
        self.anchors.clear();
        self.cap = 0;
    }

    /// Whether it can be used without a panic.
    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        let ends = self.areas.iter().map(|area| area.end as usize);
        self.cap <= MOST
            && ends.chain([self.anchors.len()]).is_sorted()
            && self.anchors.iter().all(|anchor| anchor.rest <= MOST)
    }

    fn fill(&mut self, placed: &mut [Placed], cap: u32) {
        placed.sort_unstable_by_key(order);
        self.clear();
        for area in placed.chunk_by(|first, second| first.0 == second.0) {
            self.anchors.extend(area.iter().map(|(_, anchor)| anchor));
            self.areas.push(Area { corners: area[0].0, end: self.anchors.len() as u32 });
        }
        self.cap = cap;
    }

    /// The bound at `cell`, or `least` if that is less.
    #[inline]
    fn least(&self, cell: Cell, mut least: u32, reads: &mut u64) -> u32 {
        let mut first = 0;
        for &Area { corners, end } in &self.areas {
            let anchors = &self.anchors[std::mem::replace(&mut first, end as usize)..end as usize];
            for anchor in if cost_to(cell, corners) == 0 { anchors } else { &[] } {
                if anchor.rest >= least {
                    break;
                }
                least = least.min(anchor.rest + cost_to(cell, anchor.corners));
                *reads += 1;
            }
        }
        least
    }
}

/// Whether a path over a link could cost less than `cost`, as far as a quick look can tell.
pub(crate) fn may_undercut(map: &NavMap, start: Cell, goals: &[Cell], cost: u64) -> bool {
    let (hops, rows) = (map.hops().all(), cost / u64::from(STRAIGHT_COST));
    let first = hops.partition_point(|hop| u64::from(hop.from.y) + rows < start.y.into());
    let near =
        hops[first..].iter().take_while(|hop| u64::from(hop.from.y) <= u64::from(start.y) + rows);
    let beyond_link = near.map(|hop| u64::from(start.octile_cost(hop.from)) + u64::from(hop.cost));
    beyond_link.min().is_some_and(|spent| {
        let is_near = |exit: Cell, goal| spent + u64::from(exit.octile_cost(goal)) < cost;
        let has_exit =
            |&goal: &Cell| map.hops().ending_near([goal; 2], rows).any(|hop| is_near(hop.to, goal));
        spent < cost && (goals.len() > FEW_GOALS || goals.iter().any(has_exit))
    })
}

fn order(&(area, Anchor { corners, rest }): &Placed) -> ([Cell; 2], u32, [Cell; 2]) {
    (area, rest, corners)
}

fn rectangle([min, max]: [Cell; 2]) -> Rectangle {
    Rectangle { min, max }
}

/// The cost on open ground to the nearest cell of a rectangle.
#[inline(always)]
fn cost_to(cell: Cell, [min, max]: [Cell; 2]) -> u32 {
    let dx = u32::from(min.x.saturating_sub(cell.x) | cell.x.saturating_sub(max.x));
    let dy = u32::from(min.y.saturating_sub(cell.y) | cell.y.saturating_sub(max.y));
    dx.max(dy) * STRAIGHT_COST + dx.min(dy) * (DIAGONAL_COST - STRAIGHT_COST)
}
