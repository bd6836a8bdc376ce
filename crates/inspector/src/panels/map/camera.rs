//! Which part of the map is in view.

use egui::{Pos2, Rect, Vec2};

const MOST_POINTS_PER_CELL: f32 = 120.0;
/// Of the view, for a part of the map that is fitted into it.
const FITTED_SHARE: f32 = 0.96;

/// Converts between positions on the map, in cells, and points of the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Camera {
    /// The part of the window that shows the map.
    pub(super) view: Rect,
    map_size: Vec2,
    /// Always on the map, so that the map cannot be lost.
    centre: Pos2,
    /// Points for each cell.
    pub(super) scale: f32,
}

impl Camera {
    /// Shows the whole map.
    pub(super) fn new(view: Rect, map_size: Vec2) -> Self {
        let mut camera = Self { view, map_size, centre: Pos2::ZERO, scale: 1.0 };
        camera.show(Rect::from_min_size(Pos2::ZERO, map_size));
        camera
    }

    /// The same camera for another view. One that showed the whole map, or another map, shows all of this.
    pub(super) fn adapted(self, view: Rect, map_size: Vec2) -> Self {
        if self.is_fitted() || self.map_size != map_size {
            Self::new(view, map_size)
        } else {
            Self { view, ..self }
        }
    }

    pub(super) fn is_fitted(&self) -> bool {
        *self == Self::new(self.view, self.map_size)
    }

    pub(super) fn point_of(&self, position: Pos2) -> Pos2 {
        self.view.center() + (position - self.centre) * self.scale
    }

    pub(super) fn position_at(&self, point: Pos2) -> Pos2 {
        self.centre + (point - self.view.center()) / self.scale
    }

    /// The positions in view, and those up to `margin` cells outside it.
    pub(super) fn visible(&self, margin: f32) -> Rect {
        Rect::from_min_max(self.position_at(self.view.min), self.position_at(self.view.max))
            .expand(margin)
    }

    /// Fills the view with a part of the map.
    pub(super) fn show(&mut self, part: Rect) {
        (self.centre, self.scale) = (part.center(), self.scale_to_fit(part.size()));
    }

    pub(super) fn look_at(&mut self, position: Pos2) {
        self.centre = position.clamp(Pos2::ZERO, self.map_size.to_pos2());
    }

    /// Moves the map by so many points.
    pub(super) fn pan(&mut self, points: Vec2) {
        self.look_at(self.centre - points / self.scale);
    }

    /// What is under `point` stays there.
    pub(super) fn zoom(&mut self, factor: f32, point: Pos2) {
        let anchor = self.position_at(point);
        self.scale = (self.scale * factor)
            .clamp(self.scale_to_fit(self.map_size) / 2.0, MOST_POINTS_PER_CELL);
        self.pan(point - self.point_of(anchor));
    }

    fn scale_to_fit(&self, size: Vec2) -> f32 {
        ((self.view.size().max(Vec2::splat(1.0)) / size).min_elem() * FITTED_SHARE)
            .min(MOST_POINTS_PER_CELL)
    }
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    #[test]
    fn zooming_keeps_what_is_under_the_pointer_and_the_map_cannot_be_lost() {
        let mut camera = Camera::new(
            Rect::from_min_size(pos2(30.0, 20.0), vec2(400.0, 300.0)),
            vec2(20.0, 10.0),
        );
        let (point, size) = (pos2(150.0, 140.0), camera.map_size);
        let before = camera.position_at(point);
        camera.zoom(2.0, point);
        assert!(camera.position_at(point).distance(before) < 1e-4 && !camera.is_fitted());
        camera.pan(vec2(1e6, -1e6));
        assert_eq!(camera.position_at(camera.view.center()), pos2(0.0, size.y));
    }
}
