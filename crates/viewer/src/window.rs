//! The window, and the loop that joins input, session and drawing.

use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyMods};
use macroquad::prelude::*;

use crate::controls::{Action, Controls};
use crate::drawing::Screen;
use crate::error::Error;
use crate::frame::Frame;
use crate::worker::{Request, Worker};

/// Without vertical sync, drawing would take all the time that the crowd needs.
const SHORTEST_FRAME: Duration = Duration::from_millis(8);

/// What one notch of the wheel is reported as.
const WHEEL_NOTCH: f32 = match (cfg!(windows), cfg!(target_os = "macos")) {
    (true, _) => 120.0,
    (_, true) => 10.0,
    _ => 1.0,
};

/// Shows the session until the window is closed. On some systems it then ends the process.
pub(crate) fn show(worker: Worker, frame: Frame) {
    // The window library has no other way to say that there is no display.
    panic::set_hook(Box::new(|panic| {
        fail(&Error::Window(panic.payload_as_str().unwrap_or("unknown cause").to_owned()));
    }));
    let conf = Conf {
        window_title: format!("Throng: {}", frame.scenario),
        window_width: 1400,
        window_height: 860,
        high_dpi: true,
        icon: None,
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, async move {
        let screen = Screen::new();
        drop(panic::take_hook());
        if let Err(error) = run(&worker, frame, screen).await {
            fail(&error);
        }
    });
}

fn fail(error: &Error) -> ! {
    process::exit(error.report().into())
}

async fn run(worker: &Worker, frame: Frame, mut screen: Screen) -> Result<(), Error> {
    let window_size = || vec2(screen_width(), screen_height());
    let (mut controls, input) = (Controls::new(frame, window_size()), register_input_subscriber());
    let mut meter = FrameMeter::new();
    prevent_quit();
    while !controls.wants_to_quit && !is_quit_requested() {
        let elapsed = meter.start_frame();
        // Unlike polling, this keeps the order and the place of several clicks in one slow frame.
        repeat_all_miniquad_input(&mut Input(&mut controls), input);
        controls.outbox.drain(..).for_each(|command| worker.send(Request::Execute(command)));
        controls.update(worker.poll()?, window_size(), elapsed);
        controls.hit_areas = screen.draw(&controls, meter.rate);
        next_frame().await;
    }
    let (tick, hash) = worker.state_hash()?;
    let agent = controls.frame.selected.map(|agent| format!(", agent {} selected", agent.number));
    let _ =
        writeln!(io::stdout(), "tick {tick}, state hash {hash:016x}{}", agent.unwrap_or_default());
    Ok(())
}

struct FrameMeter {
    frame_start: Instant,
    second_start: Instant,
    frames_this_second: u32,
    /// Frames in the last whole second.
    rate: f32,
}

impl FrameMeter {
    fn new() -> Self {
        let now = Instant::now();
        Self { frame_start: now, second_start: now, frames_this_second: 0, rate: 0.0 }
    }

    /// Waits if the last frame was short, and gives its length.
    fn start_frame(&mut self) -> Duration {
        thread::sleep(SHORTEST_FRAME.saturating_sub(self.frame_start.elapsed()));
        let now = Instant::now();
        self.frames_this_second += 1;
        let seconds = (now - self.second_start).as_secs_f32();
        if seconds >= 1.0 {
            self.rate = self.frames_this_second as f32 / seconds;
            (self.second_start, self.frames_this_second) = (now, 0);
        }
        now - std::mem::replace(&mut self.frame_start, now)
    }
}

/// Passes the window's events to the controls.
struct Input<'a>(&'a mut Controls);

impl EventHandler for Input<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.0.move_pointer(vec2(x, y) / screen_dpi_scale());
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.0.press(button);
    }

    fn mouse_button_up_event(&mut self, _: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.0.release();
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.0.turn_wheel((y / WHEEL_NOTCH).clamp(-3.0, 3.0));
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, is_repeat: bool) {
        // These belong to the desktop, as in Alt+Tab.
        let is_shortcut = modifiers.ctrl || modifiers.alt || modifiers.logo;
        let action = Action::of_key(key, modifiers.shift).filter(|_| !is_shortcut);
        if let Some(action) = action.filter(|action| !is_repeat || action.repeats()) {
            self.0.act(action);
        }
    }
}
