//! How many entries a query reads. A filter cannot tell, as it never sees those that lose.

use std::{cell, iter};

use super::tree::Quadtree;
use crate::geometry::Cell;

thread_local!(static READS: cell::Cell<usize> = const { cell::Cell::new(0) });

pub(super) fn count_reads(entries: usize) {
    READS.set(READS.get() + entries);
}

#[test]
fn small_queries_read_few_of_100_000_entries_whether_piled_or_spread() {
    let pile = Cell::new(100, 100);
    let piled = || iter::repeat_n(pile, 100_000);
    let spread = || (0..316).flat_map(|y| (0..316).map(move |x| Cell::new(x, y)));
    // It stretches the buckets until everything else shares one.
    let stray = [Cell::new(u16::MAX, u16::MAX)];
    let crowds: [Vec<_>; 3] =
        [piled().collect(), spread().collect(), piled().chain(spread()).chain(stray).collect()];

    let mut tree = Quadtree::new();
    for (number, crowd) in crowds.into_iter().enumerate() {
        tree.rebuild(crowd.into_iter().map(|cell| (cell, ())));
        // From (102, 102), the pile is outside the disc but inside the square around it.
        for center in [pile, Cell::new(101, 100), Cell::new(102, 102), Cell::new(128, 128)] {
            READS.set(0);
            assert_eq!(tree.nearest(center, u32::MAX, |_, _| true, &mut [None; 8]), 8);
            tree.within_radius(center, 2).take(8).for_each(drop);
            tree.within_rectangle(center, pile).take(8).for_each(drop);
            assert!(READS.get() < 500, "{} reads at {center} in crowd {number}", READS.get());
        }
    }
}
