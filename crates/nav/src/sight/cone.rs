//! How far and how wide somebody sees.

use crate::geometry::{Cell, Direction};

/// A range and a cone. It says what would be seen if there were no walls.
///
/// ```
/// use throng_nav::{Cell, Direction, Sight};
///
/// const EYES: Sight = Sight::new(10).cone(90);
/// let guard = Cell::new(20, 20);
/// assert!(EYES.covers(guard, Direction::East, Cell::new(25, 25)));
/// assert!(!EYES.covers(guard, Direction::East, Cell::new(24, 25)));
/// assert!(!EYES.covers(guard, Direction::East, Cell::new(31, 20)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sight {
    range: u32,
    /// The cosine of half the cone, times its own magnitude, in parts of `ONE`.
    edge: i64,
}

const ONE: i128 = 1 << 56;

/// Far more than the error of `cosine`. It keeps a cell on the very edge of a cone inside.
const SLACK: i128 = 1 << 12;

impl Sight {
    /// All round, within a circle of `range` cells.
    pub const fn new(range: u32) -> Self {
        Self { range, edge: -ONE as i64 }
    }

    /// Only within a cone that is `degrees` wide, half of them to each side. Its edges are inside,
    /// and from 360 on it is all round.
    #[must_use]
    pub const fn cone(self, degrees: u16) -> Self {
        let degrees = if degrees < 360 { degrees } else { 360 };
        let squared = (ONE + cosine(degrees)) / 2;
        Self { edge: (if degrees <= 180 { squared } else { -squared } - SLACK) as i64, ..self }
    }

    /// The radius of its circle, in cells.
    pub const fn range(self) -> u32 {
        self.range
    }

    /// Whether the centre of `to` is in the range and the cone of one on `from`. Its own cell is.
    pub fn covers(self, from: Cell, facing: Direction, to: Cell) -> bool {
        let (ahead, (dx, dy)) = (facing.offset(), difference(from, to));
        let along = dx * i64::from(ahead.0) + dy * i64::from(ahead.1);
        let lengths = (dx * dx + dy * dy) * (1 + i64::from(facing.is_diagonal()));
        self.reaches(from, to)
            && i128::from(along * along.abs()) * ONE >= i128::from(self.edge) * i128::from(lengths)
    }

    pub(super) fn reaches(self, from: Cell, to: Cell) -> bool {
        let (dx, dy) = difference(from, to);
        (dx * dx + dy * dy).unsigned_abs() <= u64::from(self.range).pow(2)
    }
}

fn difference(from: Cell, to: Cell) -> (i64, i64) {
    (i64::from(to.x) - i64::from(from.x), i64::from(to.y) - i64::from(from.y))
}

/// By its power series, since a platform's own may round differently. `degrees` is at most 360.
const fn cosine(degrees: u16) -> i128 {
    const PI: i128 = 3_141_592_653_589_793_238 * ONE / 1_000_000_000_000_000_000;
    // Half a turn away, the angle is at most π and the cosine has the other sign.
    let angle = (degrees as i128 - 180) * PI / 180;
    let (square, mut term, mut sum, mut power) = (angle * angle / ONE, ONE, 0, 0);
    while term != 0 {
        sum += term;
        power += 2;
        term = -term * square / ONE / (power * (power - 1));
    }
    -sum
}
