//! The doors, links and floors of one map, as plain data.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use super::door::Door;
use super::error::{BuildingError, MAX_FLOORS};
use super::floor::Floor;
use super::keys::Keys;
use super::link::{Link, LinkId};
use crate::geometry::{Cell, bits, write};
use crate::grid::Grid;

/// The doors, links and floors of a map, apart from its grid.
///
/// Save it beside the grid, and join the two with [`NavMap::with_building`](crate::NavMap::with_building).
/// Hashing feeds the hasher the same bytes on every platform.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Building {
    pub(crate) doors: BTreeMap<Cell, Door>,
    pub(crate) links: BTreeMap<LinkId, Link>,
    /// How many links it has had.
    pub(crate) link_count: u32,
    pub(crate) floors: Vec<Floor>,
}

impl Building {
    /// Whether it is as a new one, with no door, link or floor.
    pub fn is_empty(&self) -> bool {
        self.doors.is_empty() && self.link_count == 0 && self.floors.is_empty()
    }

    pub(crate) fn next_link_id(&mut self) -> Result<LinkId, BuildingError> {
        self.link_count = self.link_count.checked_add(1).ok_or(BuildingError::TooManyLinks)?;
        Ok(LinkId(self.link_count - 1))
    }

    /// The keys and the lock of each door, and of each link that has either.
    pub(crate) fn guards(&self) -> impl Iterator<Item = Keys> {
        let links = self.links.values().filter_map(Link::guard);
        self.doors.values().map(|door| door.keys).chain(links)
    }

    /// A door or a stop may be blocked, since a wall can be built on it later.
    pub(crate) fn check(&self, grid: &Grid) -> Result<(), BuildingError> {
        self.doors.keys().try_for_each(|&cell| grid.check_contains(cell))?;
        for (&id, link) in &self.links {
            link.check(grid)?;
            if id.0 >= self.link_count {
                return Err(BuildingError::UnknownLink(id));
            }
        }
        Self::check_floors_from(&self.floors, 0, grid)
    }

    /// Those before `first` have been checked.
    pub(crate) fn check_floors_from(
        floors: &[Floor],
        first: usize,
        grid: &Grid,
    ) -> Result<(), BuildingError> {
        if floors.len() > MAX_FLOORS {
            return Err(BuildingError::FloorCount(floors.len()));
        }
        for (index, floor) in floors.iter().enumerate().skip(first) {
            grid.check_contains(floor.max)?;
            if !floor.contains(floor.min) {
                return Err(BuildingError::EmptyFloor(index));
            }
            if let Some(other) = floors[..index].iter().position(|other| other.overlaps(floor)) {
                return Err(BuildingError::FloorsOverlap(other, index));
            }
        }
        Ok(())
    }
}

impl Link {
    /// Its keys, unless it admits everybody.
    pub(crate) fn guard(&self) -> Option<Keys> {
        (!self.admits(Keys::NONE)).then_some(self.keys)
    }

    pub(crate) fn check(&self, grid: &Grid) -> Result<(), BuildingError> {
        if !(2..=Self::MAX_STOPS).contains(&self.stops.len()) {
            return Err(BuildingError::StopCount(self.stops.len()));
        }
        for (index, &stop) in self.stops.iter().enumerate() {
            grid.check_contains(stop)?;
            if self.stops[..index].contains(&stop) {
                return Err(BuildingError::RepeatedStop(stop));
            }
        }
        if self.cost == 0 || self.capacity == 0 {
            return Err(BuildingError::ZeroCostOrCapacity);
        }
        Ok(())
    }
}

impl Hash for Building {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { doors, links, link_count, floors } = self;
        write(state, [doors.len() as u64, links.len() as u64, (*link_count).into()]);
        for (cell, &Door { keys, opening_steps, is_locked }) in doors {
            let fields = [keys.to_bits(), opening_steps.into(), is_locked.into()];
            write(state, fields.map(u64::from).into_iter().chain([bits(cell)]));
        }
        for (id, link) in links {
            let Link { kind, ref stops, cost, is_one_way, capacity, keys, is_locked } = *link;
            let numbers = [id.0, kind as u32, cost.into(), capacity.into(), keys.to_bits()];
            let fields = numbers.into_iter().chain([is_one_way, is_locked].map(u32::from));
            write(state, fields.map(u64::from).chain(stops.iter().map(bits)));
        }
        for Floor { name, min, max } in floors {
            write(state, name.bytes().map(u64::from).chain([min, max].map(bits)));
        }
    }
}
