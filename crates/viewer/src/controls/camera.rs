//! Which part of the map is in view.

use macroquad::math::{Rect, Vec2};

const MOST_PIXELS_PER_CELL: f32 = 120.0;
/// Of the view, for a map that is fitted into it.
const FITTED_SHARE: f32 = 0.96;

/// Converts between positions on the map, in cells, and points of the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    /// The part of the window that shows the map.
    pub(crate) view: Rect,
    map_size: Vec2,
    /// Always on the map, so that the map cannot be lost.
    centre: Vec2,
    /// Pixels for each cell.
    pub(crate) scale: f32,
}

impl Camera {
    /// Shows the whole map.
    pub(crate) fn new(view: Rect, map_size: Vec2) -> Self {
        let mut camera = Self { view, map_size, centre: Vec2::ZERO, scale: 1.0 };
        camera.fit();
        camera
    }

    pub(crate) fn point_of(&self, position: Vec2) -> Vec2 {
        self.view.center() + (position - self.centre) * self.scale
    }

    pub(crate) fn position_at(&self, point: Vec2) -> Vec2 {
        self.centre + (point - self.view.center()) / self.scale
    }

    /// The positions in view, and those up to `margin` cells outside it.
    pub(crate) fn visible(&self, margin: f32) -> Rect {
        let corner = self.position_at(self.view.point()) - margin;
        let size = self.view.size() / self.scale + 2.0 * margin;
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    pub(crate) fn fit(&mut self) {
        self.show(Vec2::ZERO, self.map_size);
    }

    /// Fills the view with the part of the map between two corners.
    pub(crate) fn show(&mut self, first: Vec2, last: Vec2) {
        (self.centre, self.scale) = (first.midpoint(last), self.scale_to_fit(last - first));
    }

    /// A map that was fitted into the old view is fitted into the new one.
    pub(crate) fn set_view(&mut self, view: Rect) {
        if *self == Self::new(self.view, self.map_size) {
            *self = Self::new(view, self.map_size);
        }
        self.view = view;
    }

    pub(crate) fn look_at(&mut self, position: Vec2) {
        self.centre = position.clamp(Vec2::ZERO, self.map_size);
    }

    /// Moves the map by so many pixels.
    pub(crate) fn pan(&mut self, pixels: Vec2) {
        self.look_at(self.centre - pixels / self.scale);
    }

    /// What is under `point` stays there.
    pub(crate) fn zoom(&mut self, factor: f32, point: Vec2) {
        let anchor = self.position_at(point);
        self.scale = (self.scale * factor).clamp(self.fitting_scale() / 2.0, MOST_PIXELS_PER_CELL);
        self.pan(point - self.point_of(anchor));
    }

    fn fitting_scale(&self) -> f32 {
        self.scale_to_fit(self.map_size)
    }

    fn scale_to_fit(&self, size: Vec2) -> f32 {
        ((self.view.size() / size).min_element() * FITTED_SHARE).min(MOST_PIXELS_PER_CELL)
    }
}
