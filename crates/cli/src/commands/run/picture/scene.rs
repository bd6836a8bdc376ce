//! Drawing the ground, the sites and the agents.

use npc_sim::Animation;
use throng_nav::{Cell, Grid};
use throng_scenarios::Room;

use super::canvas::Canvas;
use super::canvas::Shape::{Disc, Fill, Frame};
use super::layout::{Layout, Tile};
use super::palette;

/// On a smaller tile a disc is no shape, so the tile is filled.
const SMALLEST_DISC: u32 = 5;
/// An exit is drawn at least this large, to be found on any map.
const SMALLEST_EXIT: u32 = 28;

pub(super) fn draw_ground(canvas: &mut Canvas, layout: &Layout, grid: &Grid, rooms: &[Room]) {
    let whole = ((0, 0), (layout.columns - 1, layout.rows - 1));
    for tile in tiles_between(whole) {
        canvas.draw(layout.square(tile), palette::FLOOR, Fill(1.0));
    }
    for &Room { name, corners: (first, last), .. } in rooms {
        for tile in tiles_between((layout.tile_of(first), layout.tile_of(last))) {
            canvas.draw(layout.square(tile), palette::of_room(name), Fill(1.0));
        }
    }
    let span = layout.cells_per_tile;
    for tile in tiles_between(whole) {
        let first = (tile.0 * span, tile.1 * span);
        let cells = tiles_between((first, (first.0 + span - 1, first.1 + span - 1)));
        let (mut count, mut walls, mut roughness) = (0.0, 0.0, 0.0);
        for cell in cells.map(|(x, y)| Cell::new(x, y)).filter(|&cell| grid.contains(cell)) {
            count += 1.0;
            if grid.is_open(cell) {
                roughness += 1.0 - f32::from(grid.cost(cell).get()).sqrt().recip();
            } else {
                walls += 1.0;
            }
        }
        for (colour, amount) in [(palette::ROUGH, roughness), (palette::WALL, walls)] {
            if amount > 0.0 {
                canvas.draw(layout.square(tile), colour, Fill(amount / count));
            }
        }
    }
}

pub(super) fn draw_seats(canvas: &mut Canvas, layout: &Layout, seats: &[Cell]) {
    let gap = i32::from(layout.tile_pixels >= SMALLEST_DISC);
    for &seat in seats {
        canvas.draw(layout.square(layout.tile_of(seat)).grown(-gap), palette::SEAT, Fill(1.0));
    }
}

/// An exit is a frame, so that it and its crowd can both be seen.
pub(super) fn draw_exits(canvas: &mut Canvas, layout: &Layout, exits: &[Cell]) {
    let growth = (SMALLEST_EXIT.saturating_sub(layout.tile_pixels) / 2).max(4) as i32;
    for &exit in exits {
        let square = layout.square(layout.tile_of(exit)).grown(growth);
        canvas.draw(square.grown(2), palette::INK, Frame(2));
        canvas.draw(square, palette::EXIT, Frame(4));
    }
}

/// A tile shows the commonest action on it. More agents make a larger disc, or a stronger colour.
pub(super) fn draw_crowd(canvas: &mut Canvas, layout: &Layout, crowd: &[(Cell, Animation)]) {
    let mut agents: Vec<_> =
        crowd.iter().map(|&(cell, action)| (layout.tile_of(cell), action)).collect();
    agents.sort_unstable();
    let groups = || agents.chunk_by(|one, other| one.0 == other.0);
    // Twice the usual group is drawn at full strength, and so is everyone in a sparse crowd.
    let dense = (2.0 * agents.len() as f32 / groups().count() as f32 - 1.0).max(1.0);
    for group in groups() {
        let commonest = group.chunk_by(PartialEq::eq).max_by_key(|alike| alike.len());
        let (tile, action) = commonest.unwrap_or(group)[0];
        let (square, colour) = (layout.square(tile), palette::of_action(action));
        if layout.tile_pixels >= SMALLEST_DISC {
            canvas.draw(square, colour, Disc(if group.len() > 1 { 1.0 } else { 0.7 }));
        } else {
            canvas.draw(square, colour, Fill(0.3 + 0.7 * group.len() as f32 / dense));
        }
    }
}

/// Both corners are included.
fn tiles_between((first, last): (Tile, Tile)) -> impl Iterator<Item = Tile> {
    (first.1..=last.1).flat_map(move |row| (first.0..=last.0).map(move |column| (column, row)))
}
