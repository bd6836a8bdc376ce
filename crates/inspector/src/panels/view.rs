//! What every panel is given, and the small parts that they share.

use std::ops::Range;

use egui::{Align, Label, Layout, Response, ScrollArea, Ui, WidgetText};
use throng::Entity;

use crate::action::Action;
use crate::data::{Source, Version};
use crate::text;

/// A long list within a panel shows so many at a time.
const PAGE: usize = 50;

pub(super) struct View<'a> {
    pub(super) source: Source<'a>,
    pub(super) version: Version,
    pub(super) actions: &'a mut Vec<Action>,
}

impl View<'_> {
    pub(super) fn is_live(&self) -> bool {
        matches!(self.source, Source::World(_))
    }

    pub(super) fn entity_link(&mut self, ui: &mut Ui, entity: Entity) {
        if ui.link(text::abridged(self.source.title(entity), 36)).clicked() {
            self.actions.push(Action::Open(entity));
        }
    }
}

/// One line, whose whole text shows under the pointer if it is cut.
pub(super) fn line(ui: &mut Ui, text: impl Into<WidgetText>) -> Response {
    ui.add(Label::new(text).truncate())
}

/// `right` takes the room that it needs, from the right edge, and `left` gets the rest.
pub(super) fn split_row<T>(
    ui: &mut Ui,
    right: impl FnOnce(&mut Ui) -> T,
    left: impl FnOnce(&mut Ui),
) -> T {
    let row = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let result = right(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), left);
            result
        })
    });
    row.inner.inner
}

pub(super) fn scrolled(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, contents);
}

/// Draws only the rows in view, which must all be `lines` high.
pub(super) fn rows(
    ui: &mut Ui,
    name: &str,
    (count, lines): (usize, f32),
    mut row: impl FnMut(&mut Ui, usize),
) {
    let height = (ui.spacing().interact_size.y + ui.spacing().item_spacing.y) * lines
        - ui.spacing().item_spacing.y;
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show_rows(
        ui,
        height,
        count,
        |ui, shown| {
            shown.for_each(|index| _ = ui.push_id(index, |ui| row(ui, index)));
        },
    );
}

/// Lets the user choose a page of a long list, and returns its indices.
pub(super) fn page(ui: &mut Ui, name: &str, count: usize) -> Range<usize> {
    if count <= PAGE {
        return 0..count;
    }
    let id = ui.make_persistent_id(name);
    let mut first = ui.data(|data| data.get_temp(id)).unwrap_or(0usize).min(count - 1);
    ui.horizontal(|ui| {
        if ui.small_button("‹").clicked() {
            first = first.saturating_sub(PAGE);
        }
        let label = ui.weak("from");
        ui.add(egui::DragValue::new(&mut first).range(0..=count - 1)).labelled_by(label.id);
        ui.weak(format!("of {}", text::count(count)));
        if ui.small_button("›").clicked() && first + PAGE < count {
            first += PAGE;
        }
    });
    ui.data_mut(|data| data.insert_temp(id, first));
    first..count.min(first + PAGE)
}

/// Tints a share of the next row, from the left.
pub(super) fn bar_behind(ui: &Ui, share: f32) {
    let size =
        egui::vec2(ui.available_width() * share.clamp(0.0, 1.0), ui.spacing().interact_size.y);
    let colour = ui.visuals().selection.bg_fill.gamma_multiply(0.35);
    ui.painter().rect_filled(egui::Rect::from_min_size(ui.cursor().min, size), 2.0, colour);
}
