//! An axis-aligned block of cells.

use super::cell::Cell;

/// The cells from `min` to `max`, both included, so never none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rectangle {
    pub min: Cell,
    pub max: Cell,
}

impl Rectangle {
    /// The smallest rectangle that covers both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Cell::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Cell::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    /// A number that no other rectangle has.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.max.to_bits()) << 32 | u64::from(self.min.to_bits())
    }

    /// The part within `radius`, in x and y, of `center`, which must lie inside.
    #[inline]
    pub fn around(self, center: Cell, radius: u32) -> Self {
        let radius = u16::try_from(radius).unwrap_or(u16::MAX);
        Self {
            min: Cell::new(
                center.x.saturating_sub(radius).max(self.min.x),
                center.y.saturating_sub(radius).max(self.min.y),
            ),
            max: Cell::new(
                center.x.saturating_add(radius).min(self.max.x),
                center.y.saturating_add(radius).min(self.max.y),
            ),
        }
    }

    #[inline]
    pub fn width(self) -> u32 {
        u32::from(self.max.x - self.min.x) + 1
    }

    #[inline]
    pub fn height(self) -> u32 {
        u32::from(self.max.y - self.min.y) + 1
    }
}
