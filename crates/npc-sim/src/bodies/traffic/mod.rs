//! Traffic: settling all the steps that begin in one tick.
//!
//! The map is cut into bands of rows. Every other band is settled at once, and then the rest, so no two
//! threads see the same cell. The cuts move with the tick, so no two neighbours stay parted. They do not
//! depend on the number of threads.

mod board;
mod pushing;
mod room;
mod settling;
mod steering;
mod turn;

use throng::par_jobs;

pub(super) use self::settling::Workspace;
pub(super) use self::turn::{Decision, Entry, Turn};
use super::mark::MAX_TURNS;
use super::occupancy::Occupancy;
use crate::prelude::*;

const BAND_ROWS: u16 = 32;

/// How far beyond its band an agent looks or pushes.
const MARGIN: u16 = room::REACH + 2;

/// Fewer turns than this are settled as one band.
const FEW_TURNS: usize = 1024;

const _: () = assert!(2 * MARGIN <= BAND_ROWS && steering::PASSAGE_LOOKAHEAD < MARGIN);
const _: () = assert!((BAND_ROWS as u32 * Grid::MAX_SIDE) as usize <= MAX_TURNS);

/// The turns of some neighbouring chunks, in the order of their rows.
#[derive(Default)]
pub(super) struct Batch {
    turns: Vec<Turn>,
    /// For each turn, its band and its place in that. Until they are settled, the first is its row on the
    /// map.
    places: Vec<(u16, u32)>,
}

#[derive(Default)]
struct Band {
    /// Each is a batch and a place in it.
    members: Vec<(u8, u32)>,
    decisions: Vec<Decision>,
    has_nudged: bool,
}

#[derive(Default)]
pub(super) struct Traffic {
    bands: Vec<Band>,
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.turns.clear();
        self.places.clear();
    }

    #[inline(always)]
    pub(super) fn push(&mut self, turn: Turn) {
        self.places.push((turn.here.y, 0));
        self.turns.push(turn);
    }
}

impl Traffic {
    /// Decides all turns, and writes them on the grid. Returns whether an idle agent was nudged.
    pub(super) fn settle(
        &mut self,
        batches: &mut [impl AsMut<Batch> + AsRef<Batch> + Sync],
        occupancy: &mut Occupancy,
        (map, clock): (&NavMap, &Clock),
        workspaces: &mut Scratch<Workspace>,
    ) -> bool {
        let height = u32::from(map.grid().height());
        let count: usize = batches.iter().map(|batch| batch.as_ref().turns.len()).sum();
        let (band_rows, shift) = match count {
            ..FEW_TURNS => (Grid::MAX_SIDE, 0),
            _ => (BAND_ROWS.into(), (clock.tick * 13 % u64::from(2 * BAND_ROWS)) as u32),
        };
        let band_count = (height + shift).div_ceil(band_rows) as usize;
        self.bands.resize_with(band_count.max(self.bands.len()), Band::default);
        let bands = &mut self.bands[..band_count];
        bands.iter_mut().for_each(|band| band.members.clear());
        for (batch, number) in batches.iter_mut().zip(0..) {
            for (place, index) in batch.as_mut().places.iter_mut().zip(0..) {
                let band = (u32::from(place.0) + shift) >> band_rows.ilog2();
                let members = &mut bands[band as usize].members;
                *place = (band as u16, members.len() as u32);
                members.push((number, index));
            }
        }

        let rows_of = |band: usize| {
            let (top, margin) = (band as u32 * band_rows, u32::from(MARGIN));
            let row = |shifted: u32| shifted.saturating_sub(shift).min(height) as u16;
            row(top.saturating_sub(margin))..row(top + band_rows + margin)
        };
        let batches = &*batches;
        for phase in 0..band_count.min(2) {
            let rows = occupancy.split((phase..band_count).step_by(2).map(rows_of));
            let mut jobs: smallvec::SmallVec<[_; 64]> =
                bands[phase..].iter_mut().step_by(2).zip(rows).collect();
            par_jobs(
                &mut jobs,
                workspaces.or_else(Workspace::default),
                |workspace, (band, rows)| {
                    let turn = |&(batch, index): &(u8, u32)| {
                        batches[usize::from(batch)].as_ref().turns[index as usize]
                    };
                    workspace.turns.clear();
                    workspace.turns.extend(band.members.iter().map(turn));
                    band.has_nudged =
                        settling::settle(workspace, &mut band.decisions, rows, (map, clock));
                },
            );
        }
        bands.iter().any(|band| band.has_nudged)
    }

    /// The decision for a batch's turn number `index`, and the time that it had left.
    #[inline(always)]
    pub(super) fn decision(&self, batch: &Batch, index: usize) -> Decision {
        let (band, place) = batch.places[index];
        self.bands[usize::from(band)].decisions[place as usize]
    }
}
