//! The top bar: what is open, and the tools.

use macroquad::math::vec2;

use crate::controls::{Action, Controls, Tool};
use crate::drawing::toolkit::widgets::{Button, Ui, end_of, start_of};
use crate::drawing::toolkit::{text, theme};
use crate::frame::{Alarm, Edit};
use crate::session::Command;

const TOOLS: [(Tool, &str, &str); 4] = [
    (Tool::Select, "Select", "Click an agent, or drag the map (1)"),
    (Tool::Wall, "Wall", "Draw walls (2)"),
    (Tool::Erase, "Erase", "Erase walls (3)"),
    (Tool::Lock, "Lock", "Click a door to lock or unlock it (4)"),
];

pub(crate) fn draw(ui: &mut Ui, controls: &Controls, frames_per_second: f32) {
    let (frame, area) = (&controls.frame, controls.layout.toolbar);
    ui.panel(area);

    let mut end = end_of(area) - vec2(12.0, 0.0);
    if frame.alarm != Alarm::Absent {
        let ring = Action::Send(Command::Edit(Edit::Alarm));
        let lit =
            (frame.alarm == Alarm::Ringing).then(|| theme::mix(theme::DANGER, theme::PANEL, 0.3));
        let button = Button::new("Ring the alarm", "Everyone runs to an exit (B)", ring);
        end.x = ui.button_up_to(end, Button { lit, ..button }) - 16.0;
    }
    let is_of_use = |tool: &(Tool, _, _)| tool.0 != Tool::Lock || !frame.scenery.doors.is_empty();
    for (tool, label, hint) in TOOLS.into_iter().filter(is_of_use).rev() {
        let button = Button::new(label, hint, Action::Choose(tool));
        end.x = ui.button_up_to(end, button.chosen_if(tool == controls.tool)) - 4.0;
    }
    end.x -= 12.0;
    end.x = ui.button_up_to(end, Button::new("Fit", "Show the whole map (0)", Action::Fit)) - 8.0;
    if frame.scenery.floors.len() > 1 {
        let up = Button::new("Floor up", "Show the floor above (Page Up)", Action::ChangeFloor(1));
        let down =
            Button::new("Floor down", "Show the floor below (Page Down)", Action::ChangeFloor(-1));
        end.x = ui.button_up_to(end, up) - 4.0;
        end.x = ui.button_up_to(end, down) - 8.0;
    }

    let grid = &frame.scenery.grid;
    let phase = match frame.alarm {
        Alarm::Ringing => Some(("fire alarm".to_owned(), theme::BODY.coloured(theme::DANGER))),
        _ => frame.phase.clone().map(|phase| (phase, theme::BODY.coloured(theme::ACCENT))),
    };
    let names = [("Throng".to_owned(), theme::TITLE), (frame.scenario.to_owned(), theme::BODY)];
    let sizes = [
        text::count_of(frame.sprites.all.len(), "agent"),
        format!("{} × {} cells", grid.width(), grid.height()),
        format!("{frames_per_second:.0} frames/s"),
    ];
    let mut start = start_of(area) + vec2(16.0, 0.0);
    for (text, style) in names.into_iter().chain(phase).chain(sizes.map(|it| (it, theme::NOTE))) {
        if start.x + ui.painter.width(&text, style) > end.x {
            break;
        }
        start.x = ui.painter.text(&text, start, style) + 20.0;
    }
}
