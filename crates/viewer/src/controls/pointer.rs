//! What the mouse does.

use line_drawing::WalkGrid;
use macroquad::input::MouseButton;
use macroquad::math::{Vec2, ivec2};
use throng_nav::Cell;

use super::action::{Action, Tool};
use super::state::{Controls, Drag};
use crate::frame::{Edit, Sprite};
use crate::session::Command;

/// A press that moves further than this is a drag, and no click.
const CLICK_PIXELS: f32 = 4.0;
/// An agent can be picked from this far, in pixels or in cells, whichever is further.
const PICK_PIXELS: f32 = 9.0;
const PICK_CELLS: f32 = 0.6;
/// Agents this close together, in cells, hide each other.
const STACK_CELLS: f32 = 0.2;
const SCROLL_PIXELS_PER_NOTCH: f32 = 48.0;

impl Controls {
    pub(crate) fn press(&mut self, button: MouseButton) {
        let point = self.pointer;
        let hit = self.hit_areas.buttons.iter().rfind(|(area, _)| area.contains(point)).copied();
        self.drag = match (button, hit) {
            (MouseButton::Left, Some((track, Action::Scrub))) => Some(Drag::Scrub(track)),
            (MouseButton::Left, Some((_, action))) => return self.act(action),
            _ if !self.layout.map.contains(point) => None,
            (MouseButton::Left, None) if self.tool == Tool::Select => Some(Drag::Click(point)),
            (MouseButton::Left, None) if self.tool == Tool::Lock => return self.turn_lock(),
            (MouseButton::Left, None) => Some(Drag::Stroke { is_open: self.tool == Tool::Erase }),
            _ => Some(Drag::Pan),
        };
        self.move_pointer(point);
    }

    pub(crate) fn move_pointer(&mut self, to: Vec2) {
        let from = std::mem::replace(&mut self.pointer, to);
        match self.drag {
            Some(Drag::Click(start)) if start.distance(to) > CLICK_PIXELS => {
                self.drag = Some(Drag::Pan);
                self.act(Action::Pan(to - start));
            }
            Some(Drag::Pan) => self.act(Action::Pan(to - from)),
            Some(Drag::Stroke { is_open }) => self.stroke(from, to, is_open),
            Some(Drag::Scrub(_)) => self.outbox.extend(self.scrubbed_tick().map(Command::Seek)),
            Some(Drag::Click(_)) | None => {}
        }
    }

    pub(crate) fn release(&mut self) {
        if let Some(Drag::Click(_)) = self.drag.take() {
            self.select(self.hovered_sprite().map(|sprite| sprite.number));
        }
    }

    pub(crate) fn turn_wheel(&mut self, notches: f32) {
        let panels = [self.layout.statistics, self.layout.inspector];
        if let Some(panel) = panels.iter().position(|panel| panel.contains(self.pointer)) {
            self.scroll[panel] -= notches * SCROLL_PIXELS_PER_NOTCH;
        } else if self.layout.map.contains(self.pointer) {
            self.zoom(notches, self.pointer);
        }
    }

    /// The tick that the playhead is being dragged to.
    pub(crate) fn scrubbed_tick(&self) -> Option<u64> {
        let Some(Drag::Scrub(track)) = self.drag else { return None };
        let share = f64::from((self.pointer.x - track.x) / track.w).clamp(0.0, 1.0);
        let (first, last) = self.frame.playback.history.clone().into_inner();
        Some(first + ((last - first) as f64 * share).round() as u64)
    }

    pub(crate) fn hovered_cell(&self) -> Option<Cell> {
        self.frame.scenery.cell_at(self.hovered_position()?)
    }

    /// The agent that a click would select. Those that hide each other take turns.
    pub(crate) fn hovered_sprite(&self) -> Option<&Sprite> {
        let position = self.hovered_position().filter(|_| self.tool == Tool::Select)?;
        let (reach, fraction) = (PICK_CELLS.max(PICK_PIXELS / self.camera.scale), self.fraction());
        let distance = |sprite: &Sprite, from: Vec2| sprite.position(fraction).distance(from);
        let sprites = self.frame.sprites.all.iter();
        let near: Vec<_> = sprites.filter(|sprite| distance(sprite, position) <= reach).collect();
        let nearest =
            near.iter().min_by(|a, b| distance(a, position).total_cmp(&distance(b, position)))?;
        let spot = nearest.position(fraction);
        let selected = self.frame.selected.as_ref().map(|details| details.number);
        let stack = near.into_iter().filter(|sprite| distance(sprite, spot) <= STACK_CELLS);
        stack.min_by_key(|sprite| (Some(sprite.number) <= selected, sprite.number))
    }

    fn turn_lock(&mut self) {
        let Some(cell) = self.hovered_cell() else { return };
        let edit = self
            .frame
            .scenery
            .door(cell)
            .map(|door| Edit::Lock { cell, is_locked: !door.is_locked });
        self.outbox.extend(edit.map(Command::Edit));
    }

    fn hovered_position(&self) -> Option<Vec2> {
        let is_free = !matches!(self.drag, Some(Drag::Pan | Drag::Scrub(_)));
        (is_free && self.layout.map.contains(self.pointer))
            .then(|| self.camera.position_at(self.pointer))
    }

    /// Edits the cells in view between two points. Each shares a side with the one before, so a quick
    /// stroke leaves no gap.
    fn stroke(&mut self, from: Vec2, to: Vec2, is_open: bool) {
        let [start, end] =
            [from, to].map(|point| self.camera.position_at(point).floor().as_ivec2());
        let visible = self.camera.visible(0.5);
        for (x, y) in WalkGrid::new(start.into(), end.into()) {
            let centre = ivec2(x, y).as_vec2() + 0.5;
            let cell = self.frame.scenery.cell_at(centre).filter(|_| visible.contains(centre));
            self.outbox.extend(cell.map(|cell| Command::Edit(Edit::Cell { cell, is_open })));
        }
    }
}
