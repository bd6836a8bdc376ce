//! The rooms of the school, and who belongs where in which lesson.

use std::collections::HashSet;

use npc_sim::nav::{Cell, Direction, Grid, Keys, NavMap};
use npc_sim::{Random, SiteId};
use serde::{Deserialize, Serialize};

use super::timetable::Lesson;
use crate::common::Room;

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Campus {
    pub(crate) buildings: Vec<Building>,
    /// Whether the seated and their teachers are known to be in nobody's way.
    #[serde(default)]
    pub(crate) has_aisles: bool,
}

/// All that its people need, within walking distance and joined by paths.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Building {
    pub(crate) classrooms: Vec<Classroom>,
    pub(crate) canteens: Vec<Canteen>,
    /// Where breaks are spent: yards, corridors and halls.
    pub(crate) grounds: Vec<Area>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Classroom {
    /// The teacher stands on its cell.
    pub(crate) area: Area,
    /// A seat is listed once for each student that it holds.
    pub(crate) desks: Vec<SiteId>,
}

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Canteen {
    pub(crate) area: Area,
    pub(crate) place: SiteId,
}

/// A rectangle, and one open cell that stands for it.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Area {
    pub(crate) cell: Cell,
    pub(crate) corners: (Cell, Cell),
}

/// Where an agent belongs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Post {
    pub(crate) building: u32,
    /// The classroom of its first lesson.
    pub(crate) class: u32,
    /// A student's desk in the first lesson, counted through the building's classrooms.
    pub(crate) desk: Option<u32>,
}

impl Campus {
    /// Each once, though buildings may share a canteen or grounds.
    pub(crate) fn rooms(&self, grid: &Grid) -> Vec<Room> {
        let on_map = |Cell { x, y }| Cell::new(x.min(grid.width() - 1), y.min(grid.height() - 1));
        let areas = self.buildings.iter().flat_map(|building| {
            let grounds = building.grounds.iter().map(|area| ("grounds", area.corners));
            let classrooms = building.classrooms.iter().map(|it| ("classroom", it.area.corners));
            let canteens = building.canteens.iter().map(|it| ("canteen", it.area.corners));
            grounds.chain(classrooms).chain(canteens)
        });
        let mut seen = HashSet::new();
        areas
            .map(|(name, (first, last))| Room { name, corners: (on_map(first), on_map(last)) })
            .filter(|&room| seen.insert(room))
            .collect()
    }

    pub(crate) fn building(&self, post: Post) -> Option<&Building> {
        self.buildings.get(post.building as usize)
    }

    /// With each lesson, all students move on by as many desks as the largest room has. So no two get
    /// the same, and if the rooms are of one size, each class moves to the next room together.
    pub(crate) fn desk(&self, post: Post, lesson: Lesson) -> Option<SiteId> {
        let rooms = &self.building(post)?.classrooms;
        let sizes = || rooms.iter().map(|room| room.desks.len());
        let moved_on = post.desk? as usize + usize::from(lesson) * sizes().max()?;
        let desk = moved_on.checked_rem(sizes().sum())?;
        rooms.iter().flat_map(|room| &room.desks).nth(desk).copied()
    }

    pub(crate) fn room_to_teach_in(&self, post: Post, lesson: Lesson) -> Option<Area> {
        let turn = post.class as usize + usize::from(lesson);
        Some(in_turn(&self.building(post)?.classrooms, turn)?.area)
    }

    pub(crate) fn canteen(&self, post: Post) -> Option<&Canteen> {
        in_turn(&self.building(post)?.canteens, post.class as usize)
    }

    /// Where a class spends its breaks.
    pub(crate) fn break_area(&self, post: Post) -> Option<&Area> {
        in_turn(&self.building(post)?.grounds, post.class as usize)
    }
}

impl Area {
    /// From its cell towards its middle, along a row or a column.
    pub(crate) fn inwards(&self) -> Direction {
        let (Cell { x, y }, (first, last)) = (self.cell, self.corners);
        let to_middle = |at, one, other| i32::from(one) + i32::from(other) - 2 * i32::from(at);
        let (dx, dy) = (to_middle(x, first.x, last.x), to_middle(y, first.y, last.y));
        if dx.abs() > dy.abs() { Direction::towards(dx, 0) } else { Direction::towards(0, dy) }
    }

    /// A random cell of the rectangle, or the area's own if there is no way to that one.
    pub(crate) fn any_cell(&self, map: &NavMap, random: &mut Random) -> Cell {
        let mut between = |one: u16, other: u16| {
            one.min(other) + random.below(u32::from(one.abs_diff(other)) + 1) as u16
        };
        let (first, last) = self.corners;
        let cell = Cell::new(between(first.x, last.x), between(first.y, last.y));
        if map.view(Keys::NONE).are_connected(cell, self.cell) { cell } else { self.cell }
    }
}

fn in_turn<T>(items: &[T], turn: usize) -> Option<&T> {
    items.get(turn.checked_rem(items.len())?)
}
