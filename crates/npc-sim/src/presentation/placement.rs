//! Where the cells of a map with floors lie in the game's world.

use glam::{Vec2, Vec3};

use super::space::{Space, centre_of};
use crate::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Placement<'a> {
    pub(crate) space: Space,
    pub(crate) map: &'a NavMap,
}

impl Placement<'_> {
    /// The world position of a point, in cells, on the floor of `cell`, and the index of that floor.
    #[inline]
    pub(crate) fn place(self, point: Vec2, cell: Cell) -> (Vec3, u8) {
        let Some(floor) = self.map.floor_of(cell) else { return (self.space.to_world(point), 0) };
        (self.space.to_world(point) + self.shift(floor), floor as u8)
    }

    /// The same for an agent who has done `share` of the way over a link. `is_past_half` must not
    /// change between two ticks, or a frame would show it between floors that lie side by side.
    pub(crate) fn on_link(self, stops: [Cell; 2], share: f32, is_past_half: bool) -> (Vec3, u8) {
        let [from, to] = stops.map(|stop| self.place(centre_of(stop), stop));
        let (nearer, floor) = if is_past_half { to } else { from };
        let is_one_space = self.space.floor_height().is_some() || from.1 == to.1;
        (if is_one_space { from.0.lerp(to.0, share) } else { nearer }, floor)
    }

    pub(crate) fn position_of(self, cell: Cell) -> Vec3 {
        self.place(centre_of(cell), cell).0
    }

    pub(crate) fn cell_at(self, position: Vec3) -> Option<Cell> {
        let floors = self.map.floors();
        let Some(height) = self.space.floor_height().filter(|_| !floors.is_empty()) else {
            return self.space.cell_at(position.into());
        };
        // A point that lies on a floor must not round to the one below.
        let above = (position - Vec3::from(self.space.origin())).dot(self.space.up_vector())
            / height
            + 1e-3;
        let index = (above as usize).min(floors.len() - 1);
        self.space
            .cell_at((position - self.shift(index)).into())
            .filter(|&it| floors[index].contains(it))
    }

    /// From where a floor lies on the grid to where it is drawn.
    fn shift(self, floor: usize) -> Vec3 {
        let Some(height) = self.space.floor_height() else { return Vec3::ZERO };
        let [lowest, own] =
            [0, floor].map(|index| self.space.to_world(centre_of(self.map.floors()[index].min)));
        lowest - own + self.space.up_vector() * (height * floor as f32)
    }
}
