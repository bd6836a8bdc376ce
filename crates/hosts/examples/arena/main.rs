//! Two teams fight in an arena: a small game in plugins, with rollback and a physics library.
//!
//! `cargo run -p throng-hosts --example arena`
//!
//! A server would run [`simulation`] alone. [`client`] adds what only a player sees, and `tests.rs`
//! shows that it never changes the outcome. This file is the main loop.

mod client;
mod simulation;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::error::Error;
use std::time::Duration;

use macroquad::prelude::*;
use throng::{App, FixedStep};

use crate::client::draw::{self, Window};
use crate::client::frame::{FrameInput, to_pixels, to_point};
use crate::client::picking;
use crate::simulation::bodies::ARENA;
use crate::simulation::screens::Input;

const TICKS_PER_SECOND: u32 = 30;
const KEPT_TICKS: usize = 10 * TICKS_PER_SECOND as usize;

fn window() -> Conf {
    let size = to_pixels(ARENA);
    Conf {
        window_title: "Arena".to_owned(),
        window_width: size.x as i32,
        window_height: size.y as i32,
        window_resizable: false,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    play().await.expect("the game has stopped");
}

async fn play() -> Result<(), Box<dyn Error>> {
    let mut app = App::new();
    app.add_plugin(simulation::plugin).add_plugin(client::plugin).add_plugin(draw::plugin);

    let mut clock = FixedStep::new(TICKS_PER_SECOND);
    let mut past = VecDeque::new();
    // A frame may run no tick, so a click waits here for the next one.
    let mut input = Input::default();
    while !is_key_pressed(KeyCode::Escape) {
        let click = |button| is_mouse_button_pressed(button).then(|| mouse_position().into());
        input.start |= click(MouseButton::Left).is_some();
        input.drop_sword = click(MouseButton::Right).map(to_point).or(input.drop_sword);

        // The frame time follows the wall clock, which may be set back.
        let elapsed = Duration::try_from_secs_f32(get_frame_time()).unwrap_or_default();
        for _ in 0..clock.advance(elapsed) {
            let input = std::mem::take(&mut input);
            if !is_key_down(KeyCode::R) {
                if past.len() == KEPT_TICKS {
                    past.pop_front();
                }
                past.push_back(app.snapshot()?);
                app.insert_resource(input).tick();
            } else if let Some(snapshot) = past.pop_back() {
                app.restore(&snapshot)?;
            }
        }

        let frame = FrameInput { seconds: elapsed.as_secs_f32(), click: click(MouseButton::Left) };
        app.world_mut().cosmetic().insert_resource(frame);
        app.frame_with(&mut Window);
        draw::panel(&picking::describe_picked(app.world_mut())?);
        next_frame().await;
    }
    Ok(())
}
