//! What the window tells the client before each frame, and the client's unit of length.

use macroquad::math::{Vec2, vec2};
use throng::Resource;

use crate::simulation::bodies::Point;

pub const UNITS_PER_PIXEL: f32 = 10.0;

/// A resource of the cosmetic world.
#[derive(Resource)]
pub struct FrameInput {
    /// The time since the last frame.
    pub seconds: f32,
    pub click: Option<Vec2>,
}

pub fn to_pixels(point: Point) -> Vec2 {
    vec2(point.x as f32, point.y as f32) / UNITS_PER_PIXEL
}

pub fn to_point(pixels: Vec2) -> Point {
    Point { x: (pixels.x * UNITS_PER_PIXEL) as i32, y: (pixels.y * UNITS_PER_PIXEL) as i32 }
}
