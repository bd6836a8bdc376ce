//! Agents as shapes, and the selected one's way.

use egui::{Pos2, Stroke};
use npc_sim::Instance;

use super::canvas::Canvas;
use super::colours;
use super::sprites::{Sprites, facing_of, position_of};
use crate::crowd::{Details, corner_of};

/// In cells.
const RADIUS: f32 = 0.37;
/// With more agents than this in view, they are dots.
const MOST_SHAPES: usize = 6_000;
/// Sizes of a cell in points, from which agents are shapes, and show where they face.
const SHAPES_FROM: f32 = 5.0;
const FACES_FROM: f32 = 14.0;

/// The agents in view, unless they are too small or too many for shapes.
pub(super) fn in_view<'a>(canvas: &Canvas<'_>, sprites: &'a Sprites) -> Option<Vec<&'a Instance>> {
    let visible = (canvas.camera.scale >= SHAPES_FROM).then(|| canvas.camera.visible(RADIUS))?;
    let shown =
        sprites.all.iter().filter(|it| visible.contains(position_of(it))).take(MOST_SHAPES + 1);
    Some(Vec::from_iter(shown)).filter(|shown| shown.len() <= MOST_SHAPES)
}

/// `scale` is the size of a cell that it is drawn for.
pub(super) fn agent(canvas: &Canvas<'_>, sprite: &Instance, scale: f32) {
    let (point, radius, colour) =
        (point_of(canvas, sprite), scale * RADIUS, colours::of_animation(sprite.animation));
    canvas.painter.circle_filled(point, radius, colour);
    if scale >= FACES_FROM {
        let face = colour.lerp_to_gamma(colours::VOID, 0.7);
        canvas.painter.circle_filled(
            point + facing_of(sprite) * radius * 0.52,
            radius * 0.27,
            face,
        );
    }
}

pub(super) fn ring(canvas: &Canvas<'_>, sprite: &Instance, stroke: impl Into<Stroke>) {
    canvas.painter.circle_stroke(point_of(canvas, sprite), halo_radius(canvas), stroke);
}

pub(super) fn selection(
    canvas: &Canvas<'_>,
    sprites: &Sprites,
    sprite: &Instance,
    details: &Details,
) {
    let (painter, route) = (canvas.painter, &details.route);
    let stroke = Stroke::new((canvas.camera.scale * 0.12).clamp(1.5, 4.0), colours::BRIGHT);
    let mut end = point_of(canvas, sprite);
    for (index, &cell) in route.iter().enumerate() {
        let [before, after] =
            [index.wrapping_sub(1), index + 1].map(|it| route.get(it).map(|&it| corner_of(it)));
        if before
            .zip(after)
            .is_none_or(|(before, after)| before.lerp(after, 0.5) != corner_of(cell))
        {
            painter.line_segment([end, canvas.point_of(cell)], stroke);
            end = canvas.point_of(cell);
        }
    }
    if let Some(goal) = details.goal.map(|goal| canvas.point_of(goal)) {
        // The rest of the way is not known yet.
        painter.line_segment([end, goal], (1.0, colours::BRIGHT.gamma_multiply(0.35)));
        painter.circle_stroke(goal, halo_radius(canvas) * 0.8, stroke);
    }
    if let Some(partner) = details.partner.and_then(|id| sprites.find(id)) {
        ring(canvas, partner, (1.5, colours::PARTNER));
    }
    painter.circle_filled(point_of(canvas, sprite), halo_radius(canvas), colours::VOID);
    ring(canvas, sprite, (3.0, colours::BRIGHT));
    agent(canvas, sprite, canvas.camera.scale.max(FACES_FROM));
}

fn point_of(canvas: &Canvas<'_>, sprite: &Instance) -> Pos2 {
    canvas.camera.point_of(position_of(sprite))
}

fn halo_radius(canvas: &Canvas<'_>) -> f32 {
    canvas.camera.scale.max(FACES_FROM) * RADIUS + 4.0
}
