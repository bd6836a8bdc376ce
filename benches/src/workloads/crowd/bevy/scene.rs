//! What all stages share.

use bevy_ecs::prelude::*;
use throng_nav::NavMap;

use crate::workloads::crowd::trial::Totals;

/// Which stage has work to do for the agent. Scanning this byte is cheaper than adding and removing
/// marker components, and unlike a list of entities it lets a stage run in parallel.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub(super) enum Due {
    Nothing,
    Task,
    Path,
}

#[derive(Resource)]
pub(super) struct Scene {
    pub(super) map: NavMap,
    pub(super) radius: u32,
    pub(super) tick: u64,
    pub(super) is_parallel: bool,
}

#[derive(Resource, Default)]
pub(super) struct Counters(pub(super) Totals);

/// Visits a query's rows, with a value for each batch. Small crowds are faster on one thread.
macro_rules! for_each {
    ($query:ident, $scene:ident, $init:expr, |$local:pat_param, $row:pat_param| $body:expr) => {
        if $scene.is_parallel {
            let batches = bevy_ecs::batching::BatchingStrategy::new().batches_per_thread(4);
            let rows = $query.par_iter_mut().batching_strategy(batches);
            rows.for_each_init(|| $init, |$local, $row| $body);
        } else {
            let mut local = $init;
            $query.iter_mut().for_each(|$row| {
                let $local = &mut local;
                $body
            });
        }
    };
}
pub(super) use for_each;
