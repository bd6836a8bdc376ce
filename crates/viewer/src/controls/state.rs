//! The state of the interface, and what each action does to it.

use std::time::Duration;

use macroquad::math::{Rect, Vec2};

use super::action::{Action, Tool};
use super::camera::Camera;
use super::interpolation::Interpolation;
use super::layout::Layout;
use crate::frame::{Frame, corner_of};
use crate::session::Command;

const ZOOM_PER_NOTCH: f32 = 1.2;
const NOTICE_TIME: Duration = Duration::from_secs(4);

pub(crate) struct Controls {
    pub(crate) frame: Frame,
    pub(crate) layout: Layout,
    pub(crate) camera: Camera,
    pub(crate) tool: Tool,
    /// Whether the camera stays on the selected agent.
    pub(crate) is_following: bool,
    pub(crate) shows_all_systems: bool,
    pub(crate) wants_to_quit: bool,
    pub(crate) pointer: Vec2,
    /// What the latest drawing left to point at.
    pub(crate) hit_areas: HitAreas,
    /// How far the statistics and the inspector are scrolled, in pixels.
    pub(crate) scroll: [f32; 2],
    /// A message, and how much longer it shows.
    pub(crate) notice: Option<(String, Duration)>,
    shows_panels: bool,
    pub(super) drag: Option<Drag>,
    interpolation: Interpolation,
    /// Commands that the session has yet to get.
    pub(crate) outbox: Vec<Command>,
}

/// The parts of a drawing that take input.
#[derive(Default)]
pub(crate) struct HitAreas {
    /// Later ones lie on top.
    pub(crate) buttons: Vec<(Rect, Action)>,
    /// How far the statistics and the inspector can be scrolled.
    pub(crate) overflow: [f32; 2],
}

/// What a button that is held down is doing.
#[derive(Clone, Copy)]
pub(super) enum Drag {
    /// It went down at this point, and has hardly moved.
    Click(Vec2),
    Pan,
    Stroke {
        is_open: bool,
    },
    /// Along this track.
    Scrub(Rect),
}

impl Controls {
    pub(crate) fn new(frame: Frame, window: Vec2) -> Self {
        let layout = Layout::new(window, true);
        Self {
            camera: Camera::new(layout.map, frame.scenery.size()),
            frame,
            layout,
            tool: Tool::Select,
            is_following: false,
            shows_all_systems: false,
            wants_to_quit: false,
            pointer: Vec2::NEG_ONE,
            hit_areas: HitAreas::default(),
            scroll: [0.0; 2],
            notice: None,
            shows_panels: true,
            drag: None,
            interpolation: Interpolation::default(),
            outbox: Vec::new(),
        }
    }

    /// Prepares the next drawing, `elapsed` after the last.
    pub(crate) fn update(&mut self, frame: Option<Frame>, window: Vec2, elapsed: Duration) {
        self.interpolation.elapsed += elapsed;
        let notice = self.notice.take();
        self.notice = notice.and_then(|(text, left)| Some((text, left.checked_sub(elapsed)?)));
        if let Some(mut frame) = frame {
            self.interpolation.note_frame(&self.frame.playback, &frame.playback);
            if let Some(edit_error) = frame.edit_error.take() {
                self.notice = Some((edit_error, NOTICE_TIME));
            }
            self.frame = frame;
        }
        self.layout = Layout::new(window, self.shows_panels);
        self.camera.set_view(self.layout.map);
        for (scroll, overflow) in self.scroll.iter_mut().zip(self.hit_areas.overflow) {
            *scroll = scroll.clamp(0.0, overflow);
        }
        if self.is_following
            && let Some(position) = self.selected_position()
        {
            self.camera.look_at(position);
        }
    }

    pub(crate) fn act(&mut self, action: Action) {
        match action {
            Action::Send(command) => self.outbox.push(command),
            Action::Choose(tool) => self.tool = tool,
            Action::Scrub => {}
            Action::Pan(pixels) => {
                self.is_following = false;
                self.camera.pan(pixels);
            }
            Action::Zoom(notches) => self.zoom(notches, self.camera.view.center()),
            Action::Fit => {
                self.is_following = false;
                self.camera.fit();
            }
            Action::ChangeFloor(change) => self.change_floor(change),
            Action::ToggleFollow => {
                self.is_following = !self.is_following && self.frame.selected.is_some();
            }
            Action::TogglePanels => self.shows_panels = !self.shows_panels,
            Action::ToggleAllSystems => self.shows_all_systems = !self.shows_all_systems,
            Action::Dismiss if self.tool != Tool::Select => self.tool = Tool::Select,
            Action::Dismiss => self.select(None),
            Action::Quit => self.wants_to_quit = true,
        }
    }

    /// How far agents are drawn between their last two positions, from 0 to 1.
    pub(crate) fn fraction(&self) -> f32 {
        self.interpolation.fraction()
    }

    pub(crate) fn selected_position(&self) -> Option<Vec2> {
        let sprite = self.frame.sprites.find(self.frame.selected.as_ref()?.number)?;
        Some(sprite.position(self.fraction()))
    }

    pub(super) fn select(&mut self, agent: Option<u32>) {
        self.is_following &= agent.is_some();
        self.outbox.push(Command::Select(agent));
    }

    /// From a view of the whole map, it goes to the lowest floor.
    fn change_floor(&mut self, change: isize) {
        let (scenery, view) = (&self.frame.scenery, self.camera.view);
        let is_whole = self.camera == Camera::new(view, scenery.size());
        let middle = scenery.cell_at(self.camera.position_at(view.center())).filter(|_| !is_whole);
        let index = middle
            .and_then(|cell| scenery.floor_of(cell))
            .map_or(0, |it| it.saturating_add_signed(change));
        if let Some(floor) = scenery.floors.get(index) {
            self.is_following = false;
            self.camera.show(corner_of(floor.min), corner_of(floor.max) + 1.0);
        }
    }

    pub(super) fn zoom(&mut self, notches: f32, point: Vec2) {
        self.camera.zoom(ZOOM_PER_NOTCH.powf(notches), point);
    }
}
