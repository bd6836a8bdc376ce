//! Drawing doors, links and floors.

use std::collections::BTreeSet;

use throng_nav::{Door, Keys, NavMap};

use super::canvas::Shape::{self, Fill, Frame};
use super::canvas::{Canvas, LETTER_HEIGHT, LETTER_WIDTH};
use super::layout::Layout;
use super::palette::{self, Colour};

/// With more links, lines between their stops would hide the map.
const MOST_LINES: usize = 24;

/// A stop is drawn at least this large, to be found on any map.
const SMALLEST_STOP: u32 = 10;

/// It goes under the crowd.
pub(super) fn draw_doors(canvas: &mut Canvas, layout: &Layout, map: &NavMap) {
    for (cell, door) in map.doors().filter(|&(cell, _)| map.grid().is_open(cell)) {
        canvas.draw(layout.square(layout.tile_of(cell)), look_of(door).1, Fill(1.0));
    }
}

/// A stop is a frame, so that it and its crowd can both be seen.
pub(super) fn draw_links(canvas: &mut Canvas, layout: &Layout, map: &NavMap) {
    let growth = (SMALLEST_STOP.saturating_sub(layout.tile_pixels) / 2).max(1) as i32;
    let square = |&stop: &_| layout.square(layout.tile_of(stop));
    for (_, link) in map.links() {
        let colour = palette::of_link(link.kind);
        for pair in link.stops.windows(2).filter(|_| map.links().len() <= MOST_LINES) {
            canvas.dotted_line([square(&pair[0]), square(&pair[1])], colour);
        }
        for stop in &link.stops {
            canvas.draw(square(stop).grown(growth), colour, Frame(3));
        }
    }
}

/// Names each floor in its top left corner, if it is wide enough.
pub(super) fn draw_floors(canvas: &mut Canvas, layout: &Layout, map: &NavMap) {
    for (index, floor) in map.floors().iter().enumerate() {
        let name =
            if floor.name.is_empty() { format!("floor {index}") } else { floor.name.clone() };
        let [first, last] = [floor.min, floor.max].map(|cell| layout.square(layout.tile_of(cell)));
        let width = (name.chars().count() as u32 + 1) * LETTER_WIDTH;
        if first.left + width <= last.left + last.side {
            // Mostly in the margin, or on the wall above the floor.
            let top = first.top.saturating_sub(LETTER_HEIGHT - 4);
            canvas.label(first.left, top, &name);
        }
    }
}

/// What the legend says of the doors and links that the map has.
pub(super) fn key(map: &NavMap) -> impl Iterator<Item = (String, Colour, Shape)> {
    let doors = BTreeSet::from_iter(map.doors().map(|(_, door)| look_of(door)));
    let links = map.links().map(|(_, link)| (link.kind.to_string(), palette::of_link(link.kind)));
    let links =
        BTreeSet::from_iter(links).into_iter().map(|(name, colour)| (name, colour, Frame(3)));
    doors.into_iter().map(|(name, colour)| (name.to_owned(), colour, Fill(1.0))).chain(links)
}

fn look_of(door: Door) -> (&'static str, Colour) {
    match door {
        Door { is_locked: true, .. } => ("locked door", palette::LOCKED_DOOR),
        Door { keys: Keys::NONE, .. } => ("door", palette::DOOR),
        _ => ("door for keys", palette::KEYED_DOOR),
    }
}
