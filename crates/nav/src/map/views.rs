//! The cache of a map's views, one for each set of keys in use.
//!
//! It is a trie that only grows while the map is shared, so readers need no lock. A view follows from
//! the map alone, so it changes no result when or whether one is made.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::building::Keys;

#[derive(Clone)]
pub(super) struct Views<V> {
    /// Chosen by the next two bits of the keys' hash.
    children: [OnceLock<Box<Entry<V>>>; 4],
}

struct Entry<V> {
    keys: Keys,
    view: OnceLock<V>,
    /// The edits since the view was last used.
    idle_edits: AtomicU32,
    others: Views<V>,
}

impl<V> Views<V> {
    #[inline]
    pub fn get_or_make(&self, keys: Keys, make: impl FnOnce() -> V) -> &V {
        let (mut views, mut hash) = (self, keys.to_bits().wrapping_mul(0x9E37_79B9));
        loop {
            let entry = views.children[(hash >> 30) as usize].get_or_init(|| {
                let (view, idle_edits) = Default::default();
                Box::new(Entry { keys, view, idle_edits, others: Self::default() })
            });
            if entry.keys == keys {
                // A store in any case would make the threads fight over the cache line.
                if entry.idle_edits.load(Relaxed) != 0 {
                    entry.idle_edits.store(0, Relaxed);
                }
                return entry.view.get_or_init(make);
            }
            (views, hash) = (&entry.others, hash << 2);
        }
    }

    /// Edits each view, but drops one that has gone unused for more than `patience` edits.
    pub fn edit(&mut self, patience: u32, edit: &mut impl FnMut(Keys, &mut V)) {
        for entry in self.children.iter_mut().filter_map(OnceLock::get_mut) {
            let idle_edits = entry.idle_edits.get_mut();
            *idle_edits = idle_edits.saturating_add(1);
            if *idle_edits > patience {
                entry.view.take();
            }
            if let Some(view) = entry.view.get_mut() {
                edit(entry.keys, view);
            }
            entry.others.edit(patience, edit);
        }
    }
}

impl<V> Default for Views<V> {
    fn default() -> Self {
        Self { children: Default::default() }
    }
}

impl<V: Clone> Clone for Entry<V> {
    fn clone(&self) -> Self {
        let idle_edits = self.idle_edits.load(Relaxed).into();
        Self { keys: self.keys, view: self.view.clone(), idle_edits, others: self.others.clone() }
    }
}
