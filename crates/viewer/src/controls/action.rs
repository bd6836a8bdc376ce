//! What buttons and keys do.

use macroquad::input::KeyCode;
use macroquad::math::{Vec2, vec2};

use crate::frame::Edit;
use crate::session::Command;

/// Ten simulated seconds.
pub(crate) const REWIND: Command = Command::Skip(-300);
const PAN_PIXELS: f32 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Send(Command),
    Choose(Tool),
    /// Drags along the timeline, which is the area that has this action.
    Scrub,
    Pan(Vec2),
    /// By notches of the wheel.
    Zoom(f32),
    Fit,
    /// Shows the floor so many above the one in view.
    ChangeFloor(isize),
    ToggleFollow,
    TogglePanels,
    ToggleAllSystems,
    /// Puts a tool away, or else lets the selected agent go.
    Dismiss,
    Quit,
}

/// What the left button does on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Select,
    Wall,
    Erase,
    /// Locks a door, or unlocks it.
    Lock,
}

impl Action {
    pub(crate) fn of_key(key: KeyCode, has_shift: bool) -> Option<Self> {
        let stride = if has_shift { 30 } else { 1 };
        Some(match key {
            KeyCode::Space => Self::Send(Command::TogglePause),
            KeyCode::Right => Self::Send(Command::Skip(stride)),
            KeyCode::Left => Self::Send(Command::Skip(-stride)),
            KeyCode::Up => Self::Send(Command::Faster),
            KeyCode::Down => Self::Send(Command::Slower),
            KeyCode::R => Self::Send(REWIND),
            KeyCode::Home => Self::Send(Command::Seek(0)),
            KeyCode::Delete | KeyCode::Backspace => Self::Send(Command::ForgetFuture),
            KeyCode::B => Self::Send(Command::Edit(Edit::Alarm)),
            KeyCode::Key1 => Self::Choose(Tool::Select),
            KeyCode::Key2 => Self::Choose(Tool::Wall),
            KeyCode::Key3 => Self::Choose(Tool::Erase),
            KeyCode::Key4 => Self::Choose(Tool::Lock),
            KeyCode::PageUp => Self::ChangeFloor(1),
            KeyCode::PageDown => Self::ChangeFloor(-1),
            KeyCode::W => Self::Pan(vec2(0.0, PAN_PIXELS)),
            KeyCode::A => Self::Pan(vec2(PAN_PIXELS, 0.0)),
            KeyCode::S => Self::Pan(vec2(0.0, -PAN_PIXELS)),
            KeyCode::D => Self::Pan(vec2(-PAN_PIXELS, 0.0)),
            KeyCode::Equal | KeyCode::KpAdd => Self::Zoom(1.0),
            KeyCode::Minus | KeyCode::KpSubtract => Self::Zoom(-1.0),
            KeyCode::Key0 => Self::Fit,
            KeyCode::F => Self::ToggleFollow,
            KeyCode::Tab => Self::TogglePanels,
            KeyCode::Escape => Self::Dismiss,
            KeyCode::Q if has_shift => Self::Quit,
            _ => return None,
        })
    }

    /// Whether a key that is held down does it again and again.
    pub(crate) fn repeats(self) -> bool {
        matches!(self, Self::Send(Command::Skip(_)) | Self::Pan(_) | Self::Zoom(_))
    }
}
