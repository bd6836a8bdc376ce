//! From objects to seats, exits and places.

use super::rasterizer::Rasterizer;
use crate::formats::input::{ReadCause, Result, TiledFault, excerpt};
use crate::formats::level::{Marker, MarkerClass};
use crate::formats::tiled::model::Content;
use crate::formats::tiled::plane::{Outline, Span};
use crate::geometry::Cell;
use crate::grid::Grid;

pub(crate) fn collect(rasterizer: &Rasterizer, grid: &Grid) -> Result<Vec<Marker>> {
    let mut markers = Vec::new();
    for layer in &rasterizer.layers {
        let Content::Objects(objects) = &layer.content else { continue };
        for object in objects {
            let Some(class) = object.marker() else { continue };
            let capacity = object.properties().capacity()?;
            let fault = |fault: fn(MarkerClass, String) -> TiledFault| {
                ReadCause::Tiled(fault(class, excerpt(&object.name)))
                    .at(rasterizer.file, object.line)
            };
            let outline = rasterizer.outline(object, layer);
            let corners = corners(&outline, grid).ok_or_else(|| fault(TiledFault::MarkerOffMap))?;
            let cell = central_open_cell(&outline, corners, grid);
            let cell = cell.ok_or_else(|| fault(TiledFault::MarkerBlocked))?;
            markers.push(Marker { class, name: object.name.to_string(), cell, corners, capacity });
        }
    }
    Ok(markers)
}

/// The bounding box, cut to the grid. `None` if it is off the grid.
pub(super) fn corners(outline: &Outline, grid: &Grid) -> Option<(Cell, Cell)> {
    let x = first_and_last(outline.extent(0), grid.width())?;
    let y = first_and_last(outline.extent(1), grid.height())?;
    Some((Cell::new(x.0, y.0), Cell::new(x.1, y.1)))
}

/// The first and last of `count` cells with a centre from `low` up to `high`. If there is none,
/// the cell in the middle of the part that is on the grid, whose edges belong to it.
fn first_and_last((low, high): (f64, f64), count: u16) -> Option<(u16, u16)> {
    let (start, end) = (low.max(0.0), high.min(count.into()));
    // An object with an extent must reach into the grid, and not merely touch it.
    if start > end || start == end && low < high {
        return None;
    }
    let (first, after) = ((start - 0.5).ceil() as u16, (end - 0.5).ceil() as u16);
    let middle = (start.midpoint(end) as u16).min(count - 1);
    Some(if first < after { (first, after - 1) } else { (middle, middle) })
}

/// Of equally near cells, the first in reading order.
pub(super) fn central_open_cell(
    outline: &Outline,
    corners: (Cell, Cell),
    grid: &Grid,
) -> Option<Cell> {
    let middle = [0, 1].map(|axis| outline.extent(axis)).map(|(low, high)| low.midpoint(high));
    let mut best = (f64::INFINITY, None);
    for_each_open_cell(outline, corners, grid, |cell| {
        let (dx, dy) = (f64::from(cell.x) + 0.5 - middle[0], f64::from(cell.y) + 0.5 - middle[1]);
        let distance = dx * dx + dy * dy;
        if distance < best.0 {
            best = (distance, Some(cell));
        }
    });
    best.1
}

/// A shape that is too thin to hold the centre of any cell covers its bounding box.
pub(super) fn for_each_open_cell(
    outline: &Outline,
    (first, last): (Cell, Cell),
    grid: &Grid,
    mut visit: impl FnMut(Cell),
) {
    let mut consider =
        |span: Span| span.cells_on(grid).filter(|&cell| grid.is_open(cell)).for_each(&mut visit);
    let window = [first.x.into()..i32::from(last.x) + 1, first.y.into()..i32::from(last.y) + 1];
    let mut is_thin = true;
    outline.for_each_covered(&window, |span| {
        is_thin &= span.cells_on(grid).next().is_none();
        consider(span);
    });
    if is_thin {
        let [x, rows] = window;
        rows.for_each(|y| consider(Span { y, x: x.clone() }));
    }
}
