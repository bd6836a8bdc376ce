//! Finding the buildings and rooms of a school among a map's markers.
//!
//! Everything is taken in the order of the markers. Hash maps serve only to look things up.

use std::collections::{BTreeMap, HashMap};
use std::iter;

use npc_sim::nav::{Cell, Keys, Marker, NavMap, Quadtree, RegionId};
use npc_sim::{Simulation, SiteId, SiteKind};

use crate::common::SetupError;
use crate::school::state::{Area, Building, Campus, Canteen, Classroom, School};

/// A seat with a greater capacity takes only so many students.
const LONGEST_BENCH: u32 = 40;

/// How far breaks lead from the first classroom, in a building that marks no place for them.
const ROAMING_CELLS: u16 = 8;

/// The place named as a building that lies around a room, if any, and the part of the map.
type Address = (Option<usize>, RegionId);

/// `places` are the markers that the simulation made its sites of kind `PLACE` from.
pub(super) fn find(
    simulation: &Simulation<School>,
    places: &[Marker],
) -> Result<Campus, SetupError> {
    let map = simulation.map().view(Keys::NONE);
    let mut parts = Parts::default();
    let of_kind = |kind| simulation.sites().filter(move |(_, site)| site.kind == kind);
    let mut seats_by_place = BTreeMap::<Option<SiteId>, Vec<_>>::new();
    for (id, seat) in of_kind(SiteKind::SEAT) {
        let desks = iter::repeat_n((id, seat.cell), seat.capacity.min(LONGEST_BENCH) as usize);
        seats_by_place.entry(seat.place).or_default().extend(desks);
    }

    let mut found = Buildings::default();
    let ids = of_kind(SiteKind::PLACE).map(|(id, _)| id);
    for ((place, marker), around) in ids.zip(places).zip(buildings_around(places)) {
        let Some(region) = parts.of(marker.cell, map) else { continue };
        let area = Area { cell: marker.cell, corners: marker.corners };
        let mut seats = seats_by_place.remove(&Some(place)).unwrap_or_default();
        seats.retain(|&(_, cell)| map.are_connected(cell, area.cell));
        let building = found.at((around, region));
        if seats.is_empty() {
            building.grounds.extend((!is_named(marker, "building")).then_some(area));
        } else if is_named(marker, "canteen") || is_named(marker, "cafeteria") {
            building.canteens.push(Canteen { area, place });
        } else {
            let desks = seats.into_iter().map(|(id, _)| id).collect();
            building.classrooms.push(Classroom { area, desks });
        }
    }

    // The seats that lie in no place make one more classroom in each region.
    let mut room_by_region = HashMap::new();
    for (id, cell) in seats_by_place.remove(&None).unwrap_or_default() {
        let Some(region) = parts.of(cell, map) else { continue };
        let rooms = &mut found.at((None, region)).classrooms;
        let room = *room_by_region.entry(region).or_insert_with(|| {
            rooms.push(Classroom { area: surroundings(cell), desks: Vec::new() });
            rooms.len() - 1
        });
        rooms[room].desks.push(id);
    }

    let buildings = found.complete();
    if buildings.is_empty() {
        Err(SetupError::NoSeats)
    } else {
        Ok(Campus { buildings, has_aisles: true })
    }
}

/// The parts of a map within which one can go to and fro. Each goes by the first region that is seen of it.
#[derive(Default)]
struct Parts {
    by_region: HashMap<RegionId, RegionId>,
    firsts: Vec<(RegionId, Cell)>,
}

impl Parts {
    fn of(&mut self, cell: Cell, map: &NavMap) -> Option<RegionId> {
        let region = map.region_of(cell)?;
        if map.hops().is_empty() {
            return Some(region);
        }
        Some(*self.by_region.entry(region).or_insert_with(|| {
            let is_joined =
                |first| map.are_connected(cell, first) && map.are_connected(first, cell);
            let known = self.firsts.iter().find(|it| is_joined(it.1)).map(|it| it.0);
            self.firsts.extend(known.is_none().then_some((region, cell)));
            known.unwrap_or(region)
        }))
    }
}

#[derive(Default)]
struct Buildings {
    list: Vec<(Address, Building)>,
    by_address: HashMap<Address, usize>,
}

impl Buildings {
    fn at(&mut self, address: Address) -> &mut Building {
        let index = *self.by_address.entry(address).or_insert_with(|| {
            self.list.push((address, Building::default()));
            self.list.len() - 1
        });
        &mut self.list[index].1
    }

    /// Those with classrooms. One that lacks a canteen or grounds uses those outside all buildings.
    fn complete(&self) -> Vec<Building> {
        let complete = |((_, region), building): &(Address, Building)| {
            let first_room = building.classrooms.first()?.area;
            let outside = self.by_address.get(&(None, *region)).map(|&index| &self.list[index].1);
            let mut building = building.clone();
            if building.canteens.is_empty() {
                building.canteens.extend(outside.iter().flat_map(|it| &it.canteens));
            }
            if building.grounds.is_empty() {
                building.grounds.extend(outside.iter().flat_map(|it| &it.grounds));
            }
            if building.grounds.is_empty() {
                building.grounds.push(surroundings(first_room.cell));
            }
            Some(building)
        };
        self.list.iter().filter_map(complete).collect()
    }
}

/// For each place, the first of the places named as a building that holds its cell.
fn buildings_around(places: &[Marker]) -> Vec<Option<usize>> {
    let mut tree = Quadtree::new();
    tree.rebuild(places.iter().map(|place| place.cell).zip(0..places.len()));
    let mut around = vec![None; places.len()];
    for (index, building) in places.iter().enumerate().filter(|it| is_named(it.1, "building")) {
        for (_, place) in tree.within_rectangle(building.corners.0, building.corners.1) {
            around[place].get_or_insert(index);
        }
    }
    around
}

fn is_named(place: &Marker, word: &str) -> bool {
    place.name.to_lowercase().contains(word)
}

fn surroundings(cell: Cell) -> Area {
    let corner = |shift: fn(u16, u16) -> u16| {
        Cell::new(shift(cell.x, ROAMING_CELLS), shift(cell.y, ROAMING_CELLS))
    };
    Area { cell, corners: (corner(u16::saturating_sub), corner(u16::saturating_add)) }
}
