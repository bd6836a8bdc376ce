//! The size and the bounds of each region.
//!
//! Invariant: bounds are tight, so they are the same however the map came about. No two
//! regions have the same bounds, since a way from side to side crosses any from top to bottom.

use super::run::Run;
use crate::geometry::{Cell, Rectangle};

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub size: u32,
    pub bounds: Rectangle,
}

#[derive(Clone, Default)]
pub(super) struct Extents {
    by_label: Vec<Extent>,
    free_labels: Vec<u32>,
    /// The sum of a hash of each region's bounds.
    pub fingerprint: u64,
}

impl Extent {
    pub fn of(run: Run) -> Self {
        Self { size: run.bits.count_ones(), bounds: run.bounds() }
    }

    pub fn of_cell(cell: Cell) -> Self {
        Self { size: 1, bounds: Rectangle { min: cell, max: cell } }
    }

    pub fn union(self, other: Self) -> Self {
        Self { size: self.size + other.size, bounds: self.bounds.union(other.bounds) }
    }

    /// SplitMix64's output function.
    fn fingerprint(self) -> u64 {
        let bits = self.bounds.to_bits().wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ bits >> 31
    }
}

impl Extents {
    pub fn count(&self) -> u32 {
        (self.by_label.len() - self.free_labels.len()) as u32
    }

    #[inline]
    pub fn get(&self, label: u32) -> Extent {
        self.by_label[label as usize]
    }

    pub fn set(&mut self, label: u32, extent: Extent) {
        let old = std::mem::replace(&mut self.by_label[label as usize], extent);
        self.fingerprint =
            self.fingerprint.wrapping_sub(old.fingerprint()).wrapping_add(extent.fingerprint());
    }

    /// Changes the size of a region whose bounds stay.
    pub fn resize(&mut self, label: u32, change: i32) {
        let size = &mut self.by_label[label as usize].size;
        *size = size.wrapping_add_signed(change);
    }

    /// Adds a region, and returns its label.
    pub fn insert(&mut self, extent: Extent) -> u32 {
        self.fingerprint = self.fingerprint.wrapping_add(extent.fingerprint());
        let label = self.free_labels.pop().unwrap_or_else(|| {
            self.by_label.push(extent);
            self.by_label.len() as u32 - 1
        });
        self.by_label[label as usize] = extent;
        label
    }

    pub fn remove(&mut self, label: u32) -> Extent {
        let extent = self.get(label);
        self.fingerprint = self.fingerprint.wrapping_sub(extent.fingerprint());
        self.free_labels.push(label);
        extent
    }
}
