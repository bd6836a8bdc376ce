//! From objects to seats, exits and places.

use std::f64::consts::TAU;
use std::path::Path;

use tiled::{Object, ObjectAlignment, ObjectShape};

use super::footprint::{Footprint, Point};
use super::layers::{Layer, Layers};
use super::outline::Outline;
use crate::formats::error::excerpt;
use crate::formats::{Level, Marker, MarkerClass, ReadCause, ReadError, TiledFault};

pub(super) fn collect(
    level: &Level,
    outline: &Outline,
    layers: &Layers,
    file: &Path,
) -> Result<Vec<Marker>, ReadError> {
    let mut markers = Vec::new();
    for layer in &layers.0 {
        let Some(objects) = layer.resolved.as_object_layer() else { continue };
        for object in objects.objects() {
            let tile = object.get_tile().and_then(|tile| tile.get_tile());
            let class = match &tile {
                Some(tile) if object.user_type.is_empty() => &tile.user_type,
                _ => &object.user_type,
            };
            let Some(class) = marker_class(class) else { continue };
            let capacity = match (outline.properties.capacity(&object.properties)?, &tile) {
                (None, Some(tile)) => outline.properties.capacity(&tile.properties)?,
                (own, _) => own,
            };
            let fault = |fault: fn(MarkerClass, String) -> TiledFault| {
                ReadCause::Tiled(fault(class, excerpt(&object.name))).at(file, object.id() as usize)
            };
            let footprint = Footprint::new(corners_in_cells(&object, layer, level), &level.grid)
                .ok_or_else(|| fault(TiledFault::MarkerOffMap))?;
            let cell = footprint.central_open_cell(&level.grid);
            let cell = cell.ok_or_else(|| fault(TiledFault::MarkerBlocked))?;
            let (name, corners) = (object.name.clone(), footprint.corners);
            markers.push(Marker { class, name, cell, corners, capacity });
        }
    }
    Ok(markers)
}

fn marker_class(name: &str) -> Option<MarkerClass> {
    [MarkerClass::Seat, MarkerClass::Exit, MarkerClass::Place]
        .into_iter()
        .find(|class| name.trim().eq_ignore_ascii_case(&class.to_string()))
}

/// The object as a polygon on the grid, where a cell is 1 by 1.
fn corners_in_cells(object: &Object, layer: &Layer, level: &Level) -> Vec<Point> {
    let map = object.map();
    let (sin, cos) = sin_cos(object.rotation.into());
    let anchor = [f64::from(object.x) + layer.offset.0, f64::from(object.y) + layer.offset.1];
    let place = |[x, y]: Point| {
        let pixel = [anchor[0] + x * cos - y * sin, anchor[1] + x * sin + y * cos];
        [
            pixel[0] / f64::from(map.tile_width) - f64::from(level.origin.0),
            pixel[1] / f64::from(map.tile_height) - f64::from(level.origin.1),
        ]
    };
    shape(object).into_iter().map(place).collect()
}

/// Exact for quarter turns, so that rounding cannot move an edge across a cell's centre.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

/// A polygon in pixels, relative to the anchor and before rotation.
fn shape(object: &Object) -> Vec<Point> {
    match object.shape {
        ObjectShape::Rect { width, height } => rectangle(object, [width.into(), height.into()]),
        ObjectShape::Ellipse { width, height } => {
            let point = |step| {
                let (sin, cos) = libm::sincos(TAU * f64::from(step) / 32.0);
                [f64::from(width) * (1.0 + cos) / 2.0, f64::from(height) * (1.0 + sin) / 2.0]
            };
            (0..32).map(point).collect()
        }
        ObjectShape::Polygon { ref points } | ObjectShape::Polyline { ref points } => {
            points.iter().map(|&(x, y)| [x.into(), y.into()]).collect()
        }
        _ => vec![[0.0, 0.0]],
    }
}

fn rectangle(object: &Object, mut size: Point) -> Vec<Point> {
    let mut anchor = [0.0, 0.0];
    if let Some(tileset) = object.get_tile().map(|tile| tile.get_tileset()) {
        anchor = tile_anchor(tileset.object_alignment);
        if size == [0.0, 0.0] {
            size = [tileset.tile_width.into(), tileset.tile_height.into()];
        }
    }
    let corner = |[x, y]: Point| [(x - anchor[0]) * size[0], (y - anchor[1]) * size[1]];
    [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner).into()
}

/// Where in a tile object its position is, as shares of its width and height.
fn tile_anchor(alignment: ObjectAlignment) -> Point {
    match alignment {
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    }
}
