//! The right panel: the selected agent, or else the controls.

use std::cmp::Ordering;

use macroquad::math::{Rect, vec2};
use npc_sim::{IntentView, Status};

use crate::controls::{Action, Controls};
use crate::drawing::toolkit::column::{Column, ROW};
use crate::drawing::toolkit::widgets::{Button, around, end_of, start_of};
use crate::drawing::toolkit::{text, theme};
use crate::frame::Details;

/// Of the names of needs, slots and keys.
const LABEL_WIDTH: f32 = 60.0;
const INDENT_PER_SPACE: f32 = 5.0;

const CONTROLS: [(&str, &str); 16] = [
    ("Select an agent", "click"),
    ("Follow it", "F"),
    ("Let it go", "Esc"),
    ("Pan", "drag, W A S D"),
    ("Zoom", "wheel, + -"),
    ("Show the whole map", "0"),
    ("Pause or play", "Space"),
    ("Step a tick", "Left, Right"),
    ("Step a second", "Shift + Left, Right"),
    ("Speed", "Up, Down"),
    ("Rewind", "R, Home"),
    ("Forget what lies ahead", "Delete"),
    ("Select, wall, erase", "1 2 3"),
    ("Ring the alarm", "B"),
    ("Hide the panels", "Tab"),
    ("Quit", "Shift + Q"),
];

pub(crate) fn fill(column: &mut Column, controls: &Controls) {
    let Some(agent) = &controls.frame.selected else { return help(column) };
    title(column, controls, agent);
    needs(column, agent);
    plan(column, agent);
    intents(column, agent);
    path(column, agent);
    explanation(column, &agent.explanation);
}

fn help(column: &mut Column) {
    column.heading("Inspector", "");
    column.note(
        "Click an agent to see its needs, plan, intents and path, and why it acts as it does.",
    );
    column.heading("Controls", "");
    for (effect, keys) in CONTROLS {
        let row = column.row(ROW + 2.0);
        column.pair(row, (effect, theme::BODY), (keys, theme::NUMBERS.coloured(theme::MUTED)));
    }
}

fn title(column: &mut Column, controls: &Controls, agent: &Details) {
    column.row(12.0);
    let (row, below) = (column.row(26.0), column.row(18.0));
    let both = row.combine_with(below);
    let follow = Button::new("Follow", "Keep it in the middle (F)", Action::ToggleFollow);
    column.ui.button_up_to(end_of(both), follow.chosen_if(controls.is_following));

    let painter = &mut column.ui.painter;
    let (centre, inset) = (start_of(both) + vec2(15.0, 0.0), vec2(42.0, 0.0));
    painter.ring(centre, 15.0, 2.0, theme::BRIGHT);
    painter.disc(centre, 10.5, theme::action_colour(agent.action));
    painter.text(&format!("{} #{}", agent.kind, agent.number), start_of(row) + inset, theme::TITLE);
    let action = controls.frame.sprites.name_of(agent.action);
    let place = match (agent.cell, agent.link) {
        (Some(cell), _) => format!("{action}, on {cell}"),
        (None, Some(link)) => format!("{action}, on {link}"),
        (None, None) => "off the map".to_owned(),
    };
    painter.text(&place, start_of(below) + inset, theme::NOTE);
}

fn needs(column: &mut Column, agent: &Details) {
    column.heading("Needs", if agent.needs.is_empty() { "none" } else { "" });
    for &(name, level) in &agent.needs {
        let row = column.row(ROW);
        column.pair(row, (name, theme::BODY), (&text::percent(level), theme::NUMBERS));
        let track =
            Rect::new(row.x + LABEL_WIDTH, row.center().y - 3.0, row.w - LABEL_WIDTH - 44.0, 6.0);
        let colour = match level {
            ..0.2 => theme::DANGER,
            ..0.5 => theme::WAITING,
            _ => theme::GOOD,
        };
        column.ui.bar(track, level, colour);
    }
}

fn plan(column: &mut Column, agent: &Details) {
    let progress = match agent.steps.len() {
        0 => "none".to_owned(),
        steps if agent.steps_done == steps => "done".to_owned(),
        steps => format!("step {} of {steps}", agent.steps_done + 1),
    };
    column.heading("Plan", &progress);
    if !agent.methods.is_empty() {
        column.note(&agent.methods.join(" › "));
        column.row(3.0);
    }
    for (index, step) in agent.steps.iter().enumerate() {
        let row = column.row(ROW);
        let (painter, bullet) = (&mut column.ui.painter, start_of(row) + vec2(5.0, 0.0));
        let (stroke, mark, ink) = match index.cmp(&agent.steps_done) {
            Ordering::Less => (4.0, theme::FAINT, theme::FAINT),
            Ordering::Equal => (4.0, theme::ACCENT, theme::BRIGHT),
            Ordering::Greater => (1.2, theme::MUTED, theme::MUTED),
        };
        painter.ring(bullet, 4.0, stroke, mark);
        painter.text(step, bullet + vec2(13.0, 0.0), theme::BODY.coloured(ink));
    }
}

fn intents(column: &mut Column, agent: &Details) {
    column.heading("Intents by slot", "");
    for (slot, intents) in &agent.slots {
        let rows = column.row((ROW + 2.0) * intents.len().max(1) as f32);
        let mut row = Rect { h: ROW + 2.0, ..rows };
        let style = theme::BODY.coloured(theme::MUTED);
        column.ui.painter.text(&slot.to_string(), start_of(row), style);
        (row.x, row.w) = (row.x + LABEL_WIDTH, row.w - LABEL_WIDTH);
        if intents.is_empty() {
            column.ui.painter.text("free", start_of(row), theme::BODY.coloured(theme::FAINT));
        }
        for (action, intent) in intents {
            intent_row(column, row, action, intent);
            row.y += row.h;
        }
    }
}

fn intent_row(column: &mut Column, row: Rect, action: &str, intent: &IntentView) {
    let (status, colour) = match intent.status {
        Status::Active => ("active", theme::GOOD),
        Status::Pending => ("pending", theme::WAITING),
        Status::Suspended => ("suspended", theme::WAITING),
        _ => ("ending", theme::MUTED),
    };
    let painter = &mut column.ui.painter;
    let width = (painter.width(status, theme::NOTE) + 16.0).round();
    let badge = around(end_of(row) - vec2(width / 2.0, 0.0), vec2(width, 18.0));
    painter.fill(badge, 9.0, colour.with_alpha(0.14));
    painter.text_around(status, badge.center(), theme::NOTE.coloured(colour));
    let (rest, priority) =
        (Rect { w: row.w - width - 8.0, ..row }, format!("priority {}", intent.priority.0));
    column.pair(rest, (action, theme::BODY), (&priority, theme::NOTE));
}

fn path(column: &mut Column, agent: &Details) {
    let ahead = format!("{} ahead", text::count_of(agent.route.len(), "cell"));
    let summary = match agent.goal {
        _ if agent.awaits_path => "waiting for one".to_owned(),
        _ if agent.route.is_empty() => "none".to_owned(),
        Some(goal) => format!("{ahead}, to {goal}"),
        None => ahead,
    };
    column.heading("Path", &summary);
}

fn explanation(column: &mut Column, explanation: &str) {
    column.heading("Explanation", "");
    for line in explanation.lines() {
        let words = line.trim_start();
        column.paragraph(words, (line.len() - words.len()) as f32 * INDENT_PER_SPACE, 12.0);
        column.row(2.0);
    }
}
