//! The map, the crowd, and what the pointer and the selection add to them.

mod building;
mod raster;
mod texture;

use macroquad::math::{Rect, Vec2, vec2};
use throng_nav::Cell;

use self::raster::Pixel;
pub(super) use self::texture::MapTexture;
use crate::controls::{Camera, Controls, Tool};
use crate::drawing::toolkit::painter::Painter;
use crate::drawing::toolkit::theme::{self, action_colour};
use crate::drawing::toolkit::widgets::{Ui, around};
use crate::frame::{Alarm, Details, Sprite, centre_of, corner_of};

/// In cells.
const AGENT_RADIUS: f32 = 0.37;
/// With more agents than this in view, they are dots.
const MOST_SHAPES: usize = 6_000;
/// Sizes of a cell in pixels, from which agents are shapes, show where they face, and rooms have names.
const SHAPES_FROM: f32 = 5.0;
const FACES_FROM: f32 = 14.0;
const NAMES_FROM: f32 = 11.0;

pub(crate) fn draw(ui: &mut Ui, map_texture: &mut MapTexture, controls: &Controls) {
    let (Controls { frame, camera, .. }, fraction) = (controls, controls.fraction());
    let visible = camera.visible(AGENT_RADIUS);
    let positioned = frame.sprites.all.iter().map(|sprite| (sprite.position(fraction), sprite));
    let in_view = positioned.filter(|(position, _)| visible.contains(*position));
    let has_shapes = camera.scale >= SHAPES_FROM && in_view.clone().nth(MOST_SHAPES).is_none();

    let mut colours = [Pixel::default(); 256];
    for &(action, ..) in &frame.sprites.legend {
        colours[action.index()] = action_colour(action).into();
    }
    let dots = in_view.clone().map(|(position, sprite)| (position, colours[sprite.action.index()]));
    map_texture.draw(&frame.scenery, camera, (!has_shapes).then_some((dots, 1.5 * AGENT_RADIUS)));

    building::draw(&mut ui.painter, controls);
    landmarks(&mut ui.painter, controls);
    ui.painter.end_layer();
    if has_shapes {
        for (position, sprite) in in_view {
            agent(&mut ui.painter, camera.point_of(position), camera.scale, sprite);
        }
    }
    if let Some(details) = &frame.selected {
        selection(&mut ui.painter, controls, details);
    }
    hover(ui, controls);
    if frame.alarm == Alarm::Ringing {
        ui.painter.outline(camera.view, 0.0, 2.0, theme::DANGER);
    }
    if let Some((notice, _)) = &controls.notice {
        let centre = vec2(camera.view.center().x, camera.view.y + 32.0);
        let area = around(centre, vec2(ui.painter.width(notice, theme::BODY) + 28.0, 32.0));
        ui.painter.fill(area, 8.0, theme::HOVERED);
        ui.painter.text_around(notice, centre, theme::BODY.coloured(theme::WAITING));
    }
}

/// Exits, and the names of rooms.
fn landmarks(painter: &mut Painter, Controls { frame, camera, .. }: &Controls) {
    let (scale, visible) = (camera.scale, camera.visible(1.0));
    let exits = frame.scenery.exits.iter().map(|&exit| centre_of(exit));
    for point in exits.filter(|&exit| visible.contains(exit)).map(|exit| camera.point_of(exit)) {
        // Larger than its cell, so that it shows around the agents on it.
        let side = (scale + 4.0).max(if frame.scenery.exits.len() > 64 { 3.0 } else { 9.0 });
        painter.fill(around(point, Vec2::splat(side)), side / 4.0, theme::EXIT);
        if scale >= NAMES_FROM {
            let start = point + vec2(side / 2.0 + 5.0, 0.0);
            painter.text("exit", start, theme::NOTE.coloured(theme::GOOD));
        }
    }
    if scale < NAMES_FROM {
        return;
    }
    let style = theme::NOTE.coloured(theme::MUTED.with_alpha(0.6));
    for room in &frame.scenery.rooms {
        let (first, last) = (corner_of(room.corners.0), corner_of(room.corners.1) + 1.0);
        let start = camera.point_of(vec2(first.x, last.y)) + vec2(5.0, -9.0);
        let room_width = (last.x - first.x) * scale;
        if camera.view.contains(start) && painter.width(&room.name, style) + 8.0 < room_width {
            painter.text(&room.name, start, style);
        }
    }
}

fn agent(painter: &mut Painter, point: Vec2, scale: f32, sprite: &Sprite) {
    let (radius, colour) = (scale * AGENT_RADIUS, action_colour(sprite.action));
    if scale < FACES_FROM {
        return painter.disc(point, radius, colour);
    }
    painter.disc(point, radius + 1.0, theme::VOID);
    painter.disc(point, radius, colour);
    let face = theme::mix(colour, theme::VOID, 0.7);
    painter.disc(point + sprite.facing * radius * 0.52, radius * 0.27, face);
}

fn selection(painter: &mut Painter, controls: &Controls, details: &Details) {
    let Controls { frame, camera, .. } = controls;
    let Some(sprite) = frame.sprites.find(details.number) else { return };
    let point_of = |sprite: &Sprite| camera.point_of(sprite.position(controls.fraction()));
    let (point, radius) = (point_of(sprite), halo_radius(camera));

    let turns = turns_of(&details.route).map(|cell| camera.point_of(centre_of(cell)));
    let width = (camera.scale * 0.12).clamp(1.5, 4.0);
    let end = turns.fold(point, |from, to| {
        painter.line(from, to, width, theme::BRIGHT);
        to
    });
    match details.goal {
        Some(goal) if details.cell != Some(goal) => {
            let goal = camera.point_of(centre_of(goal));
            // The rest of the way is not known yet.
            painter.line(end, goal, 1.0, theme::BRIGHT.with_alpha(0.35));
            painter.ring(goal, radius * 0.8, width, theme::BRIGHT);
        }
        _ => painter.disc(end, width * 1.4, theme::BRIGHT),
    }
    if let Some(partner) = details.partner.and_then(|number| frame.sprites.find(number)) {
        painter.ring(point_of(partner), radius, 1.5, theme::WAITING);
    }
    painter.disc(point, radius + 6.0, theme::BRIGHT.with_alpha(0.16));
    painter.disc(point, radius, theme::VOID);
    painter.ring(point, radius, 2.0, theme::BRIGHT);
    agent(painter, point, camera.scale.max(FACES_FROM), sprite);
}

/// Where a route changes direction, and where it ends.
fn turns_of(route: &[Cell]) -> impl Iterator<Item = Cell> {
    let is_straight =
        |cells: &[Cell]| 2.0 * corner_of(cells[1]) == corner_of(cells[0]) + corner_of(cells[2]);
    let turns = route.windows(3).filter(move |cells| !is_straight(cells)).map(|cells| cells[1]);
    route.first().copied().into_iter().chain(turns).chain(route.last().copied())
}

fn hover(ui: &mut Ui, controls: &Controls) {
    let Controls { frame, camera, tool, .. } = controls;
    if let Some(sprite) = controls.hovered_sprite() {
        let point = camera.point_of(sprite.position(controls.fraction()));
        ui.painter.ring(point, halo_radius(camera), 1.5, theme::BRIGHT.with_alpha(0.7));
        ui.tooltip = Some(format!("#{}  {}", sprite.number, frame.sprites.name_of(sprite.action)));
    }
    let Some(cell) = controls.hovered_cell() else { return };
    if *tool != Tool::Select {
        let size = Vec2::splat(camera.scale.max(4.0) + 3.0);
        let colour = if *tool == Tool::Wall { theme::BRIGHT } else { theme::DANGER };
        ui.painter.outline(around(camera.point_of(centre_of(cell)), size), 2.0, 1.5, colour);
    }
    let cost = frame.scenery.grid.cost(cell).get();
    let words = [cell.to_string()].into_iter().chain((cost > 1).then(|| format!("cost {cost}")));
    let text = Vec::from_iter(words.chain(building::describe(&frame.scenery, cell))).join(", ");
    let width = ui.painter.width(&text, theme::NUMBERS) + 16.0;
    let area = Rect::new(camera.view.x + 8.0, camera.view.bottom() - 32.0, width, 24.0);
    ui.painter.fill(area, 6.0, theme::PANEL);
    ui.painter.text_around(&text, area.center(), theme::NUMBERS);
}

fn halo_radius(camera: &Camera) -> f32 {
    camera.scale.max(FACES_FROM) * AGENT_RADIUS + 4.0
}
