//! Doors, links and floors.

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use throng_nav::{Cell, Door, Keys, Link, LinkKind};

use crate::controls::Controls;
use crate::drawing::toolkit::painter::Painter;
use crate::drawing::toolkit::theme;
use crate::drawing::toolkit::widgets::around;
use crate::frame::{Scenery, centre_of, corner_of};

/// Sizes of a cell in pixels, from which doors show, and stops have letters.
const DOORS_FROM: f32 = 2.0;
const LETTERS_FROM: f32 = 12.0;

pub(super) fn draw(painter: &mut Painter, controls: &Controls) {
    let Controls { frame, camera, .. } = controls;
    let (scenery, visible) = (&frame.scenery, camera.visible(1.0));
    let is_shown = |cell: Cell| visible.contains(centre_of(cell)) && scenery.grid.is_open(cell);
    let square = |cell, side: f32| around(camera.point_of(centre_of(cell)), Vec2::splat(side));

    for &(cell, door) in
        scenery.doors.iter().filter(|it| camera.scale >= DOORS_FROM && is_shown(it.0))
    {
        let area = square(cell, camera.scale);
        match frame.open_doors.binary_search(&cell) {
            Ok(_) => painter.outline(area, 0.0, (camera.scale * 0.1).max(1.0), colour_of(door)),
            Err(_) => painter.fill(area, 0.0, colour_of(door)),
        }
    }
    let hovered = controls.hovered_cell();
    for link in &scenery.links {
        let colour = if link.is_locked { theme::LOCKED } else { theme::LINK };
        for &stop in link.stops.iter().filter(|&&stop| is_shown(stop)) {
            let area = square(stop, (camera.scale + 2.0).max(6.0));
            painter.fill(area, area.w / 4.0, colour);
            if camera.scale >= LETTERS_FROM {
                painter.text_around(
                    letter_of(link),
                    area.center(),
                    theme::NUMBERS.coloured(theme::BRIGHT),
                );
            }
        }
        for pair in
            link.stops.windows(2).filter(|_| hovered.is_some_and(|it| link.stops.contains(&it)))
        {
            let [from, to] = [pair[0], pair[1]].map(|stop| camera.point_of(centre_of(stop)));
            painter.line(from, to, 2.0, theme::mix(colour, theme::BRIGHT, 0.4));
        }
    }
    for (index, floor) in scenery.floors.iter().enumerate() {
        let [first, last] =
            [corner_of(floor.min), corner_of(floor.max) + 1.0].map(|it| camera.point_of(it));
        let area = Rect::new(first.x, first.y, last.x - first.x, last.y - first.y);
        let Some(shown) = area.intersect(camera.view) else { continue };
        painter.outline(area, 0.0, 1.0, theme::FAINT);
        let name = scenery.floor_name(index);
        let width = painter.width(&name, theme::HEADING) + 16.0;
        if width < shown.w {
            // Above the floor, or else at the edge of the view.
            let label = around(
                vec2(shown.x + width / 2.0, (first.y - 13.0).max(camera.view.y + 13.0)),
                vec2(width, 22.0),
            );
            painter.fill(label, 6.0, theme::PANEL);
            painter.text_around(&name, label.center(), theme::HEADING);
        }
    }
}

/// Words for the floor, the door and the links of `cell`.
pub(super) fn describe(scenery: &Scenery, cell: Cell) -> impl Iterator<Item = String> {
    let floor = scenery.floor_of(cell).map(|index| scenery.floor_name(index));
    let door = scenery.door(cell).map(|door| guarded("door".to_owned(), door.keys, door.is_locked));
    let links = scenery.links.iter().filter(move |link| link.stops.contains(&cell)).map(|link| {
        let way = if link.is_one_way { "one-way " } else { "" };
        guarded(format!("{way}{} for {}", link.kind, link.capacity), link.keys, link.is_locked)
    });
    floor.into_iter().chain(door).chain(links)
}

fn guarded(name: String, keys: Keys, is_locked: bool) -> String {
    let numbers = Vec::from_iter(keys.numbers().map(|number| number.to_string()));
    match (is_locked, &numbers[..]) {
        (true, _) => format!("locked {name}"),
        (false, []) => name,
        (false, _) => format!("{name} with key {}", numbers.join(" or ")),
    }
}

fn colour_of(door: Door) -> Color {
    match door {
        Door { is_locked: true, .. } => theme::LOCKED,
        Door { keys: Keys::NONE, .. } => theme::DOOR,
        _ => theme::KEYED_DOOR,
    }
}

fn letter_of(link: &Link) -> &'static str {
    match link.kind {
        LinkKind::Lift => "L",
        LinkKind::Ladder => "H",
        _ => "S",
    }
}
