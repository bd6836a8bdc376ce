//! The keys for time.

use egui::{Context, Event, Key};

use crate::time::{Command, Player};

/// A key that went down, or repeats.
#[derive(Clone, Copy)]
pub(super) struct Press {
    pub(super) key: Key,
    has_shift: bool,
    pub(super) is_repeat: bool,
}

/// In their order. None while a widget has the keyboard, and none that belongs to the desktop.
pub(super) fn presses(context: &Context) -> Vec<Press> {
    let press = |event: &Event| match *event {
        Event::Key { key, pressed: true, repeat, modifiers, .. }
            if !modifiers.command && !modifiers.alt =>
        {
            Some(Press { key, has_shift: modifiers.shift, is_repeat: repeat })
        }
        _ => None,
    };
    if context.egui_wants_keyboard_input() {
        return Vec::new();
    }
    context.input(|input| input.events.iter().filter_map(press).collect())
}

pub(super) fn command_of(press: Press, player: &Player) -> Option<Command> {
    let second = i64::from(player.ticks_per_second());
    let stride = if press.has_shift { second } else { 1 };
    Some(match press.key {
        Key::ArrowRight => Command::Skip(stride),
        Key::ArrowLeft => Command::Skip(-stride),
        Key::R => Command::Skip(-10 * second),
        _ if press.is_repeat => return None,
        Key::Space if player.is_paused() => Command::Play,
        Key::Space => Command::Pause,
        Key::ArrowUp => Command::ChangeSpeed(1),
        Key::ArrowDown => Command::ChangeSpeed(-1),
        Key::Home => Command::Seek(0),
        Key::Delete | Key::Backspace => Command::ForgetFuture,
        _ => return None,
    })
}
