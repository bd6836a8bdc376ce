//! One of a plan's lists, while it is not yet known to fit.

use crate::plan::CAPACITY;

/// It counts every item, and keeps those that a plan could hold.
#[derive(Clone, Copy, Default)]
pub(super) struct List<Item> {
    items: [Item; CAPACITY],
    pub(super) len: usize,
}

impl<Item> List<Item> {
    pub(super) fn push(&mut self, item: Item) {
        if let Some(place) = self.items.get_mut(self.len) {
            *place = item;
        }
        self.len += 1;
    }

    /// Stands in for an item that no plan can hold.
    pub(super) fn overflow(&mut self) {
        self.len += CAPACITY + 1;
    }

    pub(super) fn items(&self) -> &[Item] {
        &self.items[..self.len.min(CAPACITY)]
    }
}
