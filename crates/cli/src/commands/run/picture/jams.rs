//! Where the crowd was held up in the course of a run.

use std::collections::HashMap;

use npc_sim::{Game, Simulation};
use throng_nav::Cell;

use super::canvas::{Canvas, Shape};
use super::layout::{Layout, Tile};
use super::palette;

/// For each cell, the ticks in which a walker on it was held up.
#[derive(Default)]
pub(super) struct Jams(HashMap<Cell, u64>);

impl Jams {
    pub(super) fn add_tick<G: Game>(&mut self, simulation: &Simulation<G>) {
        for (cell, _) in simulation.jams() {
            *self.0.entry(cell).or_default() += 1;
        }
    }

    /// The ticks of the worst cell.
    pub(super) fn worst(&self) -> u64 {
        self.0.values().copied().max().unwrap_or(0)
    }

    /// A tile shows the worst of its cells.
    pub(super) fn draw(&self, canvas: &mut Canvas, layout: &Layout) {
        let mut tiles = HashMap::<Tile, u64>::new();
        for (&cell, &ticks) in &self.0 {
            let worst = tiles.entry(layout.tile_of(cell)).or_default();
            *worst = ticks.max(*worst);
        }
        let worst = self.worst() as f32;
        for (tile, ticks) in tiles {
            let share = ticks as f32 / worst;
            canvas.draw(
                layout.square(tile),
                palette::of_jam(share),
                Shape::Fill(2.0 * share.sqrt()),
            );
        }
    }
}
