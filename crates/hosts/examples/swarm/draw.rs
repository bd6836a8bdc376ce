//! Drawing between two ticks. It only reads the world, so it cannot change the game.

use macroquad::prelude::*;
use throng::{Component, World};

use crate::game::Game;
use crate::rules::{
    ARENA, Body, PLAYER_RADIUS, Player, SHOT_RADIUS, Shot, TICKS_PER_SECOND, WASP_RADIUS, Wasp,
};

const HELP: &str =
    "WASD or arrows: move    Mouse: fire    Hold R: rewind    Enter: restart    I: inspect";

/// Draws the world `fraction` of the way from the tick before the latest to the latest.
pub fn frame(game: &Game, fraction: f32) {
    clear_background(Color::from_hex(0x14181f));
    bodies::<Shot>(&game.world, fraction, SHOT_RADIUS, WHITE);
    bodies::<Wasp>(&game.world, fraction, WASP_RADIUS, GOLD);
    bodies::<Player>(&game.world, fraction, PLAYER_RADIUS, SKYBLUE);

    let seconds = game.world.current_tick() / u64::from(TICKS_PER_SECOND);
    centred(&format!("{} swatted in {seconds} s", game.score()), 36.0, 32, WHITE);
    centred(HELP, ARENA.y - 16.0, 16, LIGHTGRAY);
    if game.is_over() {
        centred("Stung! Hold R to take it back.", 120.0, 48, PINK);
    }
}

fn bodies<Kind: Component>(world: &World, fraction: f32, radius: f32, colour: Color) {
    world.query::<(&Body, &Kind)>().for_each(|(body, _)| {
        let head = body.position - body.velocity * (1.0 - fraction);
        let tail = head - body.velocity.normalize_or_zero() * radius * 2.5;
        draw_line(tail.x, tail.y, head.x, head.y, radius, colour.with_alpha(0.3));
        draw_circle(head.x, head.y, radius, colour);
    });
}

fn centred(text: &str, y: f32, size: u16, colour: Color) {
    let x = (ARENA.x - measure_text(text, None, size, 1.0).width) / 2.0;
    draw_text(text, x.round(), y, size.into(), colour);
}
