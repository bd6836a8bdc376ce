//! Drawing with macroquad.

use macroquad::prelude::*;
use throng::prelude::*;

use super::effects::{DEBRIS_SIZE, Debris, Spark};
use super::frame::{UNITS_PER_PIXEL, to_pixels};
use super::physics::Physics;
use super::picking::Picked;
use crate::simulation::bodies::{Pillar, Position, Radius};
use crate::simulation::items::Item;
use crate::simulation::screens::Screen;
use crate::simulation::teams::{Fighter, Health, Survivors, Wins};

pub fn plugin(app: &mut App) {
    app.add_systems(Frame, (background, bodies, effects))
        .add_systems(Frame, menu.run_if(in_state(Screen::Menu)))
        .add_systems(Frame, score.run_if(in_state(Screen::Match)));
}

/// Macroquad draws only on the main thread. Systems that borrow this run there, one at a time.
pub struct Window;

const HELP: &str = "Left click: inspect    Right click: drop a sword    Hold R: rewind";

#[derive(QueryData)]
struct Look {
    entity: Entity,
    position: &'static Position,
    radius: &'static Radius,
    fighter: Option<(&'static Fighter, &'static Health)>,
    is_item: Has<Item>,
    is_pillar: Has<Pillar>,
}

fn background(_: NonSend<Window>) {
    clear_background(Color::from_hex(0x14181f));
}

fn bodies(_: NonSend<Window>, bodies: Query<Look>, picked: Cosmetic<Query<&Picked>>) {
    for body in &bodies {
        let Vec2 { x, y } = to_pixels(body.position.0);
        let radius = body.radius.0 as f32 / UNITS_PER_PIXEL;
        if let Some((team, health)) = body.fighter {
            draw_circle(x, y, radius, [RED, SKYBLUE][*team as usize]);
            let width = 2.0 * radius * health.now as f32 / health.most as f32;
            draw_rectangle(x - radius, y - radius - 8.0, width, 4.0, GREEN);
        } else if body.is_item {
            draw_poly(x, y, 4, radius, 0.0, GOLD);
        } else if body.is_pillar {
            draw_circle(x, y, radius, DARKGRAY);
        } else {
            draw_circle_lines(x, y, radius, 2.0, ORANGE);
        }
        if picked.contains(body.entity) {
            draw_circle_lines(x, y, radius + 3.0, 2.0, WHITE);
        }
    }
}

fn effects(
    _: NonSend<Window>,
    sparks: Cosmetic<Query<&Spark>>,
    debris: Cosmetic<Query<&Debris>>,
    physics: Cosmetic<Res<Physics>>,
) {
    for spark in sparks.iter() {
        draw_circle(spark.position.x, spark.position.y, 2.0, YELLOW);
    }
    for body in debris.iter().map(|debris| &physics.world.bodies[debris.0]) {
        let (at, rotation) = (body.translation(), body.rotation().angle());
        let style = DrawRectangleParams { offset: Vec2::splat(0.5), rotation, color: BEIGE };
        draw_rectangle_ex(at.x, at.y, DEBRIS_SIZE, DEBRIS_SIZE, style);
    }
}

fn menu(_: NonSend<Window>, wins: Res<Wins>) {
    centred("ARENA", 260.0, 96);
    let [red, blue] = wins.0;
    centred(&format!("Red has won {red}, and Blue {blue}. Click to start."), 340.0, 32);
}

fn score(_: NonSend<Window>, survivors: Res<Survivors>) {
    let [red, blue] = survivors.counts();
    centred(&format!("Red {red} : {blue} Blue"), 36.0, 32);
    centred(HELP, screen_height() - 16.0, 16);
}

pub fn panel(lines: &[String]) {
    for (index, line) in lines.iter().enumerate() {
        draw_text(line, 12.0, 24.0 + 18.0 * index as f32, 16.0, LIGHTGRAY);
    }
}

fn centred(text: &str, y: f32, size: u16) {
    let x = (screen_width() - measure_text(text, None, size, 1.0).width) / 2.0;
    draw_text(text, x.round(), y, size.into(), WHITE);
}
