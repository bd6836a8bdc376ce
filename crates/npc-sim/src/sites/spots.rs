//! Spots: the cell that each solid agent with a claim has to itself.
//!
//! The first gets the site's own cell, and the others cells around it, in double rows with aisles.
//!
//! Invariants: no two spots are one cell. One beside its site is out of the way, parts no free cells
//! from each other and leaves its neighbours a way out, so that those who are busy shut nobody in.

use std::collections::BTreeMap;

use hashbrown::HashSet;

use super::claims::Claims;
use super::floor::{Floor, Flow, SIDES, is_furniture, offset};
use super::queue_lines::QueueLines;
use super::site::{Site, SiteCell};
use crate::prelude::*;

/// How many more steps a spot may come to be from its site, when a wall is built.
const DETOUR: u16 = 2;

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Spots")]
pub(crate) struct Spots {
    /// By site and agent.
    held: BTreeMap<(SiteId, Entity), Held>,
    /// What a site hands out next, from the back. One search serves many claims.
    vacant: BTreeMap<SiteId, Vec<Spot>>,
    pub(super) lines: QueueLines,
    /// The kinds whose claims have no spots. `None` if that is not known, as in an older save.
    pub(crate) ghosts: Option<AgentKinds>,
    /// The cells of `held`.
    #[serde(skip)]
    pub(super) taken: Unhashed<HashSet<Cell>>,
}

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
struct Held {
    spot: Spot,
    /// Where the site was when the spot was given.
    origin: Cell,
    /// How many of the site's claims are this agent's.
    claims: u32,
}

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
struct Spot {
    cell: Cell,
    /// From the site, on foot.
    steps: u16,
}

impl Spots {
    pub(crate) fn of(&self, site: SiteId, agent: Entity) -> Option<Cell> {
        self.held.get(&(site, agent)).map(|held| held.spot.cell)
    }

    /// How many spots stand for more claims than their sites have.
    pub(crate) fn count_leaked(&self, claims: &Claims) -> u64 {
        let mut held = BTreeMap::<SiteId, u64>::new();
        self.held
            .iter()
            .for_each(|(key, it)| *held.entry(key.0).or_default() += u64::from(it.claims));
        held.into_iter().map(|(site, held)| held.saturating_sub(claims.on(site).into())).sum()
    }

    /// Counts one more claim of an agent that stands on `here`, at a site that has `others`. `None` if
    /// there is no room.
    pub(crate) fn take(
        &mut self,
        (id, others): (SiteId, u32),
        (agent, here): (Entity, Cell),
        floor: Floor<'_>,
    ) -> Option<Cell> {
        self.share(id, agent).or_else(|| {
            let site = floor.sites.get(id).ok()?;
            let spot = self.find(id, site, (others, here), floor)?;
            self.held.insert((id, agent), Held { spot, origin: site.cell, claims: 1 });
            self.taken.insert(spot.cell);
            Some(spot.cell)
        })
    }

    /// Counts one more claim on the spot that the agent has, if any.
    pub(crate) fn share(&mut self, site: SiteId, agent: Entity) -> Option<Cell> {
        let held = self.held.get_mut(&(site, agent))?;
        held.claims = held.claims.saturating_add(1);
        Some(held.spot.cell)
    }

    /// A claim of the agent has ended, which leaves `others` at the site.
    pub(crate) fn release(&mut self, (site, others): (SiteId, u32), agent: Entity) {
        if others == 0 {
            // Nobody tells whose it was if an engine despawned the intent.
            while let Some(holder) = self.any_holder(site) {
                self.remove((site, holder));
            }
            self.vacant.remove(&site);
        } else if let Some(held) = self.held.get_mut(&(site, agent)) {
            held.claims = held.claims.saturating_sub(1);
            let spot = held.spot;
            if held.claims == 0 {
                self.remove((site, agent));
                let vacant = self.vacant.entry(site).or_default();
                // What a larger crowd has left is too far out for this one.
                if vacant.len() > 4 * batch(others) {
                    vacant.clear();
                } else if spot.steps > 0 {
                    vacant.push(spot);
                }
            }
        }
    }

    /// Whether a site that has `claims` could give one more spot.
    pub(crate) fn has_room(&self, (id, claims): (SiteId, u32), floor: Floor<'_>) -> bool {
        let has_room =
            |site| self.is_own_cell_free(site, floor) || !self.search(id, claims, floor).is_empty();
        floor.sites.get(id).is_ok_and(has_room)
    }

    /// Follows edits to the map and to the sites. Whoever loses a spot gets another if there is room.
    /// Returns whether anyone did lose one.
    pub(crate) fn review(&mut self, floor: Floor<'_>, changes: &Changes) -> bool {
        self.vacant.clear();
        self.review_lines(floor);
        let all: Vec<_> = self.held.iter().map(|(&key, &held)| (key, held)).collect();
        let mut has_moved = false;
        for of_site in all.chunk_by(|one, other| one.0.0 == other.0.0) {
            let id = of_site[0].0.0;
            let farthest = of_site.iter().map(|(_, held)| held.spot.steps).max().unwrap_or(0);
            let (site, reach) = (floor.sites.get(id).ok(), farthest.saturating_add(DETOUR));
            let walled =
                site.filter(|it| farthest > 0 && changes.may_have_closed_within(it.cell, reach));
            let near = walled.map(|site| cells_within(site, reach, floor));
            let holds = |&Held { spot: Spot { cell, steps }, origin, .. }: &Held| {
                let is_near = || near.as_ref().is_none_or(|near| near.contains(&cell));
                site.is_some_and(|site| site.cell == origin)
                    && (steps == 0 || floor.is_out_of_the_way(cell) && is_near())
            };
            let lost: Vec<_> = of_site.iter().filter(|(_, held)| !holds(held)).collect();
            lost.iter().for_each(|&&(key, _)| self.remove(key));
            has_moved |= !lost.is_empty();
            for &&(key, Held { spot, claims, .. }) in &lost {
                if self.take((id, of_site.len() as u32), (key.1, spot.cell), floor).is_none() {
                    break;
                }
                self.held.entry(key).and_modify(|held| held.claims = claims);
            }
        }
        has_moved
    }

    /// Completes what was loaded, and returns whether it is sound.
    pub(super) fn restore(&mut self, grid: &Grid) -> bool {
        *self.taken = self.held.values().map(|held| held.spot.cell).collect();
        self.taken.len() == self.held.len()
            && self.taken.iter().all(|&cell| grid.contains(cell))
            && self.lines.restore(grid)
    }

    /// Whether someone may be busy on the cell.
    pub(super) fn is_occupied(&self, cell: Cell, floor: Floor<'_>) -> bool {
        self.taken.contains(&cell) || floor.has_furniture(cell)
    }

    fn any_holder(&self, site: SiteId) -> Option<Entity> {
        let key = (site, Entity::DANGLING);
        let neighbours = [self.held.range(..key).next_back(), self.held.range(key..).next()];
        neighbours.into_iter().flatten().find(|(key, _)| key.0 == site).map(|(key, _)| key.1)
    }

    fn remove(&mut self, key: (SiteId, Entity)) {
        if let Some(held) = self.held.remove(&key) {
            self.taken.remove(&held.spot.cell);
        }
    }

    fn find(
        &mut self,
        id: SiteId,
        site: &Site,
        (others, here): (u32, Cell),
        floor: Floor<'_>,
    ) -> Option<Spot> {
        let mut vacant = self.vacant.remove(&id).unwrap_or_default();
        // One who claims again at once stays where it is.
        let left = vacant.iter().rev().take(8).position(|spot| spot.cell == here);
        let left = left.map(|from_back| vacant.remove(vacant.len() - 1 - from_back));
        let own =
            || self.is_own_cell_free(site, floor).then_some(Spot { cell: site.cell, steps: 0 });
        let suits = |spot: &Spot| self.suits(spot.cell, floor);
        let spot = left.filter(suits).or_else(own).or_else(|| {
            std::iter::from_fn(|| vacant.pop()).find(suits).or_else(|| {
                vacant = self.search(id, others, floor);
                vacant.pop()
            })
        });
        self.vacant.extend((spot.is_some() && !vacant.is_empty()).then_some((id, vacant)));
        spot
    }

    /// A place leaves its cell to a seat that is on it.
    fn is_own_cell_free(&self, site: &Site, floor: Floor<'_>) -> bool {
        !self.taken.contains(&site.cell) && (is_furniture(site) || !floor.has_furniture(site.cell))
    }

    /// The next spots of a site that has so many claims, the nearest last.
    fn search(&self, id: SiteId, claims: u32, floor: Floor<'_>) -> Vec<Spot> {
        let Ok(site) = floor.sites.get(id) else { return Vec::new() };
        let facing = floor.sites.facing(SiteCell { site: id, cell: site.cell }, floor.map.grid());
        // Along the rows, and towards their front.
        let in_rows = |cell| match (offset(site.cell, cell), facing) {
            ((dx, dy), Some(Direction::East)) => (dy, dx),
            ((dx, dy), Some(Direction::West)) => (dy, -dx),
            ((dx, dy), Some(Direction::North | Direction::NorthEast | Direction::NorthWest)) => {
                (dx, -dy)
            }
            (offset, _) => offset,
        };
        let is_aisle =
            |(along, ahead): (i32, i32)| along.rem_euclid(6) == 3 || ahead.rem_euclid(3) == 1;
        let mut reach = (2 + 2 * claims.isqrt()).try_into().unwrap_or(u16::MAX);
        let (mut found, flow) = (Vec::new(), within_room(site, floor));
        floor.flood(site.cell, |cell, steps| {
            if steps > reach {
                return Flow::Stop;
            }
            if !is_aisle(in_rows(cell)) && self.suits(cell, floor) {
                found.push(Spot { cell, steps });
            }
            if found.len() >= batch(claims) {
                reach = steps;
            }
            flow(cell)
        });
        found.sort_by_key(|spot| {
            let (along, ahead) = in_rows(spot.cell);
            (spot.steps, along.abs() + ahead.abs(), ahead.abs())
        });
        found.reverse();
        found
    }

    fn suits(&self, cell: Cell, floor: Floor<'_>) -> bool {
        if self.taken.contains(&cell) || self.lines.covers(cell) || !floor.is_out_of_the_way(cell) {
            return false;
        }
        let is_open = |cell| floor.map.grid().is_open(cell);
        let is_free = |other| other != cell && is_open(other) && !self.is_occupied(other, floor);
        let ring = Direction::ALL.map(|direction| is_free(cell.step(direction)));
        // Each run of free cells round it ends at one side. With two, it would part them.
        let ends_run = |side: &usize| ring[*side] && !(ring[side + 1] && ring[(side + 2) % 8]);
        let has_way_out = |other: Cell| SIDES.into_iter().any(|side| is_free(other.step(side)));
        let shuts_in = |side: Direction| {
            !ring[side as usize] && is_open(cell.step(side)) && !has_way_out(cell.step(side))
        };
        has_way_out(cell)
            && (0..8).step_by(2).filter(ends_run).count() <= 1
            && !SIDES.into_iter().any(shuts_in)
    }
}

/// How many spots a search looks for. It grows with the crowd, so all searches add up to linear time.
fn batch(claims: u32) -> usize {
    (claims as usize).saturating_add(4)
}

/// Spots are not beyond a door, nor beyond a corridor unless the site is in one.
fn within_room(site: &Site, floor: Floor<'_>) -> impl Fn(Cell) -> Flow {
    let is_confined = !floor.is_passage(site.cell);
    let is_barrier =
        move |cell| floor.map.door(cell).is_some() || is_confined && floor.is_passage(cell);
    move |cell| if is_barrier(cell) { Flow::Around } else { Flow::Through }
}

fn cells_within(site: &Site, reach: u16, floor: Floor<'_>) -> HashSet<Cell> {
    let (mut cells, flow) = (HashSet::new(), within_room(site, floor));
    floor.flood(site.cell, |cell, steps| {
        if steps > reach {
            return Flow::Stop;
        }
        cells.insert(cell);
        flow(cell)
    });
    cells
}
