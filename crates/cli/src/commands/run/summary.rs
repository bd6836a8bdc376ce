//! What a run reports, as text or as JSON.

use std::fmt;
use std::time::Duration;

use npc_sim::Simulation;
use serde::Serialize;
use throng_scenarios::{Bodies, Scenario, agent_id};

use super::arguments::Arguments;
use super::profile::{self, Row};
use super::tick_times::TickTimes;
use crate::output::hash_in_hex;

/// A tick after the warm-up.
pub(super) struct MeasuredTick {
    pub(super) time: Duration,
    /// How many agents made progress along a path.
    pub(super) moving: u64,
}

/// The field names are the JSON keys, which scripts rely on.
#[derive(Serialize)]
pub(super) struct Summary<Report> {
    scenario: &'static str,
    agents: usize,
    bodies: Bodies,
    open_cells: u32,
    tick: u64,
    warmup: u64,
    seed: u64,
    threads: usize,
    simd: bool,
    state_hash: String,
    tick_ms: TickTimes,
    walking_tick_ms: TickTimes,
    arrivals: u64,
    moving_share: f64,
    steps: u64,
    squeezes: u64,
    longest_stall_ticks: u64,
    plans: u64,
    paths: u64,
    commands: u64,
    sync_points: u64,
    entities: usize,
    entity_slots: usize,
    #[serde(flatten)]
    report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<String>,
}

impl<Report: Serialize> Summary<Report> {
    /// Call it inside the pool that ran the simulation.
    pub(super) fn new<S: Scenario<Report = Report>>(
        arguments: &Arguments,
        simulation: &Simulation<S>,
        ticks: &[MeasuredTick],
        profile: Option<Vec<Row>>,
    ) -> Self {
        let (counters, stats) = (simulation.counters(), simulation.world().stats());
        let agents = simulation.agent_count();
        let moving_agent_ticks: u64 = ticks.iter().map(|tick| tick.moving).sum();
        let most_walk = ticks.iter().filter(|tick| 2 * tick.moving > agents as u64);
        let explained = arguments.crowd.explain.map(agent_id);
        Self {
            scenario: S::NAME,
            agents,
            bodies: Bodies::of(simulation),
            open_cells: simulation.map().open_count(),
            tick: simulation.ticks(),
            warmup: arguments.warmup,
            seed: simulation.settings().seed,
            threads: rayon::current_num_threads(),
            simd: stats.simd,
            state_hash: hash_in_hex(simulation),
            tick_ms: TickTimes::of(ticks.iter().map(|tick| tick.time).collect()),
            walking_tick_ms: TickTimes::of(most_walk.map(|tick| tick.time).collect()),
            arrivals: counters.arrivals,
            moving_share: moving_agent_ticks as f64 / (agents as f64 * ticks.len() as f64).max(1.0),
            steps: counters.steps,
            squeezes: counters.squeezes,
            longest_stall_ticks: counters.longest_stall_ticks,
            plans: counters.plans,
            paths: counters.paths,
            commands: counters.commands,
            sync_points: stats.sync_points,
            entities: stats.entities,
            entity_slots: stats.entity_slots,
            report: S::report(simulation),
            profile,
            explanation: explained.and_then(|agent| simulation.explain(agent).ok()),
        }
    }
}

impl<Report: fmt::Display> fmt::Display for Summary<Report> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scenario, agents, tick, seed, threads, arrivals, plans, paths, .. } = self;
        let Self { entities, entity_slots, commands, sync_points, state_hash, .. } = self;
        let TickTimes { mean, p50, p99, max } = self.tick_ms;
        let moving = self.moving_share * 100.0;
        writeln!(
            f,
            "{scenario:<10}  agents {agents}, ticks {tick}, seed {seed}, threads {threads}"
        )?;
        writeln!(f, "{}", self.report)?;
        writeln!(f, "tick ms     mean {mean:.3}, p50 {p50:.3}, p99 {p99:.3}, max {max:.3}")?;
        writeln!(
            f,
            "crowd       arrivals {arrivals}, moving {moving:.1}%, plans {plans}, paths {paths}"
        )?;
        let Self { bodies, open_cells, squeezes, longest_stall_ticks: stall, .. } = self;
        write!(f, "bodies      {bodies}, open cells {open_cells}, ")?;
        writeln!(f, "squeezes {squeezes}, longest stall {stall} ticks")?;
        write!(f, "world       entities {entities}, slots {entity_slots}, ")?;
        writeln!(f, "commands {commands}, sync points {sync_points}")?;
        write!(f, "state hash  {state_hash}")?;
        self.profile.iter().try_for_each(|rows| profile::write_table(f, rows))?;
        self.explanation.as_ref().map_or(Ok(()), |explanation| write!(f, "\n\n{explanation}"))
    }
}
