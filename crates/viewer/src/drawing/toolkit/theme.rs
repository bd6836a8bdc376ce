//! Colours and type.
//!
//! The map and the panels are dark and dull, so that saturated colour always means an agent's action.

use macroquad::color::Color;
use npc_sim::Animation;

use super::painter::{Face, Style};

pub(crate) const PANEL: Color = Color::from_hex(0x161a22);
pub(crate) const RAISED: Color = Color::from_hex(0x232935);
pub(crate) const HOVERED: Color = Color::from_hex(0x313949);
pub(crate) const RULE: Color = Color::from_hex(0x2a313e);
pub(crate) const BRIGHT: Color = Color::from_hex(0xf4f6fa);
pub(crate) const PLAIN: Color = Color::from_hex(0xd5dae4);
pub(crate) const MUTED: Color = Color::from_hex(0x939db0);
pub(crate) const FAINT: Color = Color::from_hex(0x5d677a);
pub(crate) const ACCENT: Color = Color::from_hex(0x7fb2ff);
pub(crate) const CHOSEN: Color = Color::from_hex(0x2b4878);
pub(crate) const GOOD: Color = Color::from_hex(0x4fd69c);
pub(crate) const WAITING: Color = Color::from_hex(0xf5c452);
pub(crate) const DANGER: Color = Color::from_hex(0xff6161);

pub(crate) const VOID: Color = Color::from_hex(0x0c0f14);
pub(crate) const FLOOR: Color = Color::from_hex(0x191e27);
/// The dearest terrain. Cheaper kinds lie between it and the floor.
pub(crate) const ROUGH: Color = Color::from_hex(0x4d3d22);
pub(crate) const WALL: Color = Color::from_hex(0x566179);
/// A wall with no open cell beside it.
pub(crate) const SOLID: Color = Color::from_hex(0x2b3241);
pub(crate) const SEAT: Color = Color::from_hex(0x3b4259);
pub(crate) const EXIT: Color = Color::from_hex(0x23a56d);
pub(crate) const DOOR: Color = Color::from_hex(0x6e5b40);
pub(crate) const KEYED_DOOR: Color = Color::from_hex(0xa8741f);
/// A door or a link.
pub(crate) const LOCKED: Color = Color::from_hex(0x8f2f3a);
pub(crate) const LINK: Color = Color::from_hex(0x5a4aa0);

pub(crate) const TITLE: Style = Style::new(Face::Bold, 19, BRIGHT);
pub(crate) const HEADING: Style = Style::new(Face::Bold, 14, BRIGHT);
pub(crate) const BODY: Style = Style::new(Face::Regular, 14, PLAIN);
pub(crate) const NOTE: Style = Style::new(Face::Regular, 13, MUTED);
pub(crate) const NUMBERS: Style = Style::new(Face::Mono, 12, PLAIN);

/// The hues are those of `throng run --png`.
pub(crate) fn action_colour(action: Animation) -> Color {
    /// A scenario's own actions take these in turn.
    const OTHERS: [u32; 4] = [0xb596ff, 0xffd957, 0x4fe6e0, 0xe8e2cf];
    Color::from_hex(match action {
        Animation::IDLE => 0x9aa5b8,
        Animation::WALK => 0x4db5ff,
        Animation::RUN => 0xff5c5c,
        Animation::SIT => 0x86dc6a,
        Animation::TALK => 0xff8fcb,
        Animation::USE => 0xff9d47,
        other => OTHERS[other.index() % OTHERS.len()],
    })
}

pub(crate) fn room_colour(name: &str) -> Color {
    Color::from_hex(match name {
        "classroom" => 0x20263c,
        "canteen" => 0x30271f,
        "grounds" => 0x1a2827,
        _ => 0x202734,
    })
}

/// `share` goes from 0 for the first to 1 for the second.
pub(crate) fn mix(first: Color, second: Color, share: f32) -> Color {
    Color::from_vec(first.to_vec().lerp(second.to_vec(), share))
}
