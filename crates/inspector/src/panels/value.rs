//! A value as a tree, whose parts can be edited and traced.

use egui::collapsing_header::CollapsingState;
use egui::{Id, Key, Response, RichText, TextEdit, Ui};
use throng::DynamicValue;

use super::view::{View, line, page, split_row};
use crate::action::Action;
use crate::data::{Address, parse_json};
use crate::text::abridged;
use crate::time::Command;

/// A longer text is edited as JSON.
const LONGEST_LINE: usize = 200;

/// A value, and where it is if it can be edited.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) value: &'a DynamicValue,
    pub(super) address: Option<&'a Address>,
}

/// `label` must be the only one of its kind in `ui`.
pub(super) fn show(
    ui: &mut Ui,
    view: &mut View<'_>,
    label: RichText,
    node: Node<'_>,
    is_open: bool,
) {
    let id = ui.make_persistent_id(label.text());
    let node = Node { address: node.address.filter(|_| view.is_live()), ..node };
    match part_count(node.value).filter(|&count| count > 0 && node.value.as_entity().is_none()) {
        Some(count) => {
            let state =
                CollapsingState::load_with_default_open(ui.ctx(), id, is_open && count <= 12);
            let is_open = state.is_open();
            let header = state.show_header(ui, |ui| {
                row(ui, view, id, node, |ui, _| {
                    line(ui, label);
                    if !is_open {
                        line(ui, RichText::new(abridged(node.value, LONGEST_LINE)).weak());
                    }
                });
            });
            header.body(|ui| ui.push_id(id, |ui| parts(ui, view, node, count)));
        }
        None => {
            ui.horizontal(|ui| {
                ui.add_space(ui.spacing().indent);
                row(ui, view, id, node, |ui, view| {
                    let label = line(ui, label);
                    leaf(ui, view, (id, &label), node);
                });
            });
        }
    }
    if let Some(address) = node.address {
        json_editor(ui, view, id, (node.value, address));
    }
}

fn part_count(value: &DynamicValue) -> Option<usize> {
    let content = value.as_variant().map(|(_, content)| usize::from(content.is_some()));
    let (fields, items) = (value.as_fields().map(<[_]>::len), value.as_list().map(<[_]>::len));
    fields.or(items).or(value.as_map().map(<[_]>::len)).or(content)
}

/// The key and the value of a part that [`part_count`] has counted.
fn part(value: &DynamicValue, index: usize) -> Option<(DynamicValue, &DynamicValue)> {
    let field = value.as_fields().map(|all| (all[index].0.as_str().into(), &all[index].1));
    let entry = value.as_map().map(|all| (all[index].0.clone(), &all[index].1));
    let content = || value.as_variant().and_then(|(name, content)| Some((name.into(), content?)));
    field.or(entry).or(value.as_list().map(|all| (index.into(), &all[index]))).or_else(content)
}

fn parts(ui: &mut Ui, view: &mut View<'_>, node: Node<'_>, count: usize) {
    for index in page(ui, "parts", count) {
        let Some((key, value)) = part(node.value, index) else { continue };
        let label = key.as_str().map_or_else(|| abridged(&key, 40), |name| abridged(name, 40));
        let address = node.address.and_then(|it| it.part(&key));
        let node = Node { value, address: address.as_ref() };
        ui.push_id(index, |ui| show(ui, view, label.into(), node, count == 1));
    }
}

/// A line with the menu of what can be done to a value.
fn row(
    ui: &mut Ui,
    view: &mut View<'_>,
    id: Id,
    node: Node<'_>,
    contents: impl FnOnce(&mut Ui, &mut View<'_>),
) {
    let menu = |ui: &mut Ui| {
        let address = node.address?;
        let menu = ui.menu_button("…", |ui| {
            if ui.button("Edit as JSON").clicked() {
                ui.data_mut(|data| data.insert_temp(id.with(address), Draft::default()));
            }
            ui.button("Find its last change").clicked().then(|| Command::Trace(address.clone()))
        });
        let name = format!("More for {address}");
        menu.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
        menu.inner?
    };
    let trace = split_row(ui, menu, |ui| contents(ui, view));
    view.actions.extend(trace.map(Action::from));
}

fn leaf(
    ui: &mut Ui,
    view: &mut View<'_>,
    (id, label): (Id, &Response),
    Node { value, address }: Node<'_>,
) {
    let is_text = value.as_str().is_some() && value.as_variant().is_none();
    let shown = match (value.as_str(), value.as_f64()) {
        (Some(text), _) if !text.contains('\n') && text.len() <= LONGEST_LINE => {
            Some(text.to_owned())
        }
        (_, Some(_)) => serde_json::to_string(value).ok().map(|it| it.trim_matches('"').to_owned()),
        _ => None,
    };
    match (value.as_entity(), value.as_bool(), shown, address) {
        (Some(entity), ..) => view.entity_link(ui, entity),
        (_, Some(mut flag), _, Some(address)) => {
            if ui.checkbox(&mut flag, "").labelled_by(label.id).changed() {
                view.actions.push(write(address, flag.into()));
            }
        }
        (.., Some(shown), Some(address)) => {
            // What is being typed outlasts the ticks that change the value, but not a change of entity.
            let id = id.with((address, "typed"));
            let typed = ui.memory(|it| it.has_focus(id)).then(|| ui.data(|data| data.get_temp(id)));
            let mut text: String = typed.flatten().unwrap_or_else(|| shown.clone());
            let field = TextEdit::singleline(&mut text).id(id).desired_width(ui.available_width());
            let response = ui.add(field).labelled_by(label.id);
            // Even an edit that changes nothing would replace the ticks ahead.
            if response.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter)) && text != shown {
                // A bare word names a variant.
                let value = parse_json(&text).ok().filter(|_| !is_text);
                let word = if is_text { &text } else { text.trim() };
                view.actions.push(write(address, value.unwrap_or_else(|| word.into())));
            } else if response.has_focus() {
                ui.data_mut(|data| data.insert_temp(id, text));
            }
        }
        _ if *value == ().into() => {}
        _ => _ = line(ui, RichText::new(abridged(value, LONGEST_LINE)).monospace()),
    }
}

/// JSON that is being edited.
#[derive(Clone, Default)]
struct Draft {
    text: String,
    /// What it was before the user typed.
    base: String,
    was_applied: bool,
}

fn json_editor(
    ui: &mut Ui,
    view: &mut View<'_>,
    id: Id,
    (value, address): (&DynamicValue, &Address),
) {
    let id = id.with(address);
    let Some(mut draft) = ui.data(|data| data.get_temp::<Draft>(id)) else { return };
    let present = serde_json::to_string_pretty(value).unwrap_or_default();
    // A text that was applied gives way to the new value, and one that was refused stays.
    if draft.text == draft.base || std::mem::take(&mut draft.was_applied) && draft.base != present {
        draft = Draft { text: present.clone(), base: present.clone(), was_applied: false };
    }
    let buttons = ui.horizontal_wrapped(|ui| {
        let is_applied =
            ui.add_enabled(draft.text != present, egui::Button::new("Apply")).clicked();
        (is_applied, ui.button("Close").clicked(), ui.weak(format!("{address} as JSON")))
    });
    let (is_applied, is_closed, label) = buttons.inner;
    if draft.base != present {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            "The value has changed since you began to type.",
        );
    }
    let field = TextEdit::multiline(&mut draft.text).id(id.with("field")).code_editor();
    ui.add(field.desired_width(ui.available_width())).labelled_by(label.id);
    if is_applied {
        view.actions.push(match parse_json(&draft.text) {
            Ok(value) => write(address, value),
            Err(error) => Action::Notify(format!("That is not JSON: {error}")),
        });
        draft.was_applied = true;
    }
    ui.data_mut(
        |data| if is_closed { data.remove::<Draft>(id) } else { _ = data.insert_temp(id, draft) },
    );
}

fn write(address: &Address, value: DynamicValue) -> Action {
    let address = address.clone();
    Action::Edit(Box::new(move |game| {
        address.write(game.world_mut(), &value).map_err(|it| it.to_string())
    }))
}
