//! Fitting the rooms to people who have bodies.

use std::collections::{HashMap, HashSet, VecDeque};

use npc_sim::nav::{Cell, Direction, Grid, NavMap};
use npc_sim::{Error, Simulation, SiteKind};

use crate::school::state::{Area, Campus, School};

const SIDES: [Direction; 4] =
    [Direction::North, Direction::South, Direction::East, Direction::West];

/// A table is a closed cell within the canteen, away from its edge.
pub(super) fn turn_diners_to_tables(
    simulation: &mut Simulation<School>,
    campus: &Campus,
) -> Result<(), Error> {
    let canteens = campus.buildings.iter().flat_map(|building| &building.canteens);
    let areas: HashMap<_, _> = canteens.map(|canteen| (canteen.place, canteen.area)).collect();
    let grid = simulation.map().grid();
    let seats = simulation.sites().filter(|(_, site)| site.kind == SiteKind::SEAT);
    let turns = seats.filter_map(|(id, seat)| {
        let (first, last) = areas.get(&seat.place?)?.corners;
        let is_within = |Cell { x, y }| first.x < x && x < last.x && first.y < y && y < last.y;
        let is_table = |cell| is_within(cell) && !grid.is_open(cell);
        Some((id, SIDES.into_iter().find(|&side| is_table(seat.cell.step(side)))?))
    });
    let turns: Vec<_> = turns.collect();
    turns.into_iter().try_for_each(|(seat, side)| simulation.set_site_facing(seat, Some(side)))
}

/// Takes each teacher off a desk, and finds out whether the seated leave everyone else a way.
pub(super) fn make_room_for_bodies(simulation: &Simulation<School>, campus: &mut Campus) {
    let map = simulation.map();
    let rooms = campus.buildings.iter().flat_map(|building| &building.classrooms);
    let desks = rooms.flat_map(|room| &room.desks).filter_map(|&desk| simulation.site(desk).ok());
    let mut taken: HashSet<_> = desks.map(|desk| desk.cell).collect();
    for room in campus.buildings.iter_mut().flat_map(|building| &mut building.classrooms) {
        room.area.cell = nearest_free_cell(room.area, map.grid(), &taken);
        taken.insert(room.area.cell);
    }

    let is_free = |cell| map.grid().is_open(cell) && !taken.contains(&cell);
    let (width, height) = (map.grid().width(), map.grid().height());
    let in_lessons = Grid::from_fn(width.into(), height.into(), is_free);
    let in_lessons = NavMap::new(in_lessons.expect("it has the size of the map"));
    campus.has_aisles = in_lessons.regions().count() <= map.regions().count()
        && taken.iter().all(|cell| SIDES.into_iter().any(|side| is_free(cell.step(side))));
}

/// The area's own cell, if its whole region is taken.
fn nearest_free_cell(area: Area, grid: &Grid, taken: &HashSet<Cell>) -> Cell {
    let (mut seen, mut pending) = (HashSet::from([area.cell]), VecDeque::from([area.cell]));
    while let Some(cell) = pending.pop_front() {
        if !taken.contains(&cell) {
            return cell;
        }
        let around = SIDES.into_iter().map(|side| cell.step(side));
        pending.extend(around.filter(|&next| grid.is_open(next) && seen.insert(next)));
    }
    area.cell
}
