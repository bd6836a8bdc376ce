//! The map, and what stands on it.

use macroquad::math::{Vec2, vec2};
use npc_sim::{Simulation, SiteKind};
use throng_nav::{Cell, Door, Floor, Grid, Link, Marker, NavMap};
use throng_scenarios::Scenario;

#[derive(Clone)]
pub(crate) struct Scenery {
    pub(crate) grid: Grid,
    pub(crate) rooms: Vec<Room>,
    pub(crate) seats: Vec<Cell>,
    pub(crate) exits: Vec<Cell>,
    /// In reading order.
    pub(crate) doors: Vec<(Cell, Door)>,
    pub(crate) links: Vec<Link>,
    pub(crate) floors: Vec<Floor>,
    /// That of the map which it shows.
    pub(crate) revision: u64,
}

#[derive(Clone)]
pub(crate) struct Room {
    pub(crate) name: String,
    /// Top left and bottom right, both included.
    pub(crate) corners: (Cell, Cell),
}

impl Scenery {
    /// `places` are those that the map file marks. They show if the scenario has no rooms.
    pub(crate) fn of<S: Scenario>(simulation: &Simulation<S>, places: &[Marker]) -> Self {
        let rooms = S::rooms(simulation).into_iter();
        let rooms: Vec<_> =
            rooms.map(|it| Room { name: it.name.into(), corners: it.corners }).collect();
        let places = places.iter().map(|it| Room { name: it.name.clone(), corners: it.corners });
        let cells_of = |kind| {
            let sites = simulation.sites().filter(|(_, site)| site.kind == kind);
            sites.map(|(_, site)| site.cell).collect()
        };
        Self {
            rooms: if rooms.is_empty() { places.collect() } else { rooms },
            seats: cells_of(SiteKind::SEAT),
            exits: cells_of(SiteKind::EXIT),
            ..Self::bare(simulation.map())
        }
    }

    /// The same rooms and sites on a map that has been edited.
    pub(crate) fn on(&self, map: &NavMap) -> Self {
        let (rooms, seats, exits) = (self.rooms.clone(), self.seats.clone(), self.exits.clone());
        Self { rooms, seats, exits, ..Self::bare(map) }
    }

    fn bare(map: &NavMap) -> Self {
        Self {
            grid: map.grid().clone(),
            rooms: Vec::new(),
            seats: Vec::new(),
            exits: Vec::new(),
            doors: map.doors().collect(),
            links: map.links().map(|(_, link)| link.clone()).collect(),
            floors: map.floors().to_vec(),
            revision: map.revision(),
        }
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

    pub(crate) fn cell_at(&self, position: Vec2) -> Option<Cell> {
        let is_inside = position.cmpge(Vec2::ZERO).all() && position.cmplt(self.size()).all();
        is_inside.then(|| Cell::new(position.x as u16, position.y as u16))
    }
}

/// The top left one.
pub(crate) fn corner_of(cell: Cell) -> Vec2 {
    vec2(cell.x.into(), cell.y.into())
}

pub(crate) fn centre_of(cell: Cell) -> Vec2 {
    corner_of(cell) + 0.5
}
