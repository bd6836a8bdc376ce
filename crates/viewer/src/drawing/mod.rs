//! Puts the controls and their frame on the screen. It changes neither.

mod backdrop;
mod column;
mod inspector;
mod map;
mod painter;
mod raster;
mod statistics;
mod text;
mod theme;
mod toolbar;
mod transport;
mod widgets;

use macroquad::math::vec2;

use self::backdrop::Backdrop;
use self::column::Column;
use self::painter::Painter;
use self::widgets::Ui;
use crate::controls::{Controls, Surface};

/// What lasts from one drawing to the next. It needs an open window.
pub(crate) struct Screen {
    painter: Painter,
    backdrop: Backdrop,
}

impl Screen {
    pub(crate) fn new() -> Self {
        Self { painter: Painter::new(), backdrop: Backdrop::default() }
    }

    /// Nothing is clipped: the panels cover what spills from the map, and the bars what spills from
    /// the panels.
    pub(crate) fn draw(&mut self, controls: &Controls, frames_per_second: f32) -> Surface {
        let Controls { layout, scroll, pointer, .. } = *controls;
        let painter = &mut self.painter;
        let mut ui = Ui { painter, pointer, surface: Surface::default(), tooltip: None };
        map::draw(&mut ui, &mut self.backdrop, controls);
        ui.surface.overflow = [
            Column::draw(&mut ui, layout.statistics, scroll[0], |it| {
                statistics::fill(it, controls)
            }),
            Column::draw(&mut ui, layout.inspector, scroll[1], |it| inspector::fill(it, controls)),
        ];
        toolbar::draw(&mut ui, controls, frames_per_second);
        transport::draw(&mut ui, controls);
        ui.painter.end_layer();
        ui.draw_tooltip(vec2(layout.transport.right(), layout.transport.bottom()));
        ui.painter.end_layer();
        ui.surface
    }
}
