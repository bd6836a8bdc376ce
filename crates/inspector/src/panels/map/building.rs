//! Doors, links, exits, and the names of floors and rooms.

use egui::{Align2, Color32, FontId, Rect, StrokeKind, Vec2, pos2, vec2};
use npc_sim::nav::{Cell, Door, Keys, LinkKind};

use super::canvas::Canvas;
use super::colours;
use crate::crowd::{Scenery, corner_of};

/// Sizes of a cell in points, from which doors show, and there are names and letters.
const DOORS_FROM: f32 = 2.0;
const NAMES_FROM: f32 = 11.0;

/// `open_doors` are in reading order.
pub(super) fn draw(canvas: &Canvas<'_>, open_doors: &[Cell], hovered: Option<Cell>) {
    let (Canvas { painter, scenery, .. }, scale) = (canvas, canvas.camera.scale);
    let is_shown = |cell| canvas.shows(cell) && scenery.grid.is_open(cell);
    for &(cell, door) in scenery.doors.iter().filter(|it| scale >= DOORS_FROM && is_shown(it.0)) {
        let (area, rim) = (canvas.square(cell, scale), ((scale * 0.1).max(1.0), colour_of(door)));
        match open_doors.binary_search(&cell) {
            Ok(_) => painter.rect_stroke(area, 0.0, rim, StrokeKind::Inside),
            Err(_) => painter.rect_filled(area, 0.0, colour_of(door)),
        };
    }
    for link in &scenery.links {
        let colour = if link.is_locked { colours::LOCKED } else { colours::LINK };
        let letter = match link.kind {
            LinkKind::Lift => "L",
            LinkKind::Ladder => "H",
            _ => "S",
        };
        for &stop in link.stops.iter().filter(|&&stop| is_shown(stop)) {
            let area = canvas.square(stop, (scale + 2.0).max(6.0));
            painter.rect_filled(area, area.width() / 4.0, colour);
            if scale >= NAMES_FROM {
                painter.text(
                    area.center(),
                    Align2::CENTER_CENTER,
                    letter,
                    FontId::monospace(12.0),
                    colours::BRIGHT,
                );
            }
        }
        if hovered.is_some_and(|it| link.stops.contains(&it)) {
            let points = link.stops.iter().map(|&stop| canvas.point_of(stop)).collect();
            painter
                .line(points, egui::Stroke::new(2.0, colour.lerp_to_gamma(colours::BRIGHT, 0.4)));
        }
    }
    // Larger than its cell, so that it shows around the agents on it.
    let side = (scale + 4.0).max(if scenery.exits.len() > 64 { 3.0 } else { 9.0 });
    for &exit in scenery.exits.iter().filter(|&&exit| canvas.shows(exit)) {
        painter.rect_filled(canvas.square(exit, side), side / 4.0, colours::EXIT);
    }
    names(canvas);
}

/// The part of the map between two cells, both included.
pub(super) fn part_between(first: Cell, last: Cell) -> Rect {
    Rect::from_min_max(corner_of(first), corner_of(last) + Vec2::splat(1.0))
}

fn names(canvas @ Canvas { painter, scenery, camera }: &Canvas<'_>) {
    let area_of =
        |part: Rect| Rect::from_min_max(camera.point_of(part.min), camera.point_of(part.max));
    for room in scenery.rooms.iter().filter(|_| camera.scale >= NAMES_FROM) {
        let area = area_of(part_between(room.corners.0, room.corners.1));
        if camera.view.intersects(area) {
            let (start, colour) =
                (area.left_bottom() + vec2(4.0, -2.0), colours::MUTED.gamma_multiply(0.6));
            painter.with_clip_rect(area).text(
                start,
                Align2::LEFT_BOTTOM,
                &room.name,
                FontId::proportional(12.0),
                colour,
            );
        }
    }
    for (index, floor) in scenery.floors.iter().enumerate() {
        let area = area_of(part_between(floor.min, floor.max));
        let shown = area.intersect(camera.view);
        if shown.is_positive() {
            painter.rect_stroke(area, 0.0, (1.0, colours::WALL), StrokeKind::Outside);
            // Above the floor, or else at the edge of the view.
            let point = pos2(shown.left(), (area.top() - 24.0).max(camera.view.top()));
            canvas.caption(point, Align2::LEFT_TOP, scenery.floor_name(index), colours::BRIGHT);
        }
    }
}

/// Words for a cell, with its cost, its floor, its door and its links.
pub(super) fn describe(scenery: &Scenery, cell: Cell) -> String {
    let cost =
        Some(scenery.grid.cost(cell).get()).filter(|&it| it > 1).map(|it| format!("cost {it}"));
    let floor = scenery.floor_of(cell).map(|index| scenery.floor_name(index));
    let door = scenery.door(cell).map(|door| guarded("door".to_owned(), door.keys, door.is_locked));
    let links = scenery.links.iter().filter(|link| link.stops.contains(&cell)).map(|link| {
        let way = if link.is_one_way { "one-way " } else { "" };
        guarded(format!("{way}{} for {}", link.kind, link.capacity), link.keys, link.is_locked)
    });
    Vec::from_iter([Some(cell.to_string()), cost, floor, door].into_iter().flatten().chain(links))
        .join(", ")
}

fn guarded(name: String, keys: Keys, is_locked: bool) -> String {
    let numbers = Vec::from_iter(keys.numbers().map(|number| number.to_string()));
    match (is_locked, &numbers[..]) {
        (true, _) => format!("locked {name}"),
        (false, []) => name,
        (false, _) => format!("{name} with key {}", numbers.join(" or ")),
    }
}

pub(super) fn colour_of(door: Door) -> Color32 {
    match door {
        Door { is_locked: true, .. } => colours::LOCKED,
        Door { keys: Keys::NONE, .. } => colours::DOOR,
        _ => colours::KEYED_DOOR,
    }
}
