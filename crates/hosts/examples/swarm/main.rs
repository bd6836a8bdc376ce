//! A macroquad game on `throng` alone: hold off a swarm, and turn back time when it gets you.
//!
//! `cargo run --release -p throng-hosts --features macroquad --example swarm`
//!
//! WASD or the arrows move, the left mouse button fires, Enter restarts, and holding R turns back up
//! to five seconds. I opens the inspector.

mod draw;
mod game;
mod gui;
mod rules;

use std::time::Duration;

use macroquad::prelude::*;
use throng::FixedStep;
use throng_inspector::{Inspector, egui};

use crate::game::Game;
use crate::gui::Gui;
use crate::rules::{ARENA, Controls, TICKS_PER_SECOND};

fn window() -> Conf {
    Conf {
        window_title: "Swarm".to_owned(),
        window_width: ARENA.x as i32,
        window_height: ARENA.y as i32,
        window_resizable: false,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    let (mut game, mut clock) = (Game::new(), FixedStep::new(TICKS_PER_SECOND));
    let (mut gui, mut inspector) = (Gui::new(), None);
    loop {
        if !gui.context.egui_wants_keyboard_input() {
            match get_last_key_pressed() {
                Some(KeyCode::Escape) => break,
                Some(KeyCode::Enter) => (game, inspector) = (Game::new(), None),
                Some(KeyCode::I) if inspector.is_some() => inspector = None,
                Some(KeyCode::I) => inspector = Some(Inspector::new(TICKS_PER_SECOND)),
                _ => {}
            }
        }
        // The frame time follows the wall clock, which may be set back.
        let elapsed = Duration::try_from_secs_f32(get_frame_time()).unwrap_or_default();
        match &mut inspector {
            Some(inspector) => inspect(&mut game, inspector, &mut gui, elapsed),
            None => play(&mut game, &mut clock, elapsed),
        }
        next_frame().await;
    }
}

fn play(game: &mut Game, clock: &mut FixedStep, elapsed: Duration) {
    let is_rewinding = is_key_down(KeyCode::R);
    for _ in 0..clock.advance(elapsed) {
        if is_rewinding {
            game.rewind();
        } else {
            game.play(controls());
        }
    }
    // A world that stands still or runs backwards has no next tick to move towards.
    draw::frame(game, if is_rewinding || game.is_over() { 1.0 } else { clock.fraction() });
}

/// The inspector runs the ticks, and keeps each one's controls for its replays.
fn inspect(game: &mut Game, inspector: &mut Inspector, gui: &mut Gui, elapsed: Duration) {
    let is_for_gui = gui.context.is_pointer_over_egui() || gui.context.egui_wants_keyboard_input();
    inspector.advance_with(game, elapsed, || {
        let controls = if is_for_gui { Controls::default() } else { controls() };
        move |game: &mut Game| _ = game.world.insert_resource(controls.clone())
    });
    draw::frame(game, inspector.fraction());
    gui.show(|ui| {
        let window = egui::Window::new("Inspector").default_size([420.0, 480.0]);
        window.show(ui.ctx(), |ui| inspector.show(ui, game));
    });
}

/// Input reaches the world only as this value, so a tick can be played again.
fn controls() -> Controls {
    use KeyCode::{A, D, Down, Left, Right, S, Up, W};
    let held = |keys: [KeyCode; 2]| f32::from(keys.into_iter().any(is_key_down));
    Controls {
        heading: vec2(held([D, Right]) - held([A, Left]), held([S, Down]) - held([W, Up])),
        target: is_mouse_button_down(MouseButton::Left).then(|| mouse_position().into()),
    }
}
