//! The sweep visits dirty cells in rounds, each from the goals outwards.
//!
//! A round takes the edits made before it began. Later ones wait for the next, so no stream of
//! edits can keep a round from reaching the far end. A round has three parts:
//!
//! 1. It visits everything within the horizon.
//! 2. It moves the horizon out to cover requests. If edits are waiting, it spends no more on
//!    this than on the first part.
//! 3. It takes the old step from cells that are still beyond the horizon.

use super::sweep::Sweep;
use super::visit::Visitor;
use crate::field::state::{Flag, Goals, Tiles};
use crate::map::NavMap;

/// Works until the sweep is idle or `max_work` is used, and returns the work.
pub(crate) fn run_sweep(
    map: &NavMap,
    goals: &mut Goals,
    tiles: &mut Tiles,
    sweep: &mut Sweep,
    max_work: u32,
) -> u32 {
    let mut work = 0;
    while work < max_work && !sweep.is_idle() {
        let mut visits = 0;
        if let Some(goal) = goals.seed_next() {
            if map.grid().is_open(goal) {
                let node = tiles.node_mut(goal);
                node.set_goal();
                node.insert(Flag::Dirty);
                sweep.enqueue(node, goal);
            }
        } else if let Some(cell) = sweep.intake.pop() {
            let node = tiles.node_mut(cell);
            node.remove(Flag::Deferred);
            if node.has(Flag::Dirty) {
                sweep.enqueue(node, cell);
            }
        } else if !sweep.queue.sift(tiles) {
            match sweep.queue.first_bucket() {
                Some(bucket) if bucket <= sweep.horizon => {
                    visits = sweep.visit_bucket(map.grid(), tiles, bucket, max_work - work);
                }
                beyond => sweep.finish_round(tiles, beyond, |cell| goals.are_reachable(map, cell)),
            }
        }
        work += visits.max(1);
    }
    if sweep.is_idle() {
        sweep.credit = 0;
    }
    work
}
