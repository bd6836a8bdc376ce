//! What a run reports, as text or as JSON.

use std::fmt;
use std::time::Duration;

use npc_sim::{Simulation, Wander};
use serde::Serialize;

use crate::arguments::{RunArguments, Scenario};
use crate::tick_times::TickTimes;

/// What was observed in the ticks after the warm-up.
#[derive(Default)]
pub(crate) struct Measurement {
    pub(crate) tick_times: Vec<Duration>,
    pub(crate) moving_agent_ticks: u64,
}

/// The field names are the JSON keys, which scripts rely on.
#[derive(Serialize)]
pub(crate) struct Summary {
    scenario: &'static str,
    agents: u32,
    tick: u64,
    warmup: u64,
    seed: u64,
    radius: u32,
    threads: usize,
    simd: bool,
    /// A string, because many JSON readers round 64-bit numbers.
    state_hash: String,
    tick_ms: TickTimes,
    arrivals: u64,
    moving_share: f64,
    plans: u64,
    paths: u64,
    commands: u64,
    sync_points: u64,
    entities: usize,
    entity_slots: usize,
}

impl Summary {
    /// Call it inside the pool that ran the simulation.
    pub(crate) fn new(
        arguments: &RunArguments,
        simulation: &Simulation,
        measurement: Measurement,
    ) -> Self {
        let (counters, stats) = (simulation.counters(), simulation.world().stats());
        let npc_sim::Scenario::Wander(Wander { agents, seed, radius }) = simulation.scenario();
        let agent_ticks = f64::from(agents) * measurement.tick_times.len() as f64;
        Self {
            scenario: Scenario::of(simulation).name(),
            agents,
            tick: simulation.world().tick(),
            warmup: arguments.warmup,
            seed,
            radius,
            threads: rayon::current_num_threads(),
            simd: stats.simd,
            state_hash: format!("{:016x}", simulation.state_hash()),
            tick_ms: TickTimes::of(measurement.tick_times),
            arrivals: counters.arrivals,
            moving_share: measurement.moving_agent_ticks as f64 / agent_ticks.max(1.0),
            plans: counters.plans,
            paths: counters.paths,
            commands: counters.commands,
            sync_points: stats.sync_points,
            entities: stats.entities,
            entity_slots: stats.entity_slots,
        }
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a summary holds only numbers and strings")
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scenario, agents, tick, seed, threads, arrivals, plans, paths, .. } = self;
        let Self { entities, entity_slots, commands, sync_points, state_hash, .. } = self;
        let TickTimes { mean, p50, p99, max } = self.tick_ms;
        let moving = self.moving_share * 100.0;
        writeln!(
            f,
            "{scenario:<10}  agents {agents}, ticks {tick}, seed {seed}, threads {threads}"
        )?;
        writeln!(f, "tick ms     mean {mean:.3}, p50 {p50:.3}, p99 {p99:.3}, max {max:.3}")?;
        writeln!(
            f,
            "crowd       arrivals {arrivals}, moving {moving:.1}%, plans {plans}, paths {paths}"
        )?;
        write!(f, "world       entities {entities}, slots {entity_slots}, ")?;
        writeln!(f, "commands {commands}, sync points {sync_points}")?;
        write!(f, "state hash  {state_hash}")
    }
}
