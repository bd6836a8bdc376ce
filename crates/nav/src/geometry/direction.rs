//! The eight directions of a step, and their costs, which compare exactly on every platform.

/// The cost of a step along a row or a column.
pub const STRAIGHT_COST: u32 = 2378;

/// The cost of a diagonal step. Its ratio to [`STRAIGHT_COST`] is within 10⁻⁷ of √2.
pub const DIAGONAL_COST: u32 = 3363;

/// The direction of a step, numbered clockwise from east. North is towards row 0.
///
/// ```
/// # use throng_nav::Direction;
/// let packed = Direction::SouthWest as u8;
/// assert_eq!(Direction::ALL[usize::from(packed)].offset(), (-1, 1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(u8)]
pub enum Direction {
    /// (+1, 0)
    East,
    /// (+1, +1)
    SouthEast,
    /// (0, +1)
    South,
    /// (-1, +1)
    SouthWest,
    /// (-1, 0)
    West,
    /// (-1, -1)
    NorthWest,
    /// (0, -1)
    North,
    /// (+1, -1)
    NorthEast,
}

impl Direction {
    /// Every direction, at the index of its number.
    pub const ALL: [Self; 8] = [
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
        Self::North,
        Self::NorthEast,
    ];

    /// The change in (x, y) that one step makes.
    #[inline]
    pub const fn offset(self) -> (i16, i16) {
        const DX: [i16; 8] = [1, 1, 0, -1, -1, -1, 0, 1];
        const DY: [i16; 8] = [0, 1, 1, 1, 0, -1, -1, -1];
        (DX[self as usize], DY[self as usize])
    }

    /// Whether a step changes both coordinates.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self as u8 % 2 == 1
    }

    /// The cost of one step: [`STRAIGHT_COST`] or [`DIAGONAL_COST`].
    #[inline]
    pub const fn cost(self) -> u32 {
        if self.is_diagonal() { DIAGONAL_COST } else { STRAIGHT_COST }
    }

    /// Turns clockwise by `eighths` of a circle, which is to the right of one who faces this way.
    #[inline(always)]
    pub const fn turned(self, eighths: i8) -> Self {
        Self::ALL[((self as i8 + eighths) & 7) as usize]
    }

    /// The direction with the signs of (`dx`, `dy`). East stands in for (0, 0).
    #[inline]
    pub fn towards(dx: i32, dy: i32) -> Self {
        use Direction::*;
        const BY_SIGNS: [[Direction; 3]; 3] =
            [[NorthWest, North, NorthEast], [West, East, East], [SouthWest, South, SouthEast]];
        BY_SIGNS[(dy.signum() + 1) as usize][(dx.signum() + 1) as usize]
    }
}

/// A set of directions, with a bit for each. It yields them in order.
#[derive(Clone, Copy)]
pub(crate) struct Directions(pub u8);

impl Directions {
    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }
}

impl Iterator for Directions {
    type Item = Direction;

    #[inline]
    fn next(&mut self) -> Option<Direction> {
        let direction = *Direction::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(direction)
    }
}
