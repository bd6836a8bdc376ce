//! The search for entities, and its results.

use std::time::Duration;

use egui::{Button, TextEdit, Ui, vec2};
use throng::Entity;

use super::view::{View, rows};
use crate::action::Action;
use crate::data::Listing;
use crate::text;

const HELP: &str = "Terms, with commas between them:\n\
    Health    has a component with that in its name\n\
    !Asleep    has none\n\
    Health.now < 5    also <=, >, >=, = and !=\n\
    Name ~ bo    holds that text\n\
    17    has that index";

#[derive(Default)]
pub(super) struct Entities {
    pub(super) text: String,
    pub(super) listing: Listing,
}

impl Entities {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, selected: Option<Entity>) {
        ui.horizontal(|ui| {
            let label = ui.label("Search");
            let field = TextEdit::singleline(&mut self.text).hint_text("Health.now < 5, !Asleep");
            ui.add(field.desired_width(ui.available_width()))
                .labelled_by(label.id)
                .on_hover_text(HELP);
        });
        let frame =
            Duration::try_from_secs_f32(ui.input(|input| input.unstable_dt)).unwrap_or_default();
        if self.listing.update(view.source, &self.text, (view.version, frame)) {
            ui.ctx().request_repaint_after(Duration::from_millis(10));
        }
        let entities = &self.listing.entities;
        let count = text::count_of(entities.len(), ["entity", "entities"]);
        match (&self.listing.error, self.listing.progress()) {
            (Some(error), _) => ui.colored_label(ui.visuals().warn_fg_color, error),
            (_, Some(share)) => ui.weak(format!("{count} in the first {:.0}%", share * 100.0)),
            _ => ui.weak(count),
        };
        rows(ui, "entities", (entities.len(), 1.0), |ui, index| {
            let entity = entities[index];
            let button = Button::selectable(selected == Some(entity), view.source.title(entity));
            let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
            if ui.add(button.right_text(egui::Atom::default()).truncate().min_size(size)).clicked()
            {
                view.actions.push(Action::Open(entity));
            }
        });
    }
}
