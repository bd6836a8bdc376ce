//! Positions with two or three axes, and their Morton codes.
//!
//! A code interleaves the bits of the coordinates, with those of x lowest.

use std::fmt;

use super::radix_sort::Code;
use crate::geometry::Cell;

/// A position in space, for an [`Octree`](crate::Octree).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[expect(missing_docs, reason = "the names say it")]
pub struct Voxel {
    pub x: u16,
    pub y: u16,
    pub z: u16,
}

impl Voxel {
    /// The voxel with these coordinates.
    #[inline]
    pub const fn new(x: u16, y: u16, z: u16) -> Self {
        Self { x, y, z }
    }

    /// The place of the voxel in Morton order, in which an [`Octree`](crate::Octree) gives its
    /// results. Merge the results of several trees by it.
    #[inline]
    pub fn morton_code(self) -> u64 {
        static SPREAD: [u32; 256] = spread_bytes(3);
        let byte = |byte: u8| u64::from(SPREAD[usize::from(byte)]);
        let spread = |at: u16| byte((at >> 8) as u8) << 24 | byte(at as u8);
        spread(self.x) | spread(self.y) << 1 | spread(self.z) << 2
    }
}

impl Cell {
    /// The place of the cell in Morton order, in which a [`Quadtree`](crate::Quadtree) gives its
    /// results. Merge the results of several trees by it.
    #[inline]
    pub fn morton_code(self) -> u32 {
        static SPREAD: [u32; 256] = spread_bytes(2);
        let spread = |at: u16| SPREAD[usize::from(at >> 8)] << 16 | SPREAD[usize::from(at & 0xff)];
        spread(self.x) | spread(self.y) << 1
    }
}

/// What a [`SpatialTree`](crate::SpatialTree) keeps its items at: a [`Cell`] or a [`Voxel`].
pub trait Position: Axes {}

impl Position for Cell {}
impl Position for Voxel {}

/// No other crate can name it, so none can add a [`Position`].
pub trait Axes: Copy + Eq + fmt::Debug {
    const AXES: usize;
    /// The bits of a code that belong to x.
    const X_BITS: u64;
    /// Just wide enough, as a tree stores and sorts one for each item.
    type Code: Code;

    fn from_fn(coordinate: impl FnMut(usize) -> u16) -> Self;

    fn coordinate(self, axis: usize) -> u16;

    fn code(self) -> Self::Code;

    /// One coordinate of the position that has this code.
    fn decode(code: Self::Code, axis: usize) -> u16;

    /// `bits` must be a code.
    fn code_from(bits: u64) -> Self::Code;
}

impl Axes for Cell {
    const AXES: usize = 2;
    const X_BITS: u64 = 0x5555_5555;
    type Code = u32;

    #[inline]
    fn from_fn(mut coordinate: impl FnMut(usize) -> u16) -> Self {
        Self::new(coordinate(0), coordinate(1))
    }

    #[inline]
    fn coordinate(self, axis: usize) -> u16 {
        [self.x, self.y][axis]
    }

    #[inline]
    fn code(self) -> u32 {
        self.morton_code()
    }

    #[inline]
    fn decode(code: u32, axis: usize) -> u16 {
        let mut bits = code >> axis & Self::X_BITS as u32;
        bits = (bits | bits >> 1) & 0x3333_3333;
        bits = (bits | bits >> 2) & 0x0f0f_0f0f;
        bits = (bits | bits >> 4) & 0x00ff_00ff;
        (bits | bits >> 8) as u16
    }

    #[inline]
    fn code_from(bits: u64) -> u32 {
        bits as u32
    }
}

impl Axes for Voxel {
    const AXES: usize = 3;
    const X_BITS: u64 = 0x2492_4924_9249;
    type Code = u64;

    #[inline]
    fn from_fn(mut coordinate: impl FnMut(usize) -> u16) -> Self {
        Self::new(coordinate(0), coordinate(1), coordinate(2))
    }

    #[inline]
    fn coordinate(self, axis: usize) -> u16 {
        [self.x, self.y, self.z][axis]
    }

    #[inline]
    fn code(self) -> u64 {
        self.morton_code()
    }

    #[inline]
    fn decode(code: u64, axis: usize) -> u16 {
        let mut bits = code >> axis & Self::X_BITS;
        bits = (bits | bits >> 2) & 0x0c30_c30c_30c3;
        bits = (bits | bits >> 4) & 0x00f0_0f00_f00f;
        bits = (bits | bits >> 8) & 0x0000_ff00_00ff;
        (bits | bits >> 16) as u16
    }

    #[inline]
    fn code_from(bits: u64) -> u64 {
        bits
    }
}

#[inline]
pub(super) fn distance_squared<P: Position>(a: P, b: P) -> u64 {
    (0..P::AXES).map(|axis| u64::from(a.coordinate(axis).abs_diff(b.coordinate(axis))).pow(2)).sum()
}

/// Each byte with its bits moved `stride` places apart.
const fn spread_bytes(stride: u32) -> [u32; 256] {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < table.len() {
        table[byte] = table[byte >> 1] << stride | byte as u32 & 1;
        byte += 1;
    }
    table
}
