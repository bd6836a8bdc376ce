//! Systems: their order, their times, what they borrow and what they conflict with.

use egui::{Button, RichText, Ui};
use throng::{Schedule, SystemOutline};

use super::view::{bar_behind, line, page, rows, scrolled, split_row};
use crate::data::{Cached, Version};
use crate::text::{count_of, seconds, short_name};
use crate::time::Profile;

#[derive(Default)]
pub(super) struct Systems {
    outlines: Cached<(), Vec<SystemOutline>>,
    conflicts: Cached<usize, Vec<(usize, &'static str)>>,
    selected: Option<usize>,
    is_slowest_first: bool,
}

impl Systems {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        schedule: &mut Schedule,
        profile: &mut Profile,
        version: Version,
    ) {
        *schedule = std::mem::take(schedule).timed();
        profile.record(schedule.last_report());
        let systems = self.outlines.get(ui.ctx(), ((), version), || schedule.systems());
        let time_of = |index: usize| profile.systems.get(index).copied().unwrap_or_default();

        if let Some(index) = self.selected.filter(|&it| it < systems.len()) {
            let conflicts =
                self.conflicts.get(ui.ctx(), (index, version), || schedule.conflicts_of(index));
            if ui.button("‹ All systems").clicked() {
                self.selected = None;
            }
            return scrolled(ui, "system", |ui| {
                describe(ui, &systems[index], time_of(index));
                list_conflicts(ui, (systems, index), conflicts, &mut self.selected);
            });
        }

        let total = profile.systems.iter().sum::<f32>() + profile.sync_point;
        let summary =
            format!("{}, {}", count_of(systems.len(), ["system", "systems"]), seconds(total));
        let sorting = |ui: &mut Ui| ui.checkbox(&mut self.is_slowest_first, "slowest first");
        split_row(ui, sorting, |ui| _ = line(ui, RichText::new(summary).weak()));
        let mut order = Vec::from_iter(0..systems.len());
        if self.is_slowest_first {
            order.sort_by(|&a, &b| time_of(b).total_cmp(&time_of(a)));
        }
        let longest = profile.systems.iter().copied().fold(profile.sync_point.max(1e-9), f32::max);
        rows(ui, "systems", (order.len() + 1, 1.0), |ui, row| {
            let time = order.get(row).map_or(profile.sync_point, |&index| time_of(index));
            bar_behind(ui, time / longest);
            let name = |ui: &mut Ui| {
                let Some(&index) = order.get(row) else {
                    ui.label("sync point");
                    return;
                };
                let stage =
                    RichText::new(format!("{:>2}", systems[index].stage + 1)).monospace().weak();
                ui.label(stage).on_hover_text("Its stage. The systems of one stage may overlap.");
                if ui
                    .add(Button::new(short_name(systems[index].name)).frame(false).truncate())
                    .clicked()
                {
                    self.selected = Some(index);
                }
            };
            split_row(ui, |ui| ui.monospace(seconds(time)), name);
        });
    }
}

fn describe(ui: &mut Ui, system: &SystemOutline, time: f32) {
    ui.heading(short_name(system.name)).on_hover_text(system.name);
    let commands = if system.has_commands { ", and records commands" } else { "" };
    ui.label(format!("It runs in stage {}, takes {}{commands}.", system.stage + 1, seconds(time)));
    let lists =
        [("Runs if", &system.conditions), ("Reads", &system.reads), ("Writes", &system.writes)];
    for (title, names) in lists.into_iter().filter(|it| !it.1.is_empty()) {
        ui.add_space(6.0);
        ui.strong(title);
        ui.label(Vec::from_iter(names.iter().map(|it| short_name(it))).join(", "));
    }
}

fn list_conflicts(
    ui: &mut Ui,
    (systems, index): (&[SystemOutline], usize),
    conflicts: &[(usize, &str)],
    selected: &mut Option<usize>,
) {
    ui.add_space(6.0);
    ui.strong(if conflicts.is_empty() { "No conflicts" } else { "Conflicts" });
    let shown = page(ui, "conflicts", conflicts.len());
    for &(other, name) in &conflicts[shown] {
        let Some(system) = systems.get(other) else { continue };
        ui.horizontal_wrapped(|ui| {
            ui.weak(if other < index { "after" } else { "before" });
            if ui.link(short_name(system.name)).clicked() {
                *selected = Some(other);
            }
            ui.weak(format!("for {}", short_name(name)));
        });
    }
}
