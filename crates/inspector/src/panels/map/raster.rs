//! A picture of the view, painted by the processor.
//!
//! Its cost follows the pixels in view and not the cells, so a map of any size needs one texture. A
//! dot is a few stores, where a shape for each of 100,000 agents would stall a weak graphics card.

use egui::{Color32, Pos2, Rect, Vec2, pos2};
use npc_sim::nav::{Cell, Grid};

use super::camera::Camera;
use super::colours;
use crate::crowd::{Scenery, corner_of};

/// Sizes of a cell in pixels, from which walls have rims and the floor has lines.
const RIMS_FROM: f32 = 1.5;
const LINES_FROM: f32 = 12.0;

#[derive(Clone, Default)]
pub(super) struct Raster {
    pub(super) size: [usize; 2],
    /// Row by row.
    pub(super) pixels: Vec<Color32>,
    /// The position on the map of the top left corner.
    origin: Pos2,
    /// Pixels for each cell.
    scale: f32,
}

impl Raster {
    /// Floors, rooms, seats and walls. `density` is pixels for each point.
    pub(super) fn of_ground(scenery: &Scenery, camera: &Camera, density: f32) -> Self {
        let size =
            [0, 1].map(|axis| ((camera.view.size()[axis] * density).round() as usize).max(1));
        let (origin, scale) = (camera.visible(0.0).min, camera.scale * density);
        let mut raster =
            Self { size, pixels: vec![colours::VOID; size[0] * size[1]], origin, scale };
        raster.paint_cells(&scenery.grid);

        // Each room and seat covers only what is bare, so walls drawn on them show.
        let (mut floors, mut names) = (vec![colours::FLOOR], std::collections::BTreeMap::new());
        for room in &scenery.rooms {
            let count = names.len();
            let colour = colours::of_room(*names.entry(&room.name).or_insert(count));
            let area = Rect::from_min_max(
                corner_of(room.corners.0),
                corner_of(room.corners.1) + Vec2::splat(1.0),
            );
            raster.cover(area, &floors[..1], colour);
            floors.extend((!floors.contains(&colour)).then_some(colour));
        }
        for &seat in scenery.seats.iter().filter(|_| scale >= RIMS_FROM) {
            raster.cover(
                Rect::from_min_size(corner_of(seat), Vec2::splat(1.0)).shrink(0.14),
                &floors,
                colours::SEAT,
            );
        }
        if scale >= LINES_FROM {
            raster.paint_lines(&floors);
        }
        raster
    }

    /// Paints a square around each position, of about `cells` a side and at least a pixel.
    pub(super) fn paint_dots(&mut self, dots: impl Iterator<Item = (Pos2, Color32)>, cells: f32) {
        let (side, [width, height]) = ((cells * self.scale).round().max(1.0), self.size);
        let shown = Rect::from_min_max(pos2(-side, -side), pos2(width as f32, height as f32));
        for (position, colour) in dots {
            let first = (position - self.origin) * self.scale - Vec2::splat((side - 1.0) / 2.0);
            if !shown.contains(first.to_pos2()) {
                continue;
            }
            // A conversion to 32 bits is the quicker one.
            let span = |from: f32, limit: usize| {
                (from as u32 as usize)..((from + side) as u32 as usize).min(limit)
            };
            for y in span(first.y, height) {
                span(first.x, width).for_each(|x| self.pixels[y * width + x] = colour);
            }
        }
    }

    fn paint_cells(&mut self, grid: &Grid) {
        let width = self.size[0];
        let columns = Vec::from_iter(self.cells_along(0, grid.width()));
        let rows = Vec::from_iter(self.cells_along(1, grid.height()));
        let colour_of = palette(grid, self.scale >= RIMS_FROM);
        for (y, row) in rows.iter().enumerate() {
            if y > 0 && rows[y - 1] == *row {
                self.pixels.copy_within((y - 1) * width..y * width, y * width);
                continue;
            }
            let mut x = 0;
            for run in columns.chunk_by(PartialEq::eq) {
                let cell = run[0].zip(*row).map(|(x, y)| Cell::new(x, y));
                self.pixels[y * width + x..][..run.len()]
                    .fill(cell.map_or(colours::VOID, &colour_of));
                x += run.len();
            }
        }
    }

    /// Lightens the first row and column of each cell of floor.
    fn paint_lines(&mut self, floors: &[Color32]) {
        let starts = |axis| -> Vec<bool> {
            let cells = self.cells_along(axis, u16::MAX);
            cells.scan(None, |last, cell| Some(std::mem::replace(last, cell) != cell)).collect()
        };
        let (columns, rows) = (starts(0), starts(1));
        let every_x = Vec::from_iter(0..columns.len());
        let line_x = Vec::from_iter(every_x.iter().copied().filter(|&x| columns[x]));
        for (row, is_line) in self.pixels.chunks_mut(columns.len()).zip(rows) {
            for &x in if is_line { &every_x } else { &line_x } {
                if floors.contains(&row[x]) {
                    row[x] = Color32::from_rgb(row[x].r() + 5, row[x].g() + 5, row[x].b() + 5);
                }
            }
        }
    }

    /// The column or row of the map under each pixel of an axis.
    fn cells_along(&self, axis: usize, limit: u16) -> impl Iterator<Item = Option<u16>> {
        (0..self.size[axis]).map(move |pixel| {
            let position = self.origin[axis] + (pixel as f32 + 0.5) / self.scale;
            (0.0..limit.into()).contains(&position).then_some(position as u16)
        })
    }

    /// Paints those pixels of a part of the map that have one of the colours `under`.
    fn cover(&mut self, part: Rect, under: &[Color32], colour: Color32) {
        let [columns, rows] = [0, 1].map(|axis| {
            let pixel = |at: Pos2| {
                (((at - self.origin)[axis] * self.scale + 0.5) as usize).min(self.size[axis])
            };
            pixel(part.min)..pixel(part.max).max(pixel(part.min))
        });
        for y in rows {
            let row = &mut self.pixels[y * self.size[0]..][columns.clone()];
            row.iter_mut().filter(|pixel| under.contains(pixel)).for_each(|pixel| *pixel = colour);
        }
    }
}

fn palette(grid: &Grid, has_rims: bool) -> impl Fn(Cell) -> Color32 {
    let wall =
        if has_rims { colours::WALL } else { colours::WALL.lerp_to_gamma(colours::SOLID, 0.5) };
    let floors: [Color32; 256] = std::array::from_fn(|cost| {
        colours::FLOOR.lerp_to_gamma(colours::ROUGH, 1.0 - 1.0 / (cost.max(1) as f32).sqrt())
    });
    let around = |at: u16| at.saturating_sub(1)..=at + 1;
    let is_rim =
        move |Cell { x, y }| around(y).any(|y| around(x).any(|x| grid.is_open(Cell::new(x, y))));
    move |cell| match cell {
        _ if grid.is_open(cell) => floors[usize::from(grid.cost(cell).get())],
        _ if has_rims && !is_rim(cell) => colours::SOLID,
        _ => wall,
    }
}

#[cfg(test)]
mod tests {
    use egui::vec2;

    use super::*;
    use crate::crowd::{Room, centre_of};

    #[test]
    fn each_cell_is_painted_where_the_camera_puts_it() {
        let cell = |x| Cell::new(x, 2);
        let scenery = Scenery {
            grid: Grid::from_fn(10, 5, |cell| cell.x != 3 && cell.x < 8).unwrap(),
            rooms: vec![Room { name: "canteen".into(), corners: (cell(1), cell(4)) }],
            seats: vec![cell(2), cell(3)],
            exits: Vec::new(),
            doors: Vec::new(),
            links: Vec::new(),
            floors: Vec::new(),
        };
        let camera =
            Camera::new(Rect::from_min_size(pos2(30.0, 20.0), vec2(200.0, 200.0)), scenery.size());
        let (canteen, dot) = (colours::of_room(0), colours::PARTNER);
        let row = [colours::FLOOR, canteen, colours::SEAT, colours::WALL, canteen, dot];
        for density in [1.0, 1.5] {
            let mut raster = Raster::of_ground(&scenery, &camera, density);
            let dots = [centre_of(cell(5)), pos2(-0.2, -2.7), pos2(10.2, 7.7), pos2(-99.0, 99.0)];
            raster.paint_dots(dots.into_iter().map(|position| (position, dot)), 0.7);
            let pixel_at = |position| {
                let pixel = (camera.point_of(position) - camera.view.min) * density;
                raster.pixels[pixel.y as usize * raster.size[0] + pixel.x as usize]
            };
            for (x, colour) in (0..).zip(row).chain([(8, colours::WALL), (9, colours::SOLID)]) {
                assert_eq!(pixel_at(centre_of(cell(x))), colour, "column {x}");
            }
            assert_eq!(pixel_at(pos2(5.0, -1.0)), colours::VOID);
        }
    }
}
