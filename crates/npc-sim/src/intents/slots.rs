//! Body slots: what intents compete for.

use std::fmt;

use derive_more::{BitOr, BitOrAssign};

use crate::prelude::*;

/// A set of body slots. An intent acts only while it holds all that it needs.
///
/// ```
/// use npc_sim::Slots;
///
/// const TAIL: Slots = Slots::custom(0);
/// assert!((Slots::LEGS | TAIL).overlaps(TAIL));
/// assert!(!Slots::LEGS.overlaps(Slots::HEAD));
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, BitOr, BitOrAssign, Serialize, Deserialize,
)]
pub struct Slots(u8);

impl Slots {
    /// No slot. Such an intent never waits and is never pre-empted.
    pub const NONE: Self = Self(0);
    /// For going somewhere, and for staying there.
    pub const LEGS: Self = Self(1);
    /// For using an object.
    pub const HANDS: Self = Self(2);
    /// For talking.
    pub const HEAD: Self = Self(4);
    /// Every slot, a game's own included.
    pub const ALL: Self = Self(u8::MAX);

    /// A game's own slot number `number`. Panics from 5 on.
    pub const fn custom(number: u8) -> Self {
        assert!(number < 5, "a game has at most 5 slots of its own, numbered from 0");
        Self(8 << number)
    }

    /// The slots of both sets; `|` for constants.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the sets share a slot.
    pub const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl fmt::Display for Slots {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 8] =
            ["legs", "hands", "head", "slot 0", "slot 1", "slot 2", "slot 3", "slot 4"];
        match *self {
            Self::NONE => formatter.write_str("no slot"),
            Self::ALL => formatter.write_str("whole body"),
            Self(bits) => {
                let held = (0..8).filter(|bit| bits >> bit & 1 == 1).map(|bit| NAMES[bit]);
                formatter.write_str(&held.collect::<Vec<_>>().join(" and "))
            }
        }
    }
}
