//! Putting systems in one order that honours their constraints.
//!
//! Systems come in the order of adding, and a constraint moves the one that it is attached to, no
//! further than it must. With `after` a system waits until the other has come. With `before` it is
//! fetched ahead when the other's turn comes, along with all that it has to follow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Link};

/// The vertices in order, up to the start of the last system. Panics on a cycle.
#[track_caller]
pub(crate) fn sorted(graph: &Graph<'_>) -> Vec<usize> {
    let count = graph.predecessors.len();
    let [mut all, mut reversed, mut waits] = [(); 3].map(|()| vec![Vec::new(); count]);
    for (later, predecessors) in graph.predecessors.iter().enumerate() {
        for &(earlier, link) in predecessors {
            all[earlier].push(later);
            reversed[later].push(earlier);
            waits[earlier].extend((link != Link::Before).then_some(later));
        }
    }
    let by_adding = |vertex| graph.starts_system(vertex).then_some(vertex);
    let turns = walk(&all, by_adding, |_| Vec::new());
    if let Some(stuck) = turns.iter().position(Option::is_none) {
        graph.report_cycle(stuck, |vertex| turns[vertex].is_none());
    }

    // The order among systems that are fetched together. Going forwards moves those that wait, and
    // going backwards from that result moves those that are fetched.
    let forwards = walk(&waits, by_adding, |_| Vec::new());
    let last_first = |vertex| by_adding(vertex).and(forwards[vertex]).map(|turn| count - turn);
    let backwards = walk(&reversed, last_first, |_| Vec::new());

    let (mut sorted, mut is_sorted) = (Vec::new(), vec![false; count]);
    walk(&waits, by_adding, |system| {
        let (mut fetched, mut next) = (vec![system], 0);
        is_sorted[system] = true;
        while let Some(&vertex) = fetched.get(next) {
            let earlier = reversed[vertex].iter().copied();
            fetched.extend(earlier.filter(|&it| !std::mem::replace(&mut is_sorted[it], true)));
            next += 1;
        }
        fetched.sort_unstable_by_key(|&vertex| Reverse(backwards[vertex]));
        sorted.extend(&fetched);
        fetched
    });
    sorted
}

/// Gives each vertex its turn after all that have it among their `successors`; `None` if a cycle is
/// in its way. Of those that may come next, the lowest `priority` does, and one with none at once.
/// `fetch` is told of each vertex with a priority, and returns others that have their turn with it.
fn walk(
    successors: &[Vec<usize>],
    priority: impl Fn(usize) -> Option<usize>,
    mut fetch: impl FnMut(usize) -> Vec<usize>,
) -> Vec<Option<usize>> {
    let mut waiting = vec![0; successors.len()];
    successors.iter().flatten().for_each(|&later| waiting[later] += 1);
    let entry = |vertex| Reverse((priority(vertex), vertex));
    let mut ready: BinaryHeap<_> =
        (0..waiting.len()).filter(|&it| waiting[it] == 0).map(entry).collect();
    let (mut turns, mut turn) = (vec![None; successors.len()], 0);
    while let Some(Reverse((priority, vertex))) = ready.pop() {
        if turns[vertex].is_some() {
            continue;
        }
        (turns[vertex], turn) = (Some(turn), turn + 1);
        if priority.is_some() {
            ready.extend(fetch(vertex).into_iter().map(|it| Reverse((None, it))));
        }
        for &later in &successors[vertex] {
            waiting[later] -= 1;
            ready.extend((waiting[later] == 0).then(|| entry(later)));
        }
    }
    turns
}
