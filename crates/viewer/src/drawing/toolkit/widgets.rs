//! Buttons, bars and tooltips.

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::painter::Painter;
use super::{text, theme};
use crate::controls::{Action, HitAreas};

const BUTTON_HEIGHT: f32 = 30.0;
const TOOLTIP_WIDTH: f32 = 340.0;

/// The painter, and what the drawing in the making has found out about the pointer.
pub(crate) struct Ui {
    pub(crate) painter: Painter,
    pub(crate) pointer: Vec2,
    pub(crate) hit_areas: HitAreas,
    pub(crate) tooltip: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct Button<'a> {
    pub(crate) label: &'a str,
    pub(crate) hint: &'a str,
    pub(crate) action: Action,
    /// Its colour while what it stands for is in effect.
    pub(crate) lit: Option<Color>,
}

impl<'a> Button<'a> {
    pub(crate) fn new(label: &'a str, hint: &'a str, action: Action) -> Self {
        Self { label, hint, action, lit: None }
    }

    pub(crate) fn chosen_if(self, is_chosen: bool) -> Self {
        Self { lit: is_chosen.then_some(theme::CHOSEN), ..self }
    }
}

impl Ui {
    /// A button as wide as its label needs, whose right edge is halfway up at `end`. Gives its left x.
    pub(crate) fn button_up_to(&mut self, end: Vec2, button: Button<'_>) -> f32 {
        let width = (self.painter.width(button.label, theme::BODY) + 24.0).round();
        self.button(around(end - vec2(width / 2.0, 0.0), vec2(width, BUTTON_HEIGHT)), button);
        end.x - width
    }

    pub(crate) fn button(&mut self, area: Rect, Button { label, hint, action, lit }: Button<'_>) {
        let is_hovered = self.hotspot(area, hint, action);
        let colour = match (lit, is_hovered) {
            (Some(colour), true) => theme::mix(colour, theme::BRIGHT, 0.1),
            (Some(colour), false) => colour,
            (None, true) => theme::HOVERED,
            (None, false) => theme::RAISED,
        };
        self.painter.fill(area, 6.0, colour);
        let ink = if lit.is_some() || is_hovered { theme::BRIGHT } else { theme::PLAIN };
        self.painter.text_around(label, area.center(), theme::BODY.coloured(ink));
    }

    /// Makes an area take clicks, and says whether the pointer is on it.
    pub(crate) fn hotspot(&mut self, area: Rect, hint: &str, action: Action) -> bool {
        self.hit_areas.buttons.push((area, action));
        let is_hovered = area.contains(self.pointer);
        if is_hovered && !hint.is_empty() {
            self.tooltip = Some(hint.to_owned());
        }
        is_hovered
    }

    /// A panel's background. It hides what was drawn before, from the pointer too.
    pub(crate) fn panel(&mut self, area: Rect) {
        self.painter.end_layer();
        self.hit_areas.buttons.retain(|(button, _)| !area.contains(button.center()));
        self.tooltip.take_if(|_| area.contains(self.pointer));
        self.painter.fill(around(area.center(), area.size() + 2.0), 0.0, theme::RULE);
        self.painter.fill(area, 0.0, theme::PANEL);
    }

    /// A track that is filled by `share`, from 0 to 1.
    pub(crate) fn bar(&mut self, track: Rect, share: f32, colour: Color) {
        self.painter.fill(track, track.h, theme::RULE);
        if share > 0.0 {
            self.painter.fill(Rect { w: (track.w * share).max(track.h), ..track }, track.h, colour);
        }
    }

    pub(crate) fn draw_tooltip(&mut self, window: Vec2) {
        let Some(tooltip) = self.tooltip.take() else { return };
        let (style, padding) = (theme::NOTE.coloured(theme::BRIGHT), vec2(9.0, 5.0));
        let width_of = |line: &str| self.painter.width(line, style);
        let lines = text::wrap(&tooltip, TOOLTIP_WIDTH, width_of);
        let width = lines.iter().map(|line| width_of(line)).fold(0.0, f32::max).ceil();
        let size = vec2(width, lines.len() as f32 * style.line_height()) + 2.0 * padding;
        let mut corner = (self.pointer + vec2(14.0, 20.0)).min(window - size - 4.0).round();
        if corner.y < self.pointer.y + 20.0 {
            corner.y = (self.pointer.y - size.y - 20.0).round();
        }
        let area = Rect::new(corner.x, corner.y, size.x, size.y);
        self.painter.fill(area, 6.0, theme::VOID);
        self.painter.outline(area, 6.0, 1.0, theme::HOVERED);
        for (row, line) in lines.iter().enumerate() {
            let down = (row as f32 + 0.5) * style.line_height();
            self.painter.text(line, corner + padding + vec2(0.0, down), style);
        }
    }
}

pub(crate) fn around(centre: Vec2, size: Vec2) -> Rect {
    Rect::new(centre.x - size.x / 2.0, centre.y - size.y / 2.0, size.x, size.y)
}

/// The middle of the left edge.
pub(crate) fn start_of(area: Rect) -> Vec2 {
    vec2(area.x, area.center().y)
}

/// The middle of the right edge.
pub(crate) fn end_of(area: Rect) -> Vec2 {
    vec2(area.right(), area.center().y)
}
