//! A picture of the view, painted by the processor.
//!
//! Its cost follows the pixels in view and not the cells, so a map of any size needs one texture. A
//! dot is a few stores, where a shape for each of 100,000 agents would stall a weak graphics card.

use macroquad::math::{IVec2, UVec2, Vec2, vec2};
use throng_nav::{Cell, Grid};

use crate::controls::Camera;
use crate::drawing::toolkit::theme;
use crate::frame::{Scenery, corner_of};

/// Sizes of a cell in physical pixels, from which walls have rims and the floor has lines.
const RIMS_FROM: f32 = 1.5;
const LINES_FROM: f32 = 12.0;

pub(super) type Pixel = [u8; 4];

#[derive(Default)]
pub(super) struct Raster {
    pub(super) size: UVec2,
    /// Row by row.
    pub(super) pixels: Vec<Pixel>,
    /// The position on the map of the top left corner.
    origin: Vec2,
    /// Physical pixels for each cell.
    scale: f32,
}

impl Raster {
    /// Floors, rooms, seats and walls. `density` is physical pixels for each logical one.
    pub(super) fn paint_ground(&mut self, scenery: &Scenery, camera: &Camera, density: f32) {
        self.size = (camera.view.size() * density).ceil().as_uvec2();
        (self.origin, self.scale) = (camera.visible(0.0).point(), camera.scale * density);
        self.pixels.resize((self.size.x * self.size.y) as usize, Pixel::default());
        self.paint_cells(scenery);

        // Each room and seat covers only what is bare, so walls drawn on them show.
        let mut floors: Vec<Pixel> = vec![theme::FLOOR.into()];
        for room in &scenery.rooms {
            let colour = theme::room_colour(&room.name).into();
            let (first, last) = (corner_of(room.corners.0), corner_of(room.corners.1));
            self.cover(first, last + 1.0, &floors[..1], colour);
            floors.extend((!floors.contains(&colour)).then_some(colour));
        }
        if self.scale >= RIMS_FROM {
            let (seat, inset) = (theme::SEAT.into(), 0.14);
            for corner in scenery.seats.iter().copied().map(corner_of) {
                self.cover(corner + inset, corner + 1.0 - inset, &floors, seat);
            }
        }
        if self.scale >= LINES_FROM {
            self.paint_lines(&floors);
        }
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        (self.size, self.origin, self.scale) = (other.size, other.origin, other.scale);
        self.pixels.clone_from(&other.pixels);
    }

    /// Paints a square around each position, of about `cells` a side and at least a pixel.
    pub(super) fn paint_dots(&mut self, dots: impl Iterator<Item = (Vec2, Pixel)>, cells: f32) {
        let side = (cells * self.scale).round().max(1.0);
        let (size, corner_offset) = (self.size.as_ivec2(), (side - 1.0) / 2.0);
        for (position, colour) in dots {
            let first = ((position - self.origin) * self.scale - corner_offset).as_ivec2();
            let (first, last) = (first.max(IVec2::ZERO), (first + side as i32).min(size));
            for y in first.y..last.y {
                for x in first.x..last.x {
                    self.pixels[(y * size.x + x) as usize] = colour;
                }
            }
        }
    }

    fn paint_cells(&mut self, scenery: &Scenery) {
        let (width, grid) = (self.size.x as usize, &scenery.grid);
        let columns: Vec<_> = self.cells_along(0, grid.width()).collect();
        let rows: Vec<_> = self.cells_along(1, grid.height()).collect();
        let colour_of = palette(grid, self.scale >= RIMS_FROM);
        for (y, row) in rows.iter().enumerate() {
            if y > 0 && rows[y - 1] == *row {
                self.pixels.copy_within((y - 1) * width..y * width, y * width);
                continue;
            }
            let mut x = 0;
            for run in columns.chunk_by(PartialEq::eq) {
                let cell = run[0].zip(*row).map(|(x, y)| Cell::new(x, y));
                self.pixels[y * width + x..][..run.len()].fill(colour_of(cell));
                x += run.len();
            }
        }
    }

    /// Lightens the first row and column of each cell of floor.
    fn paint_lines(&mut self, floors: &[Pixel]) {
        let starts = |axis| -> Vec<bool> {
            let cells = self.cells_along(axis, u16::MAX);
            cells.scan(None, |last, cell| Some(std::mem::replace(last, cell) != cell)).collect()
        };
        let (columns, rows) = (starts(0), starts(1));
        let every_x: Vec<_> = (0..columns.len()).collect();
        let line_x: Vec<_> = every_x.iter().copied().filter(|&x| columns[x]).collect();
        for (row, is_line) in self.pixels.chunks_mut(columns.len()).zip(rows) {
            for &x in if is_line { &every_x } else { &line_x } {
                if floors.contains(&row[x]) {
                    row[x][..3].iter_mut().for_each(|channel| *channel += 5);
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

    /// Paints those pixels between two positions that have one of the colours `under`.
    fn cover(&mut self, first: Vec2, last: Vec2, under: &[Pixel], colour: Pixel) {
        let [first, last] = [first, last].map(|position| {
            let pixel = (position - self.origin) * self.scale + vec2(0.5, 0.5);
            pixel.as_uvec2().min(self.size)
        });
        let span = |axis: usize| first[axis] as usize..last[axis] as usize;
        for y in span(1) {
            let row = &mut self.pixels[y * self.size.x as usize..][span(0)];
            row.iter_mut().filter(|pixel| under.contains(pixel)).for_each(|pixel| *pixel = colour);
        }
    }
}

/// Gives the colour of a cell, or of the void around the map.
fn palette(grid: &Grid, has_rims: bool) -> impl Fn(Option<Cell>) -> Pixel {
    let wall = if has_rims { theme::WALL } else { theme::mix(theme::WALL, theme::SOLID, 0.5) };
    let [void, wall, solid] = [theme::VOID, wall, theme::SOLID].map(Pixel::from);
    let floors: [Pixel; 256] = std::array::from_fn(|cost| {
        theme::mix(theme::FLOOR, theme::ROUGH, 1.0 - 1.0 / (cost.max(1) as f32).sqrt()).into()
    });
    let around = |at: u16| at.saturating_sub(1)..=at + 1;
    let is_rim =
        move |Cell { x, y }| around(y).any(|y| around(x).any(|x| grid.is_open(Cell::new(x, y))));
    move |cell| match cell {
        None => void,
        Some(cell) if grid.is_open(cell) => floors[usize::from(grid.cost(cell).get())],
        Some(cell) if has_rims && !is_rim(cell) => solid,
        Some(_) => wall,
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::Rect;

    use super::*;
    use crate::frame::{Room, centre_of};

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
            revision: 0,
        };
        let camera = Camera::new(Rect::new(30.0, 20.0, 200.0, 200.0), scenery.size());
        let (canteen, dot) = (theme::room_colour("canteen"), theme::DANGER);
        let row = [theme::FLOOR, canteen, theme::SEAT, theme::WALL, canteen, dot];
        for density in [1.0, 1.5] {
            let mut raster = Raster::default();
            raster.paint_ground(&scenery, &camera, density);
            let dots = [centre_of(cell(5)), vec2(-0.2, -2.7), vec2(10.2, 7.7), Vec2::splat(-99.0)];
            raster.paint_dots(dots.into_iter().map(|position| (position, dot.into())), 0.7);
            let pixel_at = |position| {
                let pixel =
                    ((camera.point_of(position) - camera.view.point()) * density).as_uvec2();
                raster.pixels[(pixel.y * raster.size.x + pixel.x) as usize]
            };
            for (x, colour) in (0..).zip(row).chain([(8, theme::WALL), (9, theme::SOLID)]) {
                assert_eq!(pixel_at(centre_of(cell(x))), Pixel::from(colour), "column {x}");
            }
            assert_eq!(pixel_at(vec2(5.0, -1.0)), Pixel::from(theme::VOID));
        }
    }
}
