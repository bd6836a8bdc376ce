//! What hides one cell from another. Sight follows from the map, and has no state of its own.

use throng_nav::{Sight, field_of_view, line_of_sight};

use crate::map::OpenDoors;
use crate::prelude::*;

/// All that can block a line of sight.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    pub(crate) map: &'a NavMap,
    /// With the tick. Without them, all doors are shut.
    pub(crate) doors: Option<(&'a OpenDoors, u64)>,
}

impl Obstacles<'_> {
    pub(crate) fn allow_sight(self, from: Cell, to: Cell) -> bool {
        let grid = self.map.grid();
        grid.contains(from)
            && grid.contains(to)
            && self.map.floor_of(from) == self.map.floor_of(to)
            && line_of_sight(from, to, |it| self.is_clear(it))
    }

    fn is_clear(self, cell: Cell) -> bool {
        let stands_open = || self.doors.is_some_and(|(doors, tick)| doors.is_open(cell, tick));
        self.map.grid().is_open(cell) && (self.map.door(cell).is_none() || stands_open())
    }
}

/// An agent that looks around.
#[derive(Clone, Copy)]
pub(crate) struct Onlooker<'a> {
    pub(crate) obstacles: Obstacles<'a>,
    pub(crate) cell: Cell,
    pub(crate) facing: Direction,
    pub(crate) sight: Sight,
}

impl Onlooker<'_> {
    pub(crate) fn sees(self, cell: Cell) -> bool {
        self.sight.covers(self.cell, self.facing, cell)
            && self.obstacles.allow_sight(self.cell, cell)
    }

    /// Those of `things` that it sees, the nearest first and then by key. `place` gives the cell and
    /// the key of each.
    pub(crate) fn pick_out<T, K: Ord>(
        self,
        things: impl Iterator<Item = T>,
        place: impl Fn(&T) -> (Cell, K),
    ) -> std::vec::IntoIter<T> {
        let mut seen: Vec<_> = things.filter(|thing| self.sees(place(thing).0)).collect();
        seen.sort_unstable_by_key(|thing| {
            let (cell, key) = place(thing);
            let [dx, dy] = [cell.x.abs_diff(self.cell.x), cell.y.abs_diff(self.cell.y)];
            (u32::from(dx).pow(2) + u32::from(dy).pow(2), key)
        });
        seen.into_iter()
    }

    /// Every cell for which `sees` holds.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { obstacles, cell: from, facing, sight } = self;
        let field = field_of_view(from, sight.range(), |cell| obstacles.is_clear(cell));
        let (map, floor) = (obstacles.map, obstacles.map.floor_of(from));
        let is_seen = move |&cell: &Cell| {
            map.grid().contains(cell)
                && map.floor_of(cell) == floor
                && sight.covers(from, facing, cell)
        };
        field.into_iter().filter(is_seen)
    }
}

/// Whether two cells see each other while all doors are shut. It does not change as agents come and go.
pub(crate) fn is_in_same_space(map: &NavMap, from: Cell, to: Cell) -> bool {
    Obstacles { map, doors: None }.allow_sight(from, to)
}
