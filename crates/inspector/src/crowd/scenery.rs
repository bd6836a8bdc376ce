//! The map, and what stands on it.

use egui::{Pos2, Vec2, pos2, vec2};
use npc_sim::SiteKind;
use npc_sim::nav::{Cell, Door, Floor, Grid, Link};

use super::erased::AnyCrowd;

/// A named rectangle of the map, for [`Subject::rooms`](crate::Subject::rooms).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Room {
    /// Rooms of one name have one colour.
    pub name: String,
    /// Its top left and bottom right cells, both included.
    pub corners: (Cell, Cell),
}

pub(crate) struct Scenery {
    pub(crate) grid: Grid,
    pub(crate) rooms: Vec<Room>,
    pub(crate) seats: Vec<Cell>,
    pub(crate) exits: Vec<Cell>,
    /// In reading order.
    pub(crate) doors: Vec<(Cell, Door)>,
    pub(crate) links: Vec<Link>,
    pub(crate) floors: Vec<Floor>,
}

impl Scenery {
    pub(crate) fn of(crowd: &dyn AnyCrowd, rooms: Vec<Room>) -> Self {
        let map = crowd.map();
        Self {
            grid: map.grid().clone(),
            rooms,
            seats: crowd.cells_of(SiteKind::SEAT),
            exits: crowd.cells_of(SiteKind::EXIT),
            doors: map.doors().collect(),
            links: map.links().map(|(_, link)| link.clone()).collect(),
            floors: map.floors().to_vec(),
        }
    }

    /// Reads again what no revision of the map tells of. Returns whether that has changed.
    pub(crate) fn renew_sites(&mut self, crowd: &dyn AnyCrowd, rooms: Vec<Room>) -> bool {
        let (seats, exits) = (crowd.cells_of(SiteKind::SEAT), crowd.cells_of(SiteKind::EXIT));
        let has_changed = (&rooms, &seats, &exits) != (&self.rooms, &self.seats, &self.exits);
        (self.rooms, self.seats, self.exits) = (rooms, seats, exits);
        has_changed
    }

    pub(crate) fn door(&self, cell: Cell) -> Option<Door> {
        let index = self.doors.binary_search_by_key(&cell, |door| door.0).ok()?;
        Some(self.doors[index].1)
    }

    pub(crate) fn floor_of(&self, cell: Cell) -> Option<usize> {
        self.floors.iter().position(|floor| floor.contains(cell))
    }

    pub(crate) fn floor_name(&self, index: usize) -> String {
        match &*self.floors[index].name {
            "" => format!("floor {index}"),
            name => name.to_owned(),
        }
    }

    /// In cells.
    pub(crate) fn size(&self) -> Vec2 {
        vec2(self.grid.width().into(), self.grid.height().into())
    }

    pub(crate) fn cell_at(&self, Pos2 { x, y }: Pos2) -> Option<Cell> {
        let is_inside = (0.0..self.size().x).contains(&x) && (0.0..self.size().y).contains(&y);
        is_inside.then(|| Cell::new(x as u16, y as u16))
    }
}

/// The top left one.
pub(crate) fn corner_of(cell: Cell) -> Pos2 {
    pos2(cell.x.into(), cell.y.into())
}

pub(crate) fn centre_of(cell: Cell) -> Pos2 {
    corner_of(cell) + Vec2::splat(0.5)
}
