//! The bottom bar: pause, step, speed and the timeline.

use macroquad::math::{Rect, Vec2, vec2};

use self::Mark::{Back, Bar, Dash, Forward};
use crate::controls::{Action, Controls, REWIND};
use crate::drawing::toolkit::painter::Painter;
use crate::drawing::toolkit::widgets::{Button, Ui, around, end_of, start_of};
use crate::drawing::toolkit::{text, theme};
use crate::frame::{Edit, Playback};
use crate::session::Command;

const BUTTON: Vec2 = vec2(34.0, 30.0);
const SPEED_WIDTH: f32 = 52.0;
const CLOCK_WIDTH: f32 = 176.0;

/// A part of an icon, at so many pixels right of its centre.
#[derive(Clone, Copy)]
enum Mark {
    Bar(f32),
    Dash(f32),
    Back(f32),
    Forward(f32),
}

pub(crate) fn draw(ui: &mut Ui, controls: &Controls) {
    let (playback, area) = (&controls.frame.playback, controls.layout.transport);
    ui.panel(area);
    let mut x = area.x + 12.0;
    let mut next = |width: f32| {
        x += width + 4.0;
        Rect::new(x - width - 4.0, area.center().y - BUTTON.y / 2.0, width, BUTTON.y)
    };
    let mut button = |area: Rect, button, marks: &[Mark]| {
        ui.button(area, button);
        icon(&mut ui.painter, area.center(), marks);
    };
    let send = |hint, command| Button::new("", hint, Action::Send(command));

    let (hint, play_icon): (_, &[_]) = if playback.is_paused && playback.target.is_none() {
        ("Play (Space)", &[Forward(1.0)])
    } else {
        ("Pause (Space)", &[Bar(-3.5), Bar(3.5)])
    };
    let [back, on] = [-1, 1].map(Command::Skip);
    button(next(BUTTON.x), send("Rewind ten seconds (R)", REWIND), &[Back(-5.0), Back(4.0)]);
    button(next(BUTTON.x), send("One tick back (Left)", back), &[Bar(-5.0), Back(2.0)]);
    button(next(BUTTON.x), send(hint, Command::TogglePause).chosen_if(true), play_icon);
    button(next(BUTTON.x), send("One tick on (Right)", on), &[Forward(-2.0), Bar(5.0)]);
    next(8.0);
    button(next(BUTTON.y), send("Slower (Down)", Command::Slower), &[Dash(0.0)]);
    let gauge = next(SPEED_WIDTH);
    button(next(BUTTON.y), send("Faster (Up)", Command::Faster), &[Dash(0.0), Bar(0.0)]);
    let speed = match playback.speed {
        speed @ 1.0.. => format!("{speed}×"),
        speed => format!("1/{}×", speed.recip()),
    };
    ui.painter.text_around(&speed, gauge.center(), theme::BODY);

    let end = end_of(area) - vec2(16.0, 0.0);
    let ticks = format!("tick {}", text::count(playback.tick));
    ui.painter.text_up_to(&ticks, end, theme::NUMBERS.coloured(theme::MUTED));
    let clock = text::clock(playback.tick, playback.ticks_per_second);
    ui.painter.text(&clock, end - vec2(CLOCK_WIDTH - 20.0, 0.0), theme::HEADING);

    let start = next(12.0);
    let track = Rect { x: start.right(), w: end.x - CLOCK_WIDTH - start.right(), ..start };
    if track.w > BUTTON.x {
        timeline(ui, track, playback, controls.scrubbed_tick());
    }
}

fn timeline(ui: &mut Ui, area: Rect, playback: &Playback, scrubbed_tick: Option<u64>) {
    let (first, last) = playback.history.clone().into_inner();
    let share_of =
        |tick: u64| (tick.saturating_sub(first) as f32 / (last - first).max(1) as f32).min(1.0);
    let point_of = |tick| start_of(area) + vec2(area.w * share_of(tick), 0.0);

    let is_hovered = ui.hotspot(area, "Drag to rewind", Action::Scrub);
    ui.bar(around(area.center(), vec2(area.w, 4.0)), share_of(playback.tick), theme::ACCENT);
    for &(tick, edit) in &playback.edits {
        let (y, colour) =
            if edit == Edit::Alarm { (-12.0, theme::DANGER) } else { (12.0, theme::MUTED) };
        ui.painter.disc(point_of(tick) + vec2(0.0, y), 2.5, colour);
    }
    let head = scrubbed_tick.or(playback.target).unwrap_or(playback.tick);
    let radius = if is_hovered || scrubbed_tick.is_some() { 8.0 } else { 6.5 };
    ui.painter.disc(point_of(head), radius, theme::BRIGHT);
}

fn icon(painter: &mut Painter, centre: Vec2, marks: &[Mark]) {
    let bar = |x, size| around(centre + vec2(x, 0.0), size);
    let arrow = |x: f32, reach: f32| {
        [vec2(x + reach, 0.0), vec2(x - reach, 4.5), vec2(x - reach, -4.5)].map(|it| centre + it)
    };
    for &mark in marks {
        match mark {
            Bar(x) => painter.fill(bar(x, vec2(2.5, 12.0)), 1.0, theme::BRIGHT),
            Dash(x) => painter.fill(bar(x, vec2(12.0, 2.5)), 1.0, theme::BRIGHT),
            Back(x) => painter.triangle(arrow(x, -3.5), theme::BRIGHT),
            Forward(x) => painter.triangle(arrow(x, 3.5), theme::BRIGHT),
        }
    }
}
