//! The ways out of a block that a coarse route may take.
//!
//! Each stretch of a side has one for every pair of parts that touch there, where a part is what is
//! connected within a block. So whatever can be reached at all can be reached through exits.

use super::block::{Block, SIDE};
use crate::geometry::{Cell, Direction, STRAIGHT_COST};
use crate::grid::Grid;
use crate::map::NavMap;
use crate::search::algorithms::{Budget, work};

/// Shorter stretches make truer routes, and slower searches.
const STRETCH: u16 = 32;

pub(super) const SIDES: [Direction; 4] =
    [Direction::East, Direction::South, Direction::West, Direction::North];

/// A step over the border, or a hop of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Exit {
    pub from: Cell,
    pub to: Cell,
    pub cost: u32,
    /// `None` for a hop.
    pub step: Option<Direction>,
    /// The part that `from` lies in, so that exits differ if a block is split or joined.
    pub part: u16,
}

pub(super) fn exits(map: &NavMap, block: Block, work: &mut Budget) -> Vec<Exit> {
    let grid = map.grid();
    let (mut inside, mut exits) = (Parts::of(grid, block), Vec::new());
    for side in SIDES {
        let mut outside = Parts::of(grid, block.neighbour(side));
        for first in (0..SIDE).step_by(STRETCH.into()) {
            let mut crossings = Vec::new();
            for offset in first..first + STRETCH {
                let from = on_side(block, side, offset);
                let to = from.step(side);
                if grid.is_open(from) && grid.is_open(to) {
                    // The cheapest, so that roads are found, and then the one nearest the middle.
                    let off_middle = (2 * (offset - first) + 1).abs_diff(STRETCH);
                    let rank = (grid.factor(from) + grid.factor(to), off_middle, from);
                    crossings.push(([inside.part(from), outside.part(to)], rank));
                }
            }
            crossings.sort_unstable();
            crossings.dedup_by_key(|(parts, _)| *parts);
            exits.extend(crossings.into_iter().map(|([part, _], (.., from))| {
                let (to, step) = (from.step(side), Some(side));
                Exit { from, to, cost: STRAIGHT_COST * grid.factor(to), step, part }
            }));
        }
        work.spend(outside.work());
    }
    let hops = map.hops().all();
    let in_rows = hops[hops.partition_point(|hop| hop.from < block.0)..].iter();
    for hop in in_rows.take_while(|hop| hop.from.y / SIDE == block.0.y / SIDE) {
        if Block::of(hop.from) == block && grid.is_open(hop.from) {
            let part = inside.part(hop.from);
            exits.push(Exit { from: hop.from, to: hop.to, cost: hop.cost, step: None, part });
        }
    }
    work.spend(inside.work());
    exits
}

/// False if the state of `cell` can make no difference to any exits: it lies inside its block, and
/// the cells around it are connected without it.
pub(super) fn may_depend_on(grid: &Grid, cell: Cell) -> bool {
    let is_open = |direction: Direction| grid.is_open(cell.step(direction));
    let is_inside = |at: u16| (1..SIDE - 1).contains(&(at % SIDE));
    let ends_run =
        |side: &&Direction| is_open(**side) && !(1..=2).all(|it| is_open(side.turned(it)));
    !is_inside(cell.x) || !is_inside(cell.y) || SIDES.iter().filter(ends_run).count() > 1
}

fn on_side(Block(corner): Block, side: Direction, offset: u16) -> Cell {
    let (dx, dy) = match side {
        Direction::East => (SIDE - 1, offset),
        Direction::South => (offset, SIDE - 1),
        Direction::West => (0, offset),
        _ => (offset, 0),
    };
    Cell::new(corner.x + dx, corner.y + dy)
}

/// The parts of a block, which are numbered as they are asked for.
struct Parts {
    open: [u64; SIDE as usize],
    found: Vec<[u64; SIDE as usize]>,
    visits: u64,
}

impl Parts {
    fn of(grid: &Grid, block: Block) -> Self {
        Self { open: block.rows(grid), found: Vec::new(), visits: SIDE.into() }
    }

    /// For an open cell.
    fn part(&mut self, cell: Cell) -> u16 {
        let (y, bit) = (usize::from(cell.y % SIDE), 1 << (cell.x % SIDE));
        let known = self.found.iter().position(|rows| rows[y] & bit != 0);
        known.unwrap_or_else(|| self.fill(y, bit)) as u16
    }

    /// A diagonal step needs both cells beside it, so straight ones connect as much.
    fn fill(&mut self, first_row: usize, bit: u64) -> usize {
        let mut part = [0; SIDE as usize];
        let mut pending = vec![(first_row, bit)];
        while let Some((y, seeds)) = pending.pop() {
            let Some(&open) = self.open.get(y) else { continue };
            let seeds = seeds & open & !part[y];
            if seeds != 0 {
                let upwards =
                    |open: u64, seeds: u64| (open.wrapping_add(seeds) ^ open) & open | seeds;
                let downwards = upwards(open.reverse_bits(), seeds.reverse_bits()).reverse_bits();
                let runs = upwards(open, seeds) | downwards;
                part[y] |= runs;
                pending.extend([(y.wrapping_sub(1), runs), (y + 1, runs)]);
                self.visits += 1;
            }
        }
        self.found.push(part);
        self.found.len() - 1
    }

    fn work(&self) -> u64 {
        self.visits * work::BLOCK_ROW
    }
}
