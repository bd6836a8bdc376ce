//! A side panel, filled from the top down.

use macroquad::math::{Rect, vec2};

use super::painter::Style;
use super::widgets::{Ui, end_of, start_of};
use super::{text, theme};

const MARGIN: f32 = 16.0;
pub(crate) const ROW: f32 = 22.0;

pub(crate) struct Column<'a> {
    pub(crate) ui: &'a mut Ui,
    area: Rect,
    scroll: f32,
    /// The height of the rows so far.
    filled: f32,
}

impl<'a> Column<'a> {
    /// Draws a panel with what `fill` adds, and gives the height that does not fit.
    pub(crate) fn draw(
        ui: &'a mut Ui,
        area: Rect,
        scroll: f32,
        fill: impl FnOnce(&mut Self),
    ) -> f32 {
        if area.w == 0.0 {
            return 0.0;
        }
        ui.panel(area);
        let mut column = Self { ui, area, scroll, filled: 0.0 };
        fill(&mut column);
        let height = column.filled + MARGIN;
        if height > area.h {
            let share = area.h / height;
            let thumb = Rect::new(area.right() - 6.0, area.y + scroll * share, 3.0, area.h * share);
            column.ui.painter.fill(thumb, 2.0, theme::FAINT);
        }
        (height - area.h).max(0.0)
    }

    pub(crate) fn row(&mut self, height: f32) -> Rect {
        let top = self.area.y + self.filled - self.scroll.round();
        self.filled += height;
        Rect::new(self.area.x + MARGIN, top, self.width(), height)
    }

    pub(crate) fn heading(&mut self, title: &str, note: &str) {
        let is_first = self.filled == 0.0;
        let gap = self.row(if is_first { 10.0 } else { 19.0 });
        if !is_first {
            self.ui.painter.fill(Rect { y: gap.y + 11.0, h: 1.0, ..gap }, 0.0, theme::RULE);
        }
        let row = self.row(26.0);
        self.pair(row, (title, theme::HEADING), (note, theme::NOTE));
    }

    /// One text at each end of a row. The left one is cut short if they would meet.
    pub(crate) fn pair(&mut self, row: Rect, left: (&str, Style), right: (&str, Style)) {
        let painter = &mut self.ui.painter;
        let room = painter.text_up_to(right.0, end_of(row), right.1) - row.x - 8.0;
        let text = text::elide(left.0, room, |text| painter.width(text, left.1));
        painter.text(&text, start_of(row), left.1);
    }

    /// Wraps `text`, whose later lines are indented by `hang` more. What is in backticks stands out.
    pub(crate) fn paragraph(&mut self, text: &str, indent: f32, hang: f32) {
        let room = self.width() - indent - hang;
        let width_of = |word: &str| self.ui.painter.width(&word.replace('`', ""), theme::NOTE);
        let mut is_quoted = false;
        for (index, line) in text::wrap(text, room, width_of).into_iter().enumerate() {
            let row = self.row(theme::NOTE.line_height());
            let mut start =
                start_of(row) + vec2(if index == 0 { indent } else { indent + hang }, 0.0);
            for (index, piece) in line.split('`').enumerate() {
                is_quoted ^= index > 0;
                let ink = if is_quoted { theme::BRIGHT } else { theme::MUTED };
                start.x = self.ui.painter.text(piece, start, theme::NOTE.coloured(ink));
            }
        }
    }

    pub(crate) fn note(&mut self, text: &str) {
        self.paragraph(text, 0.0, 0.0);
    }

    fn width(&self) -> f32 {
        self.area.w - 2.0 * MARGIN
    }
}
