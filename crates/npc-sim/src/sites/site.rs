//! A site, and the ways to ask for one.

use std::fmt;

use crate::prelude::*;

/// Something on one cell that agents can go to and claim.
///
/// Each solid agent with a claim gets a spot, which is a cell to itself. The first has the site's own.
/// The others are a few steps from it, in the same room, and block no door, corridor or other spot. A
/// site is full when it runs out of spots, whatever its capacity. To choose the cells yourself, make
/// each a site [within](Self::within) one place.
///
/// ```
/// use npc_sim::nav::Cell;
/// use npc_sim::{Site, SiteKind};
///
/// const STOVE: SiteKind = SiteKind::custom(0);
/// assert_eq!(Site::new(SiteKind::SEAT, Cell::new(4, 2)).capacity, 1);
/// assert_eq!(Site::new(STOVE, Cell::new(5, 2)).with_capacity(2).capacity, 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Site {
    /// What it is.
    pub kind: SiteKind,
    /// Where an agent stands to be at it.
    pub cell: Cell,
    /// How many claims it takes at once.
    pub capacity: u32,
    /// The site that it belongs to, such as the room of a seat.
    pub place: Option<SiteId>,
    /// Where its users look. With none, one on a seat looks at the cell of the seat's place, or else
    /// away from a wall. One at an object looks at the wall beside it, and one on a spot around a
    /// site at the site.
    #[serde(default)]
    pub facing: Option<Direction>,
}

impl Site {
    /// A site that belongs to no other. A place or an exit takes any number of claims, and anything
    /// else one.
    pub fn new(kind: SiteKind, cell: Cell) -> Self {
        let is_roomy = matches!(kind, SiteKind::PLACE | SiteKind::EXIT);
        Self {
            kind,
            cell,
            capacity: if is_roomy { u32::MAX } else { 1 },
            place: None,
            facing: None,
        }
    }

    /// Sets how many claims it takes at once.
    #[must_use]
    pub fn with_capacity(self, capacity: u32) -> Self {
        Self { capacity, ..self }
    }

    /// Makes its users look in `direction`. Its queue forms behind them.
    #[must_use]
    pub fn facing(self, direction: Direction) -> Self {
        Self { facing: Some(direction), ..self }
    }

    /// Makes it belong to `place`.
    #[must_use]
    pub fn within(self, place: SiteId) -> Self {
        Self { place: Some(place), ..self }
    }
}

/// What a [`Site`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SiteKind(u16);

impl SiteKind {
    /// A room, a yard or another landmark.
    pub const PLACE: Self = Self(0);
    /// A way out.
    pub const EXIT: Self = Self(1);
    /// Something to sit on.
    pub const SEAT: Self = Self(2);

    /// A game's own kind of object or place, number `number`. Panics from 65,520 on.
    pub const fn custom(number: u16) -> Self {
        Self(number.checked_add(16).expect("a game has at most 65,520 kinds of site"))
    }

    pub(crate) fn number(self) -> u16 {
        self.0
    }
}

impl fmt::Display for SiteKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::PLACE => formatter.write_str("place"),
            Self::EXIT => formatter.write_str("exit"),
            Self::SEAT => formatter.write_str("seat"),
            Self(number) => write!(formatter, "site of kind {}", number.wrapping_sub(16)),
        }
    }
}

/// A site, and the cell on which it or the agent's spot at it was last known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct SiteCell {
    pub(crate) site: SiteId,
    pub(crate) cell: Cell,
}

/// Which site a request claims. Of several with room that the agent can reach, it gets the nearest
/// on foot, among the 1,024 nearest in a straight line. If that search takes over 131,072 units of
/// work, the straight line decides. Claims beyond a further [`Budget::searches`] wait for the next
/// tick. The agent passes only the doors that its keys open, and sites near the far ends of links are
/// compared too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::From, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SiteChoice {
    /// This one.
    #[from]
    This(SiteId),
    /// One of this kind that belongs to this place.
    AnyIn(SiteKind, SiteId),
    /// One of this kind within a circle of this many cells around the agent.
    AnyNear(SiteKind, u32),
    /// The same, but only one that no wall hides from the agent, nor a door that it cannot pass.
    AnyVisible(SiteKind, u32),
}
