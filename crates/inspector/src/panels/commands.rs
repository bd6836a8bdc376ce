//! What the last sync point did, by where each command was recorded.

use egui::{CollapsingHeader, Ui};
use throng::{CommandReport, JournalEntry, World};

use super::view::{View, page, scrolled};
use crate::data::Cached;
use crate::text::{count, count_of, short_name};
use crate::time::JOURNAL_ENTRIES;

/// Each run of entries has one origin, one kind of change and one bundle.
#[derive(Default)]
pub(super) struct Commands(Cached<(), Vec<Vec<JournalEntry>>>);

impl Commands {
    /// `report` is `None` if the latest tick was restored or loaded, and not run.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        world: &World,
        report: Option<&CommandReport>,
    ) {
        let Some(report) = report else {
            ui.weak("Run a tick to see its commands.");
            return;
        };
        let (tick, applied) =
            (count(world.current_tick()), count_of(report.applied(), ["command", "commands"]));
        ui.weak(format!(
            "Tick {tick} applied {applied}, and skipped {}.",
            count(report.skipped().len())
        ));
        let groups = self.0.get(ui.ctx(), ((), view.version), || groups_of(world));
        if groups.iter().map(Vec::len).sum::<usize>() >= JOURNAL_ENTRIES {
            ui.weak(format!("Only the last {} changes are listed.", count(JOURNAL_ENTRIES)));
        }
        scrolled(ui, "commands", |ui| {
            let shown = page(ui, "skipped", report.skipped().len());
            for skipped in &report.skipped()[shown] {
                ui.colored_label(ui.visuals().warn_fg_color, skipped.to_string());
            }
            page(ui, "groups", groups.len()).for_each(|index| group(ui, view, &groups[index]));
        });
    }
}

/// In the order of their first entries.
fn groups_of(world: &World) -> Vec<Vec<JournalEntry>> {
    let mut groups = Vec::<Vec<JournalEntry>>::new();
    for entry in world.journal().filter(|entry| entry.tick == world.current_tick()) {
        let key = |it: &JournalEntry| (it.origin.location.line(), it.change, it.bundle, it.origin);
        match groups.iter_mut().rfind(|group| key(&group[0]) == key(entry)) {
            Some(group) => group.push(*entry),
            None => groups.push(vec![*entry]),
        }
    }
    groups
}

fn group(ui: &mut Ui, view: &mut View<'_>, entries: &[JournalEntry]) {
    let JournalEntry { change, bundle, origin, .. } = entries[0];
    let what = format!("{change:?} {}", short_name(bundle.unwrap_or_default()));
    let who = origin.system.map_or("no system".to_owned(), short_name);
    let header = CollapsingHeader::new(format!("{} × {}", count(entries.len()), what.trim_end()));
    header
        .id_salt((&what, origin.system, origin.location))
        .wrap_mode(egui::TextWrapMode::Truncate)
        .show(ui, |ui| {
            page(ui, "entries", entries.len())
                .for_each(|index| view.entity_link(ui, entries[index].entity));
        });
    ui.horizontal_wrapped(|ui| {
        ui.add_space(ui.spacing().indent);
        ui.weak(format!("by {who} at {}", origin.location));
    });
}
