//! The map's panel: its toolbar, its legend, and what the pointer and the keys do.

use std::time::Duration;

use egui::{
    Align2, Color32, Frame, Key, Panel, PointerButton, Response, Sense, StrokeKind, Ui, Vec2, vec2,
};
use npc_sim::Uuid;
use throng::Entity;
use web_time::Instant;

use super::camera::Camera;
use super::canvas::Canvas;
use super::sprites::{Sprites, position_of};
use super::texture::MapTexture;
use super::tools::{self, Tool};
use super::{building, colours, figures};
use crate::action::Action;
use crate::crowd::{Crowd, Details, Scenery, name_of};
use crate::data::Version;
use crate::panels::keys::Press;
use crate::subject::Subject;
use crate::text;

/// An agent can be picked from this far, in points or in cells, whichever is further.
const PICK_POINTS: f32 = 12.0;
const PICK_CELLS: f32 = 0.6;
const PAN_POINTS: f32 = 60.0;

/// Sites are read at most so often.
const SITES_PERIOD: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(in crate::panels) struct Map {
    /// With the map's revision, and the state whose sites it has, and when those were read.
    scenery: Option<(Scenery, u64, Version, Instant)>,
    sprites: Sprites,
    texture: MapTexture,
    camera: Option<Camera>,
    tool: Tool,
    /// Whether the camera stays on the selected agent.
    is_following: bool,
}

impl Map {
    pub(in crate::panels) fn forget_scenery(&mut self) {
        self.scenery = None;
    }

    pub(in crate::panels) fn take_key(
        &mut self,
        Press { key, is_repeat, .. }: Press,
        actions: &mut Vec<Action>,
    ) {
        let Some(camera) = &mut self.camera else { return };
        let along = |less, more| f32::from(key == less) - f32::from(key == more);
        match key {
            Key::W | Key::A | Key::S | Key::D => {
                camera.pan(vec2(along(Key::A, Key::D), along(Key::W, Key::S)) * PAN_POINTS);
                self.is_following = false;
            }
            Key::Plus | Key::Equals => camera.zoom(1.2, camera.view.center()),
            Key::Minus => camera.zoom(1.0 / 1.2, camera.view.center()),
            _ if is_repeat => {}
            Key::Num0 => (self.camera, self.is_following) = (None, false),
            Key::Num1 => self.tool = Tool::Select,
            Key::Num2 => self.tool = Tool::Wall,
            Key::Num3 => self.tool = Tool::Erase,
            Key::Num4 => self.tool = Tool::Lock,
            Key::PageUp => self.change_floor(1),
            Key::PageDown => self.change_floor(-1),
            Key::F => self.is_following = !self.is_following,
            Key::Escape if self.tool != Tool::Select => self.tool = Tool::Select,
            Key::Escape => actions.push(Action::Select(None)),
            _ => {}
        }
    }

    pub(in crate::panels) fn show(
        &mut self,
        ui: &mut Ui,
        game: &mut dyn Subject,
        moment @ (version, _): (Version, f32),
        selected: Option<(Entity, &Details)>,
        actions: &mut Vec<Action>,
    ) {
        self.read_scenery(ui, game, version);
        let Some(mut crowd) = game.crowd() else { return };
        self.sprites.update(ui.ctx(), &mut crowd, moment);
        let frame = Frame::side_top_panel(ui.style());
        Panel::top("map tools").frame(frame).show(ui, |ui| self.toolbar(ui, selected, actions));
        Panel::bottom("legend")
            .frame(frame)
            .show(ui, |ui| ui.horizontal_wrapped(|ui| self.legend(ui)));

        let (response, painter) =
            ui.allocate_painter(ui.available_size().max(Vec2::splat(1.0)), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "The map"));
        let Some((scenery, ..)) = &self.scenery else { return };
        let (view, size) = (response.rect, scenery.size());
        let camera = self
            .camera
            .insert(self.camera.map_or(Camera::new(view, size), |it| it.adapted(view, size)));
        self.is_following &= !steer(camera, &response, self.tool);
        let details = selected.map(|it| it.1);
        let chosen = details.and_then(|it| self.sprites.find(it.id));
        if let Some(sprite) = chosen.filter(|_| self.is_following) {
            camera.look_at(position_of(sprite));
        }
        let canvas = Canvas { painter: &painter, camera: *camera, scenery };

        let shapes = figures::in_view(&canvas, &self.sprites);
        self.texture.draw(&canvas, shapes.is_none().then_some(&self.sprites));
        let hovered =
            response.hover_pos().and_then(|point| scenery.cell_at(camera.position_at(point)));
        building::draw(&canvas, &crowd.0.open_doors(), hovered);
        shapes
            .into_iter()
            .flatten()
            .for_each(|sprite| figures::agent(&canvas, sprite, camera.scale));
        if let Some((details, sprite)) = details.zip(chosen) {
            figures::selection(&canvas, &self.sprites, sprite, details);
        }
        if let Some(cell) = hovered {
            let corner = view.left_bottom() + vec2(6.0, -6.0);
            canvas.caption(
                corner,
                Align2::LEFT_BOTTOM,
                building::describe(scenery, cell),
                colours::BRIGHT,
            );
        }
        self.use_tool(&canvas, &response, (&crowd, details.map(|it| it.id)), actions);
    }

    fn read_scenery(&mut self, ui: &Ui, game: &mut dyn Subject, version: Version) {
        let Some(revision) = game.crowd().map(|crowd| crowd.0.map().revision()) else { return };
        self.scenery.take_if(|it| it.1 != revision);
        match &self.scenery {
            Some((_, _, read, _)) if *read == version => return,
            Some((.., read_at)) if read_at.elapsed() < SITES_PERIOD => {
                return ui.ctx().request_repaint_after(SITES_PERIOD);
            }
            _ => {}
        }
        let rooms = game.rooms();
        let Some(crowd) = game.crowd() else { return };
        let (has_changed, scenery) = match self.scenery.take() {
            Some((mut scenery, ..)) => (scenery.renew_sites(&*crowd.0, rooms), scenery),
            None => (true, Scenery::of(&*crowd.0, rooms)),
        };
        if has_changed {
            self.texture.forget_ground();
        }
        self.scenery = Some((scenery, revision, version, Instant::now()));
    }

    fn toolbar(
        &mut self,
        ui: &mut Ui,
        selected: Option<(Entity, &Details)>,
        actions: &mut Vec<Action>,
    ) {
        let Some((scenery, ..)) = &self.scenery else { return };
        let (has_doors, has_floors) = (!scenery.doors.is_empty(), scenery.floors.len() > 1);
        ui.horizontal_wrapped(|ui| {
            let tools = [
                (Tool::Select, "Click an agent, or drag the map"),
                (Tool::Wall, "Draw walls"),
                (Tool::Erase, "Erase walls"),
                (Tool::Lock, "Click a door to lock or unlock it"),
            ];
            for (tool, hint) in tools.into_iter().filter(|it| it.0 != Tool::Lock || has_doors) {
                ui.selectable_value(&mut self.tool, tool, format!("{tool:?}")).on_hover_text(hint);
            }
            if ui.button("Fit").on_hover_text("Show the whole map").clicked() {
                (self.camera, self.is_following) = (None, false);
            }
            for (text, change) in
                [("Floor down", -1), ("Floor up", 1)].into_iter().filter(|_| has_floors)
            {
                if ui.button(text).clicked() {
                    self.change_floor(change);
                }
            }
            if let Some((entity, agent)) = selected {
                ui.toggle_value(&mut self.is_following, "Follow");
                let doing = self.sprites.name_of(agent.animation);
                if ui
                    .link(format!(
                        "{} {}: {doing}",
                        agent.kind,
                        text::abridged(name_of(agent.id), 11)
                    ))
                    .clicked()
                {
                    actions.push(Action::Open(entity));
                }
            }
        });
    }

    fn legend(&self, ui: &mut Ui) {
        let mut key = |colour: Color32, text: String| {
            let mut job = egui::text::LayoutJob::default();
            let font = egui::FontId::monospace(11.0);
            job.append("■ ", 0.0, egui::TextFormat::simple(font.clone(), colour));
            job.append(&text, 0.0, egui::TextFormat::simple(font, ui.visuals().text_color()));
            ui.add(egui::Label::new(job).extend());
        };
        // Its width stays, or the map would jump whenever it took another line.
        let digits = text::count(self.sprites.all.len()).len();
        for &(animation, name, agents) in &self.sprites.legend {
            key(
                colours::of_animation(animation),
                format!("{name} {:<digits$}", text::count(agents)),
            );
        }
        let Some((scenery, ..)) = &self.scenery else { return };
        let has_door = |colour| scenery.doors.iter().any(|it| building::colour_of(it.1) == colour);
        let kinds = [
            ("seat", colours::SEAT, !scenery.seats.is_empty()),
            ("exit", colours::EXIT, !scenery.exits.is_empty()),
            ("slow", colours::ROUGH, !scenery.grid.is_uniform()),
            ("door", colours::DOOR, has_door(colours::DOOR)),
            ("door with a key", colours::KEYED_DOOR, has_door(colours::KEYED_DOOR)),
            ("locked", colours::LOCKED, !scenery.doors.is_empty()),
            ("stairs or lift", colours::LINK, !scenery.links.is_empty()),
        ];
        kinds
            .into_iter()
            .filter(|kind| kind.2)
            .for_each(|(name, colour, _)| key(colour, name.to_owned()));
    }

    /// From a view of the whole map, it goes to the lowest floor.
    fn change_floor(&mut self, change: isize) {
        let (Some((scenery, ..)), Some(camera)) = (&self.scenery, &mut self.camera) else { return };
        let middle = scenery
            .cell_at(camera.position_at(camera.view.center()))
            .filter(|_| !camera.is_fitted());
        let index = middle
            .and_then(|cell| scenery.floor_of(cell))
            .map_or(0, |it| it.saturating_add_signed(change));
        if let Some(floor) = scenery.floors.get(index) {
            self.is_following = false;
            camera.show(building::part_between(floor.min, floor.max));
        }
    }

    fn use_tool(
        &self,
        canvas @ Canvas { camera, scenery, painter }: &Canvas<'_>,
        response: &Response,
        (crowd, selected): (&Crowd<'_>, Option<Uuid>),
        actions: &mut Vec<Action>,
    ) {
        let Some(point) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
        let (position, is_clicked) = (camera.position_at(point), response.clicked());
        if self.tool == Tool::Select {
            let reach = PICK_CELLS.max(PICK_POINTS / camera.scale);
            let sprite = (!response.dragged())
                .then(|| self.sprites.pick(position, reach, selected))
                .flatten();
            if let Some(sprite) = sprite {
                figures::ring(canvas, sprite, (1.5, colours::MUTED));
                let text =
                    format!("{}  {}", name_of(sprite.id), self.sprites.name_of(sprite.animation));
                canvas.caption(point + vec2(12.0, 12.0), Align2::LEFT_TOP, text, colours::BRIGHT);
            }
            return actions.extend(
                is_clicked.then(|| Action::Select(sprite.and_then(|it| crowd.0.entity_of(it.id)))),
            );
        }
        let cell = scenery.cell_at(position);
        if let Some(cell) = cell {
            painter.rect_stroke(
                canvas.square(cell, camera.scale.max(4.0)),
                0.0,
                (1.5, colours::MUTED),
                StrokeKind::Outside,
            );
        }
        if self.tool == Tool::Lock {
            actions.extend(
                cell.filter(|_| is_clicked).and_then(|cell| tools::turn_lock(scenery, cell)),
            );
        } else if is_clicked || response.dragged_by(PointerButton::Primary) {
            let origin = response
                .ctx
                .input(|input| input.pointer.press_origin())
                .filter(|_| response.drag_started());
            let from = origin.unwrap_or(point - response.drag_delta());
            actions.extend(tools::stroke(scenery, camera, [from, point], self.tool == Tool::Erase));
        }
    }
}

/// Pans and zooms by the pointer, the wheel and two fingers. Returns whether it panned.
fn steer(camera: &mut Camera, response: &Response, tool: Tool) -> bool {
    if let Some(point) = response.hover_pos() {
        let factor =
            response.ctx.input(|it| it.zoom_delta() * (it.smooth_scroll_delta().y / 400.0).exp());
        if factor != 1.0 {
            camera.zoom(factor, point);
        }
    }
    let pans = response.dragged()
        && (tool == Tool::Select || !response.dragged_by(PointerButton::Primary));
    if pans {
        camera.pan(response.drag_delta());
    }
    pans
}
