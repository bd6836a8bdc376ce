//! The figures of the large crowds: speed, steadiness, scaling and memory.

use std::error::Error;
use std::fs;
use std::time::Instant;

use npc_sim::Simulation;
use rayon::{ThreadPool, ThreadPoolBuilder};
use throng_nav::Grid;
use throng_scenarios::{Evacuate, Scenario, ScenarioName, School, Setup, Wander};

use super::ours::setup_of_ghosts;
use super::trial::{Crowd, MAP, Rates, TICKS_PER_STEP, Trial, USUAL_RADIUS};
use crate::workloads::data;
use crate::{Scale, THREADS};

pub(super) const MILLION: u32 = 1_000_000;
pub(super) const ROUNDS: usize = 20;

/// A measured value.
pub struct Figure {
    /// What was measured, and in which unit.
    pub name: String,
    /// `None` where the platform cannot tell.
    pub value: Option<f64>,
}

impl Figure {
    pub(super) fn new(name: impl Into<String>, value: impl Into<Option<f64>>) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

/// With one thread, and with the benchmarks' usual number.
pub(super) fn pools() -> Result<[ThreadPool; 2], Box<dyn Error>> {
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
    Ok([pool(1)?, pool(THREADS)?])
}

/// Runs crowds of ghosts in turns. Call it first: it reads the process's peak memory.
pub(super) fn ghosts() -> Result<Vec<Figure>, Box<dyn Error>> {
    let paris = data::map(MAP)?;
    let [one, two] = pools()?;

    let mut million = Run::<Wander>::warm(MILLION, Some(&paris), &two)?;
    let peak_bytes = peak_bytes();
    let mut thousand = Run::<Wander>::warm(1000, Some(&paris), &two)?;
    let mut tenth = Run::<Wander>::warm(MILLION / 10, Some(&paris), &two)?;
    let mut evacuation = Run::<Evacuate>::warm(MILLION, Some(&paris), &two)?;
    let (mut on_one_thread, before) =
        (Vec::new(), [million.crowd.totals(), evacuation.crowd.totals()]);
    for _ in 0..ROUNDS {
        million.take_turn(&two);
        on_one_thread.extend(one.install(|| time_ticks::<_, TICKS_PER_STEP>(&mut million.crowd)));
        tenth.take_turn(&two);
        evacuation.take_turn(&two);
    }
    let agent_ticks = MILLION as usize * ROUNDS * (1 + TICKS_PER_STEP);
    let rates = Rates::between(before[0], million.crowd.totals(), 2 * agent_ticks);
    let leaving = Rates::between(before[1], evacuation.crowd.totals(), agent_ticks);
    let few = two.install(|| trial(1000).observe(&mut thousand.crowd, Wander::tick));

    let (tick, tenth_tick) = (mean(&million.times), mean(&tenth.times));
    let [median, p99] = [50, 99].map(|rank| percentile(&mut million.times, rank));
    Ok(vec![
        Figure::new("wander, 1,000,000: mean tick, ms", tick),
        Figure::new("moving_share", rates.moving_share),
        Figure::new("arrivals per agent ÷ those of 1,000 agents", rates.arrivals / few.arrivals),
        Figure::new("p99 tick ÷ median", p99 / median),
        Figure::new("tick on one thread ÷ on two", mean(&on_one_thread) / tick),
        Figure::new("peak bytes per agent", peak_bytes.map(|bytes| bytes / f64::from(MILLION))),
        Figure::new("wander, 100,000: mean tick, ms", tenth_tick),
        Figure::new("cost per agent, 1,000,000 ÷ 100,000", tick / 10.0 / tenth_tick),
        Figure::new("evacuate ÷ wander, 1,000,000", mean(&evacuation.times) / tick),
        Figure::new("evacuate: moving_share", leaving.moving_share),
        Figure::new("school ÷ wander, 100,000", school_ratio(&mut tenth.crowd, &two)?),
    ])
}

/// What a tick of `school` costs depends on the hour, so its mean is taken over a whole day.
fn school_ratio(wander: &mut Simulation<Wander>, pool: &ThreadPool) -> Result<f64, Box<dyn Error>> {
    const TICKS_PER_TURN: usize = 300;
    let mut school = Run::<School>::warm(MILLION / 10, None, pool)?;
    let (day, mut wander_times) =
        (ScenarioName::School.ticks_per_day().ok_or("school has no days")?, Vec::new());
    while school.times.len() < day as usize {
        pool.install(|| {
            school.times.extend(time_ticks::<_, TICKS_PER_TURN>(&mut school.crowd));
            wander_times.extend(time_ticks::<_, TICKS_PER_STEP>(wander));
        });
    }
    Ok(mean(&school.times) / mean(&wander_times))
}

/// A crowd, and the times of its ticks so far.
pub(super) struct Run<S: Scenario> {
    pub(super) crowd: Simulation<S>,
    pub(super) times: Vec<f64>,
}

impl<S: Scenario> Run<S> {
    fn warm(agents: u32, grid: Option<&Grid>, pool: &ThreadPool) -> Result<Self, Box<dyn Error>> {
        Self::warm_from(setup_of_ghosts(agents, USUAL_RADIUS, grid), agents, pool)
    }

    pub(super) fn warm_from(
        setup: Setup,
        agents: u32,
        pool: &ThreadPool,
    ) -> Result<Self, Box<dyn Error>> {
        eprintln!("warming up {} with {agents} agents", S::NAME);
        let mut crowd = pool.install(|| S::set_up(setup))?;
        pool.install(|| trial(agents).warm_up(&mut crowd, S::tick));
        Ok(Self { crowd, times: Vec::new() })
    }

    pub(super) fn take_turn(&mut self, pool: &ThreadPool) {
        self.times.extend(pool.install(|| time_ticks::<_, TICKS_PER_STEP>(&mut self.crowd)));
    }
}

fn trial(agents: u32) -> Trial {
    Trial::new(agents, USUAL_RADIUS, Scale::Full)
}

/// In milliseconds, after one tick that brings the crowd back into the caches.
pub(super) fn time_ticks<S: Scenario, const TICKS: usize>(
    crowd: &mut Simulation<S>,
) -> [f64; TICKS] {
    S::tick(crowd);
    std::array::from_fn(|_| {
        let started = Instant::now();
        S::tick(crowd);
        started.elapsed().as_secs_f64() * 1e3
    })
}

pub(super) fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

pub(super) fn percentile(times: &mut [f64], rank: usize) -> f64 {
    *times.select_nth_unstable_by((times.len() * rank).div_ceil(100) - 1, f64::total_cmp).1
}

/// The most memory that the process has had resident, which only Linux tells this way.
pub(super) fn peak_bytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.strip_suffix("kB")?.trim().parse::<f64>().ok()? * 1024.0)
}
