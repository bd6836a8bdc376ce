//! Schools on a map of the user's.

use npc_sim::nav::{Cell, Grid, Level, Marker, MarkerClass};
use throng_scenarios::{Bodies, SetupError};

use crate::*;

/// One row of cells, and places given by name and by their first and last column.
fn level(row: &str, places: &[(&str, u16, u16)]) -> Option<Level> {
    level_of_height(1, row, places)
}

/// The rows after the first have no seats.
fn level_of_height(height: u32, row: &str, places: &[(&str, u16, u16)]) -> Option<Level> {
    let is_open = |cell: Cell| row.as_bytes()[usize::from(cell.x)] != b'#';
    let mut level = Level::from(Grid::from_fn(row.len() as u32, height, is_open).unwrap());
    for (x, _) in (0..).zip(row.chars()).filter(|&(_, symbol)| symbol == 's') {
        level.markers.push(Marker::new(MarkerClass::Seat, "", Cell::new(x, 0)));
    }
    for &(name, first, last) in places {
        let mut place = Marker::new(MarkerClass::Place, name, Cell::new(first, 0));
        place.corners.1 = Cell::new(last, 0);
        level.markers.push(place);
    }
    Some(level)
}

/// Bodies need room to pass.
const HEIGHTS: [(Bodies, u32); 2] = [(Bodies::Ghost, 1), (Bodies::Solid, 3)];

#[test]
fn a_map_with_no_seat_for_lessons_is_refused() {
    for level in [level("....", &[("yard", 0, 3)]), level(".ss.", &[("Canteen", 0, 3)])] {
        assert_eq!(School::set_up(setup(5, 1, level)).unwrap_err(), SetupError::NoSeats);
    }
}

#[test]
fn rooms_of_unequal_size_seat_everyone_in_each_lesson() {
    for (bodies, height) in HEIGHTS {
        let level = level_of_height(
            height,
            ".sss..s..ss.s",
            &[("art", 0, 3), ("music", 5, 6), ("canteen", 8, 10)],
        );
        let figures =
            run(&mut School::set_up(setup(9, 1, level).bodies(bodies)).unwrap(), SECOND_ROLL_CALL);
        assert_eq!((figures.classrooms, figures.students, figures.teachers), (3, 5, 3));
        assert_eq!(figures.attendance, [1.0, 1.0]);
    }
}

#[test]
fn parts_of_a_map_that_no_path_joins_are_separate_buildings() {
    let mut school = School::set_up(setup(8, 1, level(".ss.#.ss.", &[]))).unwrap();
    let figures = run(&mut school, FIRST_ROLL_CALL);
    assert_eq!((figures.buildings, figures.students), (2, 4));
    assert_orderly(&figures);
}

#[test]
fn students_beyond_the_last_desk_are_reported_and_absent() {
    for (bodies, height) in HEIGHTS {
        let setup = setup(6, 1, level_of_height(height, "..ss..", &[])).bodies(bodies);
        let figures = run(&mut School::set_up(setup).unwrap(), FIRST_ROLL_CALL);
        assert_eq!((figures.students_without_desk, figures.attendance_min), (2, Some(0.5)));
    }
}

#[test]
fn a_day_goes_on_without_a_canteen_or_an_exit() {
    for (bodies, height) in HEIGHTS {
        let setup = setup(4, 1, level_of_height(height, "..ss..", &[])).bodies(bodies);
        let day = run(&mut School::set_up(setup).unwrap(), DAY);
        assert_orderly(&day);
        assert_eq!((day.meals, day.waits, day.evacuated_min), (4, 0, Some(0.0)));
    }
}

/// One room, whose place is on a desk, with a door of one cell to a yard.
fn room_with(seats: impl Iterator<Item = (u16, u16)>, capacity: u32) -> Option<Level> {
    let mut level = Level::from(Grid::from_fn(20, 11, |it| it.x != 11 || it.y == 5).unwrap());
    let seat = |(x, y)| Marker::new(MarkerClass::Seat, "", Cell::new(x, y));
    level.markers.extend(seats.map(seat));
    level.markers.iter_mut().for_each(|seat| seat.capacity = Some(capacity));
    for (name, first, last) in [("room", 0, 10), ("yard", 12, 19)] {
        let mut place = Marker::new(MarkerClass::Place, name, Cell::new(first + 5, 5));
        place.corners = (Cell::new(first, 0), Cell::new(last, 10));
        level.markers.push(place);
    }
    Some(level)
}

#[test]
fn a_block_of_desks_with_no_aisle_and_a_few_long_benches_seat_everyone() {
    let block = room_with((3..8).flat_map(|x| (3..8).map(move |y| (x, y))), 1);
    let benches = room_with([2, 5, 8].map(|y| (5, y)).into_iter(), 8);
    for (level, students) in [(block, 25), (benches, 24)] {
        let mut school = School::set_up(setup(students + 2, 1, level)).unwrap();
        let figures = run(&mut school, FIRST_ROLL_CALL);
        assert_eq!((figures.attendance_min, figures.lessons_taught), (Some(1.0), 1), "{figures:?}");
    }
}

#[test]
fn more_people_than_open_cells_are_refused() {
    let refusal = School::set_up(setup(7, 1, level("..ss..", &[]))).unwrap_err();
    assert_eq!(refusal, npc_sim::Error::TooCrowded { agents: 7, open_cells: 6 }.into());
}
