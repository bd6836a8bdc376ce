//! The colours of the picture.

use npc_sim::{Animation, LinkKind};

pub(super) type Colour = [u8; 3];

pub(super) const PAGE: Colour = [255, 255, 255];
pub(super) const INK: Colour = [30, 33, 40];
pub(super) const WALL: Colour = [52, 57, 68];
pub(super) const FLOOR: Colour = [240, 238, 232];
/// What the floor tends to as its cost rises.
pub(super) const ROUGH: Colour = [176, 150, 110];
pub(super) const SEAT: Colour = [198, 186, 165];
pub(super) const EXIT: Colour = [0, 200, 70];
pub(super) const DOOR: Colour = [214, 170, 110];
pub(super) const KEYED_DOOR: Colour = [245, 150, 20];
pub(super) const LOCKED_DOOR: Colour = [150, 25, 45];

pub(super) fn of_action(animation: Animation) -> Colour {
    const OWN: [Colour; 4] = [[136, 60, 200], [225, 175, 0], [0, 175, 195], [110, 130, 30]];
    match animation {
        Animation::IDLE => [125, 130, 140],
        Animation::WALK => [30, 110, 225],
        Animation::RUN => [220, 40, 45],
        Animation::SIT => [15, 135, 95],
        Animation::TALK => [235, 90, 175],
        Animation::USE => [140, 85, 40],
        own => OWN[own.index() % OWN.len()],
    }
}

pub(super) fn of_link(kind: LinkKind) -> Colour {
    match kind {
        LinkKind::Lift => [0, 150, 170],
        LinkKind::Ladder => [170, 90, 0],
        _ => [120, 50, 190],
    }
}

pub(super) fn of_room(name: &str) -> Colour {
    match name {
        "classroom" => [222, 231, 245],
        "canteen" => [250, 230, 205],
        _ => [224, 238, 216],
    }
}

/// From yellow for no wait to dark red for the longest, at a `share` of 1.
pub(super) fn of_jam(share: f32) -> Colour {
    blend([250, 205, 60], [175, 0, 25], share)
}

/// `share` is how much of `over` shows, from 0 to 1.
pub(super) fn blend(under: Colour, over: Colour, share: f32) -> Colour {
    std::array::from_fn(|channel| {
        let (under, over) = (f32::from(under[channel]), f32::from(over[channel]));
        (under + (over - under) * share).round() as u8
    })
}
