//! Pixels, and the few shapes that are drawn on them.

use std::io;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::palette::{self, Colour};

const FONT: (FontWeight, RasterHeight) = (FontWeight::Regular, RasterHeight::Size20);
pub(super) const LETTER_WIDTH: u32 = get_raster_width(FONT.0, FONT.1) as u32;
pub(super) const LETTER_HEIGHT: u32 = FONT.1.val() as u32;

/// Whatever is drawn beyond its edges is cut off.
pub(super) struct Canvas {
    width: u32,
    height: u32,
    pixels: Vec<Colour>,
}

#[derive(Clone, Copy)]
pub(super) struct Square {
    pub(super) left: u32,
    pub(super) top: u32,
    pub(super) side: u32,
}

/// What is drawn in a square.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// All of it, with this opacity.
    Fill(f32),
    /// In its middle, with this share of its side as the diameter.
    Disc(f32),
    /// A band of so many pixels along the inside of its edge.
    Frame(u32),
}

impl Square {
    /// Larger by `pixels` on each side, or smaller if that is negative.
    pub(super) fn grown(self, pixels: i32) -> Self {
        Self {
            left: self.left.saturating_add_signed(-pixels),
            top: self.top.saturating_add_signed(-pixels),
            side: self.side.saturating_add_signed(2 * pixels),
        }
    }
}

impl Canvas {
    pub(super) fn new(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![palette::PAGE; (width * height) as usize] }
    }

    pub(super) fn draw(&mut self, square: Square, colour: Colour, shape: Shape) {
        let half = square.side as f32 / 2.0;
        for row in 0..square.side {
            for column in 0..square.side {
                let [x, y] = [column, row].map(|along| along as f32 + 0.5 - half);
                let opacity = match shape {
                    Shape::Fill(opacity) => opacity,
                    Shape::Disc(size) => half * size + 0.5 - (x * x + y * y).sqrt(),
                    Shape::Frame(pixels) => f32::from(x.abs().max(y.abs()) > half - pixels as f32),
                };
                self.paint(square.left + column, square.top + row, colour, opacity);
            }
        }
    }

    pub(super) fn text(&mut self, left: u32, top: u32, text: &str) {
        for (letter, column) in text.chars().zip(0..) {
            let Some(glyph) = get_raster(letter, FONT.0, FONT.1) else { continue };
            for (row, y) in glyph.rows().zip(top..) {
                for (&ink, x) in row.iter().zip(left + column * LETTER_WIDTH..) {
                    self.paint(x, y, palette::INK, f32::from(ink) / 255.0);
                }
            }
        }
    }

    /// Text on a patch of the page's colour.
    pub(super) fn label(&mut self, left: u32, top: u32, text: &str) {
        for x in left..left + (text.chars().count() as u32 + 1) * LETTER_WIDTH {
            (top..top + LETTER_HEIGHT).for_each(|y| self.paint(x, y, palette::PAGE, 0.9));
        }
        self.text(left + LETTER_WIDTH / 2, top, text);
    }

    /// From the middle of one square to that of another.
    pub(super) fn dotted_line(&mut self, ends: [Square; 2], colour: Colour) {
        let [from, to] = ends.map(|it| [it.left, it.top].map(|start| (start + it.side / 2) as f32));
        let dots = ((to[0] - from[0]).abs().max((to[1] - from[1]).abs()) / 8.0) as u32;
        for dot in 1..dots {
            let [left, top] = [0, 1].map(|axis| {
                (from[axis] + (to[axis] - from[axis]) * dot as f32 / dots as f32) as u32
            });
            self.draw(Square { left, top, side: 2 }, colour, Shape::Fill(0.7));
        }
    }

    pub(super) fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }

    fn paint(&mut self, x: u32, y: u32, colour: Colour, opacity: f32) {
        if x < self.width && y < self.height {
            let pixel = &mut self.pixels[(y * self.width + x) as usize];
            *pixel = palette::blend(*pixel, colour, opacity.clamp(0.0, 1.0));
        }
    }
}
