//! What the latest edits of a map touched, so that an older copy can catch up with it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::building::LinkId;
use crate::geometry::Cell;

/// After more edits than this, a whole copy costs little beside them.
const LENGTH: usize = 1024;

#[derive(Clone, Copy)]
pub(super) enum Touched {
    Cell(Cell),
    Link(LinkId),
    Floors,
}

#[derive(Clone)]
pub(super) struct History {
    /// No map in another state has it.
    pub revision: u64,
    /// Oldest first: the revision before each edit, and what the edit touched.
    edits: VecDeque<(u64, Touched)>,
}

impl History {
    pub fn new() -> Self {
        Self { revision: next_revision(), edits: VecDeque::new() }
    }

    pub fn note(&mut self, touched: Touched) {
        if self.edits.len() == LENGTH {
            self.edits.pop_front();
        }
        self.edits.reserve_exact(LENGTH - self.edits.len());
        self.edits.push_back((self.revision, touched));
        self.revision = next_revision();
    }

    /// All in which the two maps may differ, if both remember a state that they shared.
    pub fn difference(&self, other: &Self) -> Option<Vec<Touched>> {
        let (mut histories, mut touched) =
            ([self, other].map(|it| (it.revision, it.edits.iter())), Vec::new());
        // Revisions only rise, so the later one cannot be the shared one.
        while histories[0].0 != histories[1].0 {
            let (revision, edits) = histories.iter_mut().max_by_key(|it| it.0)?;
            let &(before, what) = edits.next_back()?;
            *revision = before;
            touched.push(what);
        }
        Some(touched)
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}
