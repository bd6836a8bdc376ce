//! What each cell costs to enter.

use std::num::NonZeroU8;

/// A cost for each cell, in reading order. It holds no memory until one differs from 1.
#[derive(Clone, Default)]
pub(crate) struct Terrain {
    /// Each cost minus 1, so that untouched pages of a large map stay unmapped. May be empty.
    extra_costs: Vec<u8>,
    costly_count: u32,
}

impl Terrain {
    #[inline]
    pub fn is_uniform(&self) -> bool {
        self.costly_count == 0
    }

    #[inline]
    pub fn cost(&self, index: usize) -> NonZeroU8 {
        NonZeroU8::MIN.saturating_add(self.extra_costs.get(index).copied().unwrap_or(0))
    }

    #[inline(always)]
    pub fn factor(&self, index: usize) -> u32 {
        self.extra_costs.get(index).map_or(1, |&extra| u32::from(extra) + 1)
    }

    /// Returns whether the cost changed.
    pub fn set_cost(&mut self, index: usize, cost: NonZeroU8, cell_count: usize) -> bool {
        let (old, new) = (self.cost(index).get() - 1, cost.get() - 1);
        if old == new {
            return false;
        }
        if self.extra_costs.is_empty() {
            self.extra_costs = vec![0; cell_count];
        }
        self.extra_costs[index] = new;
        self.costly_count = self.costly_count + u32::from(new != 0) - u32::from(old != 0);
        true
    }

    /// Each cell's cost minus 1, or nothing if all are 1.
    #[inline]
    pub fn extra_costs(&self) -> &[u8] {
        if self.is_uniform() { &[] } else { &self.extra_costs }
    }
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        self.extra_costs() == other.extra_costs()
    }
}

impl Eq for Terrain {}
