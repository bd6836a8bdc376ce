//! An agent: what it does, why, and what it waits for.

use std::cmp::Ordering;

use egui::{CollapsingHeader, RichText, Ui};
use npc_sim::Topic;

use super::view::{bar_behind, split_row};
use crate::crowd::{Details, name_of};
use crate::text::count_of;

pub(super) fn show(ui: &mut Ui, agent: &Details) {
    let lines = |ui: &mut Ui, topic| {
        let parts = agent.explanation.iter().filter(|it| it.0 == topic);
        parts.flat_map(|it| &it.1).for_each(|line| _ = ui.label(line));
    };
    let has = |topic| agent.explanation.iter().any(|it| it.0 == topic);
    ui.heading(format!("{} {}", agent.kind, name_of(agent.id)));
    lines(ui, Topic::Place);
    for &(name, level) in &agent.needs {
        bar_behind(ui, level);
        split_row(ui, |ui| ui.monospace(format!("{:.0}%", level * 100.0)), |ui| _ = ui.label(name));
    }
    section(ui, "Intents", has(Topic::Intents), |ui| lines(ui, Topic::Intents));
    section(ui, "Queues", has(Topic::Queues), |ui| lines(ui, Topic::Queues));
    section(ui, "Path", agent.awaits_path || !agent.route.is_empty(), |ui| {
        _ = ui.label(path(agent))
    });
    section(ui, "Plan", has(Topic::Plan), |ui| {
        for (index, step) in agent.steps.iter().enumerate() {
            let text = RichText::new(format!("{}. {step}", index + 1));
            ui.label(match index.cmp(&agent.steps_done) {
                Ordering::Less => text.weak().strikethrough(),
                Ordering::Equal => text.strong(),
                Ordering::Greater => text,
            });
        }
        // The steps above stand for the line that lists them.
        let reasons =
            agent.explanation.iter().filter(|it| it.0 == Topic::Plan).flat_map(|it| &it.1);
        reasons.filter(|line| !line.starts_with("Plan:")).for_each(|line| _ = ui.label(line));
    });
    section(ui, "Holds", has(Topic::Holdings), |ui| lines(ui, Topic::Holdings));
    section(ui, "Knows", true, |ui| {
        [Topic::Facts, Topic::Sight].into_iter().for_each(|it| lines(ui, it))
    });
    CollapsingHeader::new(RichText::new("Outlook").strong())
        .show(ui, |ui| lines(ui, Topic::Outlook));
}

fn section(ui: &mut Ui, title: &str, has_contents: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).strong())
        .default_open(true)
        .show(ui, |ui| if has_contents { contents(ui) } else { _ = ui.weak("none") });
}

fn path(agent: &Details) -> String {
    let ahead = count_of(agent.route.len(), ["cell", "cells"]);
    match agent.goal {
        _ if agent.awaits_path => "It waits for one.".to_owned(),
        Some(goal) => format!("{ahead} ahead, towards {goal}."),
        None => format!("{ahead} ahead."),
    }
}
