//! The shapes that a query can ask for.

use std::array;

use super::quadtree::BATCH;
use crate::geometry::{Cell, Rectangle};

pub(super) trait Area: Copy {
    /// The smallest rectangle around the area.
    fn bounds(self) -> Rectangle;

    fn contains(self, cell: Cell) -> bool;

    /// Bit `i` says whether the area contains the cell in `columns[i]` and `rows[i]`.
    #[inline]
    fn hits(self, columns: &[u16; BATCH], rows: &[u16; BATCH]) -> u32 {
        mask(columns, rows, |cell| self.contains(cell))
    }
}

impl Area for Rectangle {
    #[inline]
    fn bounds(self) -> Rectangle {
        self
    }

    #[inline]
    fn contains(self, cell: Cell) -> bool {
        (cell.x.wrapping_sub(self.min.x) <= self.max.x - self.min.x)
            & (cell.y.wrapping_sub(self.min.y) <= self.max.y - self.min.y)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub center: Cell,
    pub radius: u32,
}

/// The greatest number whose square, doubled, fits in an `i16`.
const SMALL_OFFSET: i16 = 127;

impl Area for Disc {
    #[inline]
    fn bounds(self) -> Rectangle {
        let everywhere = Rectangle { min: Cell::new(0, 0), max: Cell::new(u16::MAX, u16::MAX) };
        everywhere.around(self.center, self.radius)
    }

    #[inline]
    fn contains(self, cell: Cell) -> bool {
        distance_squared(self.center, cell) <= u64::from(self.radius).pow(2)
    }

    #[inline]
    fn hits(self, columns: &[u16; BATCH], rows: &[u16; BATCH]) -> u32 {
        if self.radius >= SMALL_OFFSET as u32 {
            return mask(columns, rows, |cell| self.contains(cell));
        }
        // In 16 bits, a vector instruction takes four times as many cells. An offset that is cut
        // short is still outside the disc.
        // Coordinates are shifted into `i16`, which has the cheapest saturating instructions.
        let signed = |at: u16| i16::MIN.wrapping_add_unsigned(at);
        let square = |a: u16, b: u16| {
            let offset = signed(a).saturating_sub(signed(b)).clamp(-SMALL_OFFSET, SMALL_OFFSET);
            offset * offset
        };
        let limit = (self.radius as i16).pow(2);
        mask(columns, rows, |cell| {
            square(cell.x, self.center.x) + square(cell.y, self.center.y) <= limit
        })
    }
}

#[inline]
pub(super) fn distance_squared(a: Cell, b: Cell) -> u64 {
    u64::from(a.x.abs_diff(b.x)).pow(2) + u64::from(a.y.abs_diff(b.y)).pow(2)
}

/// Tests a whole batch without a branch, as the processor cannot guess which cells pass.
#[inline]
fn mask(columns: &[u16; BATCH], rows: &[u16; BATCH], passes: impl Fn(Cell) -> bool) -> u32 {
    let mut flags = [0; BATCH];
    for (lane, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(passes(Cell::new(columns[lane], rows[lane])));
    }
    // The product has the lowest bit of each of the eight bytes in its top byte.
    let pack = |eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u32::from_le_bytes(array::from_fn(|byte| pack(flags.as_chunks().0[byte])))
}
