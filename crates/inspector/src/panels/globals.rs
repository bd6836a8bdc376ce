//! Resources. Each is read only while it is open, as one may hold a whole map.

use std::collections::BTreeMap;

use egui::{CollapsingHeader, Ui};
use throng::GlobalKind;

use super::value::{self, Node};
use super::view::{View, scrolled};
use crate::data::{Address, Cached, Global, Holder, Reading};

#[derive(Default)]
pub(super) struct Globals(BTreeMap<Global, Cached<(), Reading>>);

impl Globals {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let (mut earlier, globals) = (std::mem::take(&mut self.0), view.source.globals());
        if globals.is_empty() {
            ui.weak("There are no resources.");
        }
        scrolled(ui, "globals", |ui| {
            for global in globals {
                let title = match global.kind {
                    GlobalKind::Resource => global.name.clone(),
                    kind => format!("{} ({kind})", global.name),
                };
                CollapsingHeader::new(title).show(ui, |ui| {
                    let mut cached = earlier.remove(&global).unwrap_or_default();
                    match cached.get(ui.ctx(), ((), view.version), || view.source.global(&global)) {
                        Ok(value) => {
                            let address = Address::whole(Holder::Resource(global.name.clone()));
                            value::show(
                                ui,
                                view,
                                "value".into(),
                                Node { value, address: Some(&address) },
                                true,
                            );
                        }
                        Err(error) => _ = ui.weak(error),
                    }
                    self.0.insert(global, cached);
                });
            }
        });
    }
}
