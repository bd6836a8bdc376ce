//! One entity: its components, its children and its pairs.

use egui::{CollapsingHeader, RichText, Ui};
use throng::Entity;

use super::value::{self, Node};
use super::view::{View, line, page};
use crate::action::Action;
use crate::data::{Address, EntityView, Holder};
use crate::text;

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, entity: Entity, details: &EntityView) {
    // An agent has too many to open them all.
    let is_open = details.components.len() <= 10;
    for (name, is_enabled, reading) in &details.components {
        let label = RichText::new(name).strong();
        let label = if *is_enabled { label } else { label.strikethrough() };
        match reading {
            Ok(value) => {
                let address = Address::whole(Holder::Component(entity, name.clone()));
                value::show(ui, view, label, Node { value, address: Some(&address) }, is_open);
            }
            Err(text) => {
                ui.horizontal(|ui| {
                    ui.add_space(ui.spacing().indent);
                    ui.label(label);
                    line(ui, RichText::new(text::abridged(text, 2000)).weak());
                });
            }
        }
        if !is_enabled {
            disabled(ui, view, entity, name);
        }
    }
    links(ui, "Children", details.children.len(), |ui, index| {
        view.entity_link(ui, details.children[index])
    });
    for relation in &details.relations {
        links(ui, &format!("{}: targets", relation.name), relation.targets.len(), |ui, index| {
            let (target, data) = &relation.targets[index];
            view.entity_link(ui, *target);
            if let Some(value) = data.as_ref().filter(|it| !it.is_null()) {
                let address = Address::whole(Holder::Pair(entity, relation.name.clone(), *target));
                value::show(ui, view, "data".into(), Node { value, address: Some(&address) }, true);
            }
        });
        links(ui, &format!("{}: sources", relation.name), relation.sources.len(), |ui, index| {
            view.entity_link(ui, relation.sources[index]);
        });
    }
}

fn disabled(ui: &mut Ui, view: &mut View<'_>, entity: Entity, name: &str) {
    ui.horizontal(|ui| {
        ui.add_space(2.0 * ui.spacing().indent);
        ui.weak("disabled");
        if view.is_live() && ui.small_button("Enable").clicked() {
            let name = name.to_owned();
            view.actions.push(Action::Edit(Box::new(move |game| {
                game.world_mut()
                    .set_enabled_by_name(entity, &name, true)
                    .map_err(|it| it.to_string())
            })));
        }
    });
}

fn links(ui: &mut Ui, title: &str, count: usize, mut link: impl FnMut(&mut Ui, usize)) {
    if count > 0 {
        let header = CollapsingHeader::new(format!("{title} ({})", text::count(count)));
        header.id_salt(title).default_open(true).show(ui, |ui| {
            page(ui, "links", count).for_each(|index| _ = ui.push_id(index, |ui| link(ui, index)));
        });
    }
}
