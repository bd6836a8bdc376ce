//! How the window is divided.

use macroquad::math::{Rect, Vec2};

const TOOLBAR_HEIGHT: f32 = 48.0;
const TRANSPORT_HEIGHT: f32 = 52.0;
const STATISTICS_WIDTH: f32 = 272.0;
const INSPECTOR_WIDTH: f32 = 328.0;
/// A panel that would leave the map less than this is left out.
const LEAST_MAP_WIDTH: f32 = 360.0;

/// A panel that is left out has no width.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) toolbar: Rect,
    pub(crate) statistics: Rect,
    pub(crate) map: Rect,
    pub(crate) inspector: Rect,
    pub(crate) transport: Rect,
}

impl Layout {
    pub(super) fn new(window: Vec2, shows_panels: bool) -> Self {
        let if_room = |width: f32, taken: f32| {
            if shows_panels && window.x - taken - width >= LEAST_MAP_WIDTH { width } else { 0.0 }
        };
        let right = if_room(INSPECTOR_WIDTH, 0.0);
        let left = if_room(STATISTICS_WIDTH, INSPECTOR_WIDTH);
        let height = (window.y - TOOLBAR_HEIGHT - TRANSPORT_HEIGHT).max(1.0);
        let column = |x, width| Rect::new(x, TOOLBAR_HEIGHT, width, height);
        Self {
            toolbar: Rect::new(0.0, 0.0, window.x, TOOLBAR_HEIGHT),
            statistics: column(0.0, left),
            map: column(left, (window.x - left - right).max(1.0)),
            inspector: column(window.x - right, right),
            transport: Rect::new(0.0, TOOLBAR_HEIGHT + height, window.x, TRANSPORT_HEIGHT),
        }
    }
}
