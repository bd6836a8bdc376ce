//! Puts the controls and their frame on the screen. It changes neither.

mod map;
mod panels;
mod toolkit;

use macroquad::math::{Vec2, vec2};

use self::map::MapTexture;
use self::panels::{inspector, statistics, toolbar, transport};
use self::toolkit::column::Column;
use self::toolkit::painter::Painter;
use self::toolkit::widgets::Ui;
use crate::controls::{Controls, HitAreas};

/// What lasts from one drawing to the next. It needs an open window.
pub(crate) struct Screen {
    ui: Ui,
    map_texture: MapTexture,
}

impl Screen {
    pub(crate) fn new() -> Self {
        let (painter, hit_areas) = (Painter::new(), HitAreas::default());
        let ui = Ui { painter, pointer: Vec2::ZERO, hit_areas, tooltip: None };
        Self { ui, map_texture: MapTexture::default() }
    }

    /// Nothing is clipped: the panels cover what spills from the map, and the bars what spills from
    /// the panels.
    pub(crate) fn draw(&mut self, controls: &Controls, frames_per_second: f32) -> HitAreas {
        let Controls { layout, scroll, pointer, .. } = *controls;
        let ui = &mut self.ui;
        ui.pointer = pointer;
        map::draw(ui, &mut self.map_texture, controls);
        ui.hit_areas.overflow = [
            Column::draw(ui, layout.statistics, scroll[0], |it| statistics::fill(it, controls)),
            Column::draw(ui, layout.inspector, scroll[1], |it| inspector::fill(it, controls)),
        ];
        toolbar::draw(ui, controls, frames_per_second);
        transport::draw(ui, controls);
        ui.painter.end_layer();
        ui.draw_tooltip(vec2(layout.transport.right(), layout.transport.bottom()));
        ui.painter.end_layer();
        std::mem::take(&mut ui.hit_areas)
    }
}
