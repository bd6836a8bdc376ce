//! Morton codes: the bits of x in the even places and those of y in the odd ones.
//!
//! A code grows with x and with y, so every cell of a rectangle has a code between those of its
//! top left and bottom right corners.

use crate::geometry::{Cell, Rectangle};

const X_BITS: u32 = 0x5555_5555;
const Y_BITS: u32 = !X_BITS;

/// Each byte with its bits moved to the even places.
static SPREAD: [u32; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < table.len() {
        table[byte] = table[byte >> 1] << 2 | byte as u32 & 1;
        byte += 1;
    }
    table
};

impl Cell {
    /// The place of the cell in Morton order, in which a [`Quadtree`](crate::Quadtree) gives its
    /// results. Merge the results of several trees by it.
    #[inline]
    pub fn morton_code(self) -> u32 {
        let spread = |at: u16| SPREAD[usize::from(at >> 8)] << 16 | SPREAD[usize::from(at & 0xff)];
        spread(self.x) | spread(self.y) << 1
    }
}

#[inline]
pub(super) fn decode(code: u32) -> Cell {
    let gather = |mut bits: u32| {
        bits &= X_BITS;
        bits = (bits | bits >> 1) & 0x3333_3333;
        bits = (bits | bits >> 2) & 0x0f0f_0f0f;
        bits = (bits | bits >> 4) & 0x00ff_00ff;
        (bits | bits >> 8) as u16
    };
    Cell::new(gather(code), gather(code >> 1))
}

/// The bits that belong to the same coordinate as bit number `bit`.
#[inline]
pub(super) fn axis_of(bit: u32) -> u32 {
    X_BITS << (bit & 1)
}

/// A rectangle, given by the codes of its top left and bottom right cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct MortonBox {
    pub min: u32,
    pub max: u32,
}

impl MortonBox {
    #[inline]
    pub fn of(rectangle: Rectangle) -> Self {
        Self { min: rectangle.min.morton_code(), max: rectangle.max.morton_code() }
    }

    #[inline]
    pub fn rectangle(self) -> Rectangle {
        Rectangle { min: decode(self.min), max: decode(self.max) }
    }

    /// The cells that are in both. It means nothing if [`Self::is_empty`] says so.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        let larger = |axis: u32| (self.min & axis).max(other.min & axis);
        let smaller = |axis: u32| (self.max & axis).min(other.max & axis);
        Self { min: larger(X_BITS) | larger(Y_BITS), max: smaller(X_BITS) | smaller(Y_BITS) }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min & X_BITS > self.max & X_BITS || self.min & Y_BITS > self.max & Y_BITS
    }
}
