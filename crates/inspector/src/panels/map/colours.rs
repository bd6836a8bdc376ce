//! The map is dark and dull, so that a saturated colour always means an agent's animation.

use egui::Color32;
use npc_sim::Animation;

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub(super) const BRIGHT: Color32 = hex(0xf4f6fa);
pub(super) const MUTED: Color32 = hex(0x939db0);
pub(super) const PARTNER: Color32 = hex(0xf5c452);

pub(super) const VOID: Color32 = hex(0x0c0f14);
pub(super) const FLOOR: Color32 = hex(0x191e27);
/// The dearest terrain. Cheaper kinds lie between it and the floor.
pub(super) const ROUGH: Color32 = hex(0x4d3d22);
pub(super) const WALL: Color32 = hex(0x566179);
/// A wall with no open cell beside it.
pub(super) const SOLID: Color32 = hex(0x2b3241);
pub(super) const SEAT: Color32 = hex(0x3b4259);
pub(super) const EXIT: Color32 = hex(0x23a56d);
pub(super) const DOOR: Color32 = hex(0x6e5b40);
pub(super) const KEYED_DOOR: Color32 = hex(0xa8741f);
/// A door or a link.
pub(super) const LOCKED: Color32 = hex(0x8f2f3a);
pub(super) const LINK: Color32 = hex(0x5a4aa0);

/// The hues are those of `throng run --png`.
pub(super) fn of_animation(animation: Animation) -> Color32 {
    /// A game's own animations take these in turn.
    const OTHERS: [u32; 4] = [0xb596ff, 0xffd957, 0x4fe6e0, 0xe8e2cf];
    hex(match animation {
        Animation::IDLE => 0x9aa5b8,
        Animation::WALK => 0x4db5ff,
        Animation::RUN => 0xff5c5c,
        Animation::SIT => 0x86dc6a,
        Animation::TALK => 0xff8fcb,
        Animation::USE => 0xff9d47,
        other => OTHERS[other.index() % OTHERS.len()],
    })
}

/// By the order in which the names of rooms first appear.
pub(super) fn of_room(number: usize) -> Color32 {
    hex([0x1a2827, 0x20263c, 0x30271f, 0x2a2133, 0x202734][number % 5])
}
