//! Archetypes, and how full their chunks are.

use egui::{RichText, Sense, Ui};
use throng::MAX_CHUNK_ROWS;

use super::view::{View, bar_behind, line, rows, split_row};
use crate::action::Action;
use crate::data::{Archetype, Cached};
use crate::text::{count, count_of};

#[derive(Default)]
pub(super) struct Archetypes(Cached<(), Vec<Archetype>>);

impl Archetypes {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let all = self.0.get(ui.ctx(), ((), view.version), || view.source.archetypes());
        let chunks = count_of(all.iter().map(|it| it.chunks).sum(), ["chunk", "chunks"]);
        ui.weak(format!("{} in {chunks}", count_of(all.len(), ["archetype", "archetypes"])));
        rows(ui, "archetypes", (all.len(), 2.0), |ui, index| {
            let Archetype { components, entities, chunks, bytes } = &all[index];
            let (names, full) =
                (components.join(", "), *entities as f32 / (chunks * MAX_CHUNK_ROWS) as f32);
            bar_behind(ui, full);
            let size =
                bytes.map_or(String::new(), |it| format!(", {} KiB", count(it.div_ceil(1024))));
            let sizes =
                format!("{} in {}{size}", count(entities), count_of(*chunks, ["chunk", "chunks"]));
            split_row(
                ui,
                |ui| ui.monospace(format!("{:.0}% full", full * 100.0)),
                |ui| _ = line(ui, sizes),
            );
            ui.horizontal(|ui| {
                let link = RichText::new(&names).color(ui.visuals().hyperlink_color);
                let link =
                    egui::Label::new(link).truncate().selectable(false).sense(Sense::click());
                if !names.is_empty() && ui.add(link).clicked() {
                    view.actions.push(Action::Search(names));
                }
            });
        });
    }
}
