//! The saves that are open, and where two of them differ.

use std::path::Path;
use std::sync::Arc;

use egui::{RichText, TextEdit, Ui};
use throng::{SaveDifference, SaveFile, SavedPlace, World};

use super::view::{line, page, scrolled, split_row};
use crate::action::Action;
use crate::data::{Comparison, MOST_DIFFERENCES, Save};
use crate::text::{abridged, count, count_of};

#[derive(Default)]
pub(super) struct Saves {
    open: Vec<Arc<Save>>,
    /// The two that are ticked, the older choice first.
    chosen: Vec<Arc<Save>>,
    comparison: Option<Comparison>,
    path: String,
    /// The path whose file the user has been asked about replacing.
    asked_about: Option<String>,
    written: Option<String>,
}

impl Saves {
    pub(super) fn add(&mut self, save: Arc<Save>) {
        self.open.push(save.clone());
        self.choose(&save, true);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, world: &World, actions: &mut Vec<Action>) {
        let mut outcome = Ok(());
        if !cfg!(target_family = "wasm") {
            outcome = self.files(ui, world);
        }
        if ui.button("Keep the game as it is now").clicked() {
            let mut bytes = Vec::new();
            outcome = world.save(&mut bytes).map_err(|error| format!("Cannot save: {error}"));
            if outcome.is_ok() {
                self.add(Save::new(&format!("tick {}", count(world.current_tick())), bytes));
            }
        }
        actions.extend(outcome.err().map(Action::Notify));
        self.written.iter().for_each(|text| _ = ui.weak(text));
        ui.separator();
        scrolled(ui, "saves", |ui| {
            for (index, save) in self.open.clone().iter().enumerate() {
                ui.push_id(index, |ui| self.row(ui, save, actions));
            }
            match <&[_; 2]>::try_from(&self.chosen[..]) {
                Ok(two) => differences(
                    ui,
                    self.comparison.get_or_insert_with(|| Comparison::start(two.clone())),
                    actions,
                ),
                Err(_) => {
                    _ = ui.weak(
                        "Open or keep two saves, and check both boxes, to see where they differ.",
                    )
                }
            }
        });
    }

    fn files(&mut self, ui: &mut Ui, world: &World) -> Result<(), String> {
        let is_asked = self.asked_about.as_ref() == Some(&self.path);
        let buttons = |ui: &mut Ui| {
            [
                ui.button(if is_asked { "Replace" } else { "Write" }).clicked(),
                ui.button("Open").clicked(),
            ]
        };
        let [is_written, is_opened] = split_row(ui, buttons, |ui| {
            let label = ui.label("File");
            let field = TextEdit::singleline(&mut self.path).hint_text("type a path");
            ui.add(field.desired_width(ui.available_width())).labelled_by(label.id);
        });
        // File managers copy a path in quotes.
        let name = self.path.trim().trim_matches('"').to_owned();
        if name.is_empty() && (is_opened || is_written) {
            return Err("Type the path of a file first.".to_owned());
        } else if is_opened {
            let bytes =
                std::fs::read(&name).map_err(|error| format!("{name}: cannot open: {error}"))?;
            let save = Save::new(&name, bytes);
            save.read()?;
            self.add(save);
        } else if is_written && !is_asked && Path::new(&name).exists() {
            self.asked_about = Some(self.path.clone());
            return Err(format!("{name} exists. Click Replace to write over it."));
        } else if is_written {
            (self.asked_about, self.written) = (None, None);
            let written =
                SaveFile::create(&name).map_err(Into::into).and_then(|file| file.write(world));
            written.map_err(|error| format!("{name}: cannot save: {error}"))?;
            self.written = Some(format!("Wrote tick {} to {name}.", count(world.current_tick())));
        }
        Ok(())
    }

    fn row(&mut self, ui: &mut Ui, save: &Arc<Save>, actions: &mut Vec<Action>) {
        let buttons = |ui: &mut Ui| {
            ["Close", "Go on from it", "Look"].map(|it| ui.small_button(it).clicked())
        };
        let [is_closed, is_played, is_browsed] = split_row(ui, buttons, |ui| {
            let mut is_chosen = self.chosen.iter().any(|it| Arc::ptr_eq(it, save));
            let name = Path::new(&save.name).file_name().unwrap_or_default().to_string_lossy();
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            if ui.checkbox(&mut is_chosen, &*name).on_hover_text(&save.name).changed() {
                self.choose(save, is_chosen);
            }
        });
        actions.extend(is_played.then(|| Action::Play(save.clone())));
        actions.extend(is_browsed.then(|| Action::Browse(Some(save.clone()))));
        if is_closed {
            self.open.retain(|it| !Arc::ptr_eq(it, save));
            self.choose(save, false);
        }
    }

    fn choose(&mut self, save: &Arc<Save>, is_chosen: bool) {
        self.chosen.retain(|it| !Arc::ptr_eq(it, save));
        self.chosen.extend(is_chosen.then(|| save.clone()));
        self.chosen.drain(..self.chosen.len().saturating_sub(2));
        self.comparison = None;
    }
}

fn differences(ui: &mut Ui, comparison: &Comparison, actions: &mut Vec<Action>) {
    ui.separator();
    let all = match comparison.differences() {
        None => {
            ui.horizontal(|ui| (ui.spinner(), ui.weak("Comparing…")));
            return;
        }
        Some(Err(error)) => {
            ui.colored_label(ui.visuals().warn_fg_color, error);
            return;
        }
        Some(Ok(all)) => all,
    };
    ui.strong(match all.len() {
        0 => "They hold the same state.".to_owned(),
        MOST_DIFFERENCES => format!("The first {} differences", count(MOST_DIFFERENCES)),
        many => count_of(many, ["difference", "differences"]),
    });
    let shown = page(ui, "differences", all.len());
    for SaveDifference { place, field, values, .. } in &all[shown] {
        ui.add_space(4.0);
        let (entity, name) = match place {
            SavedPlace::Entity(entity) => (Some(*entity), String::new()),
            SavedPlace::Component(entity, name) | SavedPlace::Relation(entity, name) => {
                (Some(*entity), name.clone())
            }
            SavedPlace::Global(kind, name) => (None, format!("{kind} {name}")),
            SavedPlace::World(part) => (None, (*part).to_owned()),
            other => (None, format!("{other:?}")),
        };
        ui.horizontal(|ui| {
            if let Some(entity) = entity
                && ui.link(entity.to_string()).clicked()
            {
                let save = comparison.saves[usize::from(values[0].is_none())].clone();
                actions.extend([Action::Browse(Some(save)), Action::Open(entity)]);
            }
            line(ui, format!("{name}{field}"));
        });
        for (save, value) in comparison.saves.iter().zip(values) {
            let value = value.as_ref().map_or("absent".to_owned(), |it| abridged(it, 200));
            let name = Path::new(&save.name).file_name().unwrap_or_default().to_string_lossy();
            split_row(
                ui,
                |ui| ui.weak(abridged(name, 20)),
                |ui| _ = line(ui, RichText::new(value).monospace()),
            );
        }
    }
}
