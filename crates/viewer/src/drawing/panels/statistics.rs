//! The left panel: the legend, time per system, and chunk occupancy.

use std::time::Duration;

use macroquad::math::{Rect, Vec2, vec2};
use throng::ArchetypeStats;

use crate::controls::{Action, Controls};
use crate::drawing::toolkit::column::{Column, ROW};
use crate::drawing::toolkit::widgets::{around, start_of};
use crate::drawing::toolkit::{text, theme};
use crate::frame::Frame;

/// The rest are folded into one row.
const SLOWEST_SYSTEMS: usize = 7;

pub(crate) fn fill(column: &mut Column, controls: &Controls) {
    legend(column, &controls.frame);
    systems(column, &controls.frame.system_times, controls.shows_all_systems);
    archetypes(column, &controls.frame.archetypes);
}

fn legend(column: &mut Column, frame: &Frame) {
    column.heading("Actions", "");
    for pair in frame.sprites.legend.chunks(2) {
        let row = column.row(ROW);
        for (&(action, name, agents), x) in pair.iter().zip([row.x, row.center().x + 8.0]) {
            let entry = Rect { x: x + 16.0, w: row.w / 2.0 - 24.0, ..row };
            let centre = vec2(x + 5.0, row.center().y);
            column.ui.painter.disc(centre, 5.0, theme::action_colour(action));
            let ink = if agents == 0 { theme::FAINT } else { theme::PLAIN };
            let count = text::count(agents);
            column.pair(entry, (name, theme::BODY), (&count, theme::NUMBERS.coloured(ink)));
        }
    }
    let mut point = start_of(column.row(ROW + 4.0)) + vec2(5.0, 3.0);
    let kinds = [
        ("wall", theme::WALL, 12.0, true),
        ("seat", theme::SEAT, 8.0, !frame.scenery.seats.is_empty()),
        ("exit", theme::EXIT, 12.0, !frame.scenery.exits.is_empty()),
        ("slow", theme::ROUGH, 12.0, !frame.scenery.grid.is_uniform()),
    ];
    for (name, colour, side, _) in kinds.into_iter().filter(|kind| kind.3) {
        let painter = &mut column.ui.painter;
        painter.fill(around(point.round(), Vec2::splat(side)), 1.5, colour);
        point.x = painter.text(name, point + vec2(11.0, 0.0), theme::NOTE) + 22.0;
    }
}

fn systems(column: &mut Column, times: &[(&str, Duration)], shows_all: bool) {
    let Some(&(_, slowest)) = times.first() else {
        column.heading("Systems", "");
        return column.note("No tick has run yet.");
    };
    let sum = |times: &[(&str, Duration)]| text::short_time(times.iter().map(|it| it.1).sum());
    column.heading("Systems", &format!("{} a tick", sum(times)));
    let shown = if shows_all { times.len() } else { times.len().min(SLOWEST_SYSTEMS) };
    for &(name, time) in &times[..shown] {
        let row = column.row(ROW);
        let share = time.div_duration_f32(slowest.max(Duration::from_nanos(1)));
        let bar = Rect::new(row.x - 4.0, row.y + 2.0, (row.w + 8.0) * share, row.h - 4.0);
        column.ui.painter.fill(bar, 3.0, theme::CHOSEN.with_alpha(0.6));
        let (name, time) = (name.trim_start_matches("npc."), text::short_time(time));
        column.pair(row, (name, theme::NUMBERS), (&time, theme::NUMBERS));
    }
    let row = column.row(ROW);
    let is_hovered = column.ui.hotspot(row, "", Action::ToggleAllSystems);
    let link = theme::NOTE.coloured(if is_hovered { theme::BRIGHT } else { theme::ACCENT });
    let (label, rest) = match &times[shown..] {
        [] => ("Show fewer".to_owned(), String::new()),
        rest => (format!("Show {} more", rest.len()), sum(rest)),
    };
    column.pair(row, (&label, link), (&rest, theme::NUMBERS.coloured(theme::MUTED)));
}

fn archetypes(column: &mut Column, archetypes: &[(String, ArchetypeStats)]) {
    let chunks = archetypes.iter().map(|(_, archetype)| archetype.chunks).sum();
    column.heading("Chunk occupancy", &text::count_of(chunks, "chunk"));
    for (name, archetype) in archetypes {
        let occupancy = archetype.occupancy() as f32;
        let (title, below) = (column.row(20.0), column.row(20.0));
        let full = text::percent(occupancy);
        column.pair(title, (name, theme::BODY), (&full, theme::NUMBERS));

        let entities = text::count(archetype.entities);
        let sizes = format!("{entities} in {}", text::count_of(archetype.chunks, "chunk"));
        column.ui.painter.text(&sizes, start_of(below) - vec2(0.0, 3.0), theme::NOTE);
        let track = Rect::new(below.right() - 80.0, below.y + 5.0, 80.0, 4.0);
        column.ui.bar(track, occupancy, theme::ACCENT);

        if title.combine_with(below).contains(column.ui.pointer) {
            let (components, bytes) =
                (archetype.components.join(", "), text::count(archetype.bytes));
            column.ui.tooltip = Some(format!("{bytes} bytes: {components}"));
        }
    }
}
