//! What the parts of the map are drawn with.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Vec2};
use npc_sim::nav::Cell;

use super::camera::Camera;
use super::colours;
use crate::crowd::{Scenery, centre_of};

pub(super) struct Canvas<'a> {
    pub(super) painter: &'a Painter,
    pub(super) camera: Camera,
    pub(super) scenery: &'a Scenery,
}

impl Canvas<'_> {
    pub(super) fn point_of(&self, cell: Cell) -> Pos2 {
        self.camera.point_of(centre_of(cell))
    }

    /// Around the centre of a cell, with a side in points.
    pub(super) fn square(&self, cell: Cell, side: f32) -> Rect {
        Rect::from_center_size(self.point_of(cell), Vec2::splat(side))
    }

    pub(super) fn shows(&self, cell: Cell) -> bool {
        self.camera.visible(1.0).contains(centre_of(cell))
    }

    /// Text on a dark plate.
    pub(super) fn caption(
        &self,
        point: Pos2,
        anchor: Align2,
        text: String,
        colour: Color32,
    ) -> Rect {
        let galley = self.painter.layout_no_wrap(text, FontId::proportional(13.0), colour);
        let area = anchor.anchor_size(point, galley.size() + Vec2::splat(6.0));
        self.painter.rect_filled(area, 4.0, colours::VOID.gamma_multiply(0.85));
        self.painter.galley(area.min + Vec2::splat(3.0), galley, colour);
        area
    }
}
