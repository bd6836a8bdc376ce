//! A macroquad game on `throng` alone: hold off a swarm, and turn back time when it gets you.
//!
//! `cargo run --release -p throng-hosts --features macroquad --example swarm`
//!
//! WASD or the arrows move, the left mouse button fires, Enter restarts, and holding R turns back up
//! to five seconds.

mod draw;
mod game;
mod rules;

use std::time::Duration;

use macroquad::prelude::*;
use throng::FixedStep;

use crate::game::Game;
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
    let mut game = Game::new();
    let mut clock = FixedStep::new(TICKS_PER_SECOND);
    while !is_key_pressed(KeyCode::Escape) {
        if is_key_pressed(KeyCode::Enter) {
            game = Game::new();
        }
        let is_rewinding = is_key_down(KeyCode::R);
        // The frame time follows the wall clock, which may be set back.
        let elapsed = Duration::try_from_secs_f32(get_frame_time()).unwrap_or_default();
        for _ in 0..clock.advance(elapsed) {
            if is_rewinding {
                game.rewind();
            } else {
                game.play(controls());
            }
        }
        // A world that stands still or runs backwards has no next tick to move towards.
        let fraction = if is_rewinding || game.is_over() { 1.0 } else { clock.fraction() };
        draw::frame(&game, fraction);
        next_frame().await;
    }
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
