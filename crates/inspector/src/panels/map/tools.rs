//! Editing the map with the pointer.

use egui::Pos2;
use line_drawing::WalkGrid;
use npc_sim::Error;
use npc_sim::nav::Cell;

use super::camera::Camera;
use crate::action::Action;
use crate::crowd::{Crowd, Scenery};

/// What the primary button does on the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Select,
    Wall,
    Erase,
    /// Locks a door, or unlocks it.
    Lock,
}

/// Opens or closes the cells in view between two points. Each shares a side with the one before, so a quick
/// stroke leaves no gap.
pub(super) fn stroke(
    scenery: &Scenery,
    camera: &Camera,
    ends: [Pos2; 2],
    is_open: bool,
) -> Vec<Action> {
    let [start, end] =
        ends.map(|it| camera.position_at(it).floor()).map(|it| (it.x as i32, it.y as i32));
    let centres = WalkGrid::new(start, end).map(|(x, y)| Pos2::new(x as f32 + 0.5, y as f32 + 0.5));
    let cells =
        centres.filter(|&it| camera.visible(0.5).contains(it)).filter_map(|it| scenery.cell_at(it));
    let changing = cells.filter(|&cell| scenery.grid.is_open(cell) != is_open);
    changing.map(|cell| edit(move |crowd| crowd.0.set_open(cell, is_open))).collect()
}

pub(super) fn turn_lock(scenery: &Scenery, cell: Cell) -> Option<Action> {
    let is_locked = !scenery.door(cell)?.is_locked;
    Some(edit(move |crowd| crowd.0.set_locked(cell, is_locked)))
}

fn edit(change: impl Fn(&mut Crowd<'_>) -> Result<(), Error> + Send + Sync + 'static) -> Action {
    Action::Edit(Box::new(move |game| {
        change(&mut game.crowd().ok_or("The game has no map.")?).map_err(|error| error.to_string())
    }))
}
