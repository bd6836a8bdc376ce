//! The caption beneath the map, and what each colour stands for.

use std::collections::BTreeSet;

use npc_sim::{Animation, Simulation, SiteKind};
use throng_nav::Cell;
use throng_scenarios::{Room, Scenario};

use super::building;
use super::canvas::{Canvas, LETTER_HEIGHT, LETTER_WIDTH, Shape, Square};
use super::jams::Jams;
use super::layout::MARGIN;
use super::palette::{self, Colour};

const LINE_HEIGHT: u32 = LETTER_HEIGHT + 6;
/// From the left of a swatch to its label.
const SWATCH_WIDTH: u32 = LETTER_HEIGHT + 4;
const GAP: u32 = 2 * LETTER_WIDTH;

pub(super) struct Legend {
    caption: String,
    lines: Vec<Vec<Entry>>,
}

struct Entry {
    shape: Shape,
    colour: Colour,
    label: String,
}

impl Legend {
    /// It lists only what the picture holds.
    pub(super) fn new<S: Scenario>(
        simulation: &Simulation<S>,
        crowd: &[(Cell, Animation)],
        jams: Option<&Jams>,
        rooms: &[Room],
        page_width: u32,
    ) -> Self {
        let actions = simulation.rules().animations().filter_map(|(action, name)| {
            let count = crowd.iter().filter(|agent| agent.1 == action).count();
            let (colour, label) = (palette::of_action(action), format!("{name} {count}"));
            (count > 0).then_some(Entry { shape: Shape::Disc(1.0), colour, label })
        });
        let waits = jams.map(Jams::worst).into_iter().flat_map(|worst| {
            [4, 2, 1].into_iter().filter(move |&part| worst >= part || part == 1).map(move |part| {
                Entry {
                    shape: Shape::Fill(1.0),
                    colour: palette::of_jam(1.0 / part as f32),
                    label: format!("held up {} ticks", worst / part),
                }
            })
        });
        let sites = [
            (SiteKind::SEAT, Shape::Fill(1.0), palette::SEAT),
            (SiteKind::EXIT, Shape::Frame(3), palette::EXIT),
        ]
        .into_iter()
        .filter(|(kind, ..)| simulation.sites().any(|(_, site)| site.kind == *kind))
        .map(|(kind, shape, colour)| Entry { shape, colour, label: kind.to_string() });
        let uses: BTreeSet<_> = rooms.iter().map(|room| room.name).collect();
        let rooms = uses.into_iter().map(|name| Entry {
            shape: Shape::Fill(1.0),
            colour: palette::of_room(name),
            label: name.to_owned(),
        });

        let building = building::key(simulation.map()).map(|(label, colour, shape)| Entry {
            shape,
            colour,
            label,
        });

        let width = page_width - 2 * MARGIN;
        let mut lines = wrap(actions.chain(waits), width);
        lines.extend(wrap(sites.chain(building).chain(rooms), width));
        Self { caption: caption(simulation), lines }
    }

    pub(super) fn height(&self) -> u32 {
        (1 + self.lines.len() as u32) * LINE_HEIGHT + MARGIN / 2
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, top: u32) {
        canvas.text(MARGIN, top, &self.caption);
        for (line, number) in self.lines.iter().zip(1..) {
            let (mut left, top) = (MARGIN, top + number * LINE_HEIGHT);
            for entry in line {
                let swatch = Square { left, top, side: LETTER_HEIGHT }.grown(-2);
                canvas.draw(swatch, entry.colour, entry.shape);
                canvas.text(left + SWATCH_WIDTH, top, &entry.label);
                left += entry.width();
            }
        }
    }
}

impl Entry {
    fn width(&self) -> u32 {
        SWATCH_WIDTH + self.label.len() as u32 * LETTER_WIDTH + GAP
    }
}

fn caption<S: Scenario>(simulation: &Simulation<S>) -> String {
    let mut parts = vec![
        S::NAME.to_owned(),
        format!("agents {}", simulation.agent_count()),
        format!("tick {}", simulation.ticks()),
    ];
    let riders = simulation.agents().filter(|agent| agent.link.is_some());
    let riders = if simulation.map().links().len() > 0 { riders.count() } else { 0 };
    parts.extend((riders > 0).then(|| format!("on links {riders}")));
    parts.extend(S::phase(simulation));
    parts.extend(S::is_alarm_ringing(simulation).then(|| "fire alarm".to_owned()));
    parts.join(", ")
}

fn wrap(entries: impl Iterator<Item = Entry>, width: u32) -> Vec<Vec<Entry>> {
    let mut lines: Vec<Vec<Entry>> = Vec::new();
    for entry in entries {
        match lines.last_mut() {
            Some(line) if line.iter().chain([&entry]).map(Entry::width).sum::<u32>() <= width => {
                line.push(entry);
            }
            _ => lines.push(vec![entry]),
        }
    }
    lines
}
