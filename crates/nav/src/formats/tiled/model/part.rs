//! The classes of objects that make a building.

use std::fmt;

use crate::building::LinkKind;

/// It displays as the class is written in Tiled.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Door,
    Floor,
    Link(LinkKind),
}

impl Part {
    pub fn of_class(class: &str) -> Option<Self> {
        Some(match &*class.trim().to_ascii_lowercase() {
            "door" => Self::Door,
            "floor" => Self::Floor,
            "stairs" | "stair" => Self::Link(LinkKind::Stairs),
            "ladder" => Self::Link(LinkKind::Ladder),
            "lift" | "elevator" => Self::Link(LinkKind::Lift),
            _ => return None,
        })
    }
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Door => formatter.pad("door"),
            Self::Floor => formatter.pad("floor"),
            Self::Link(kind) => kind.fmt(formatter),
        }
    }
}
