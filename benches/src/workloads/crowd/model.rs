//! The reference: how often agents arrive if they do nothing but walk shortest paths.

use npc_sim::Random;
use throng_nav::{Cell, NavMap, PathFinder, STRAIGHT_COST};

use super::trial::{SEED, Trial};

/// The default speed of 3 cells a second, at 30 ticks a second.
pub(super) const TICKS_PER_CELL: u32 = 10;
/// A larger crowd is represented by its first agents, who are watched for longer.
const MOST_AGENTS: u32 = 5000;

/// Arrivals for each agent and tick.
pub(super) fn arrival_rate(mut trial: Trial, map: &NavMap, starts: &[Cell]) -> f64 {
    trial.agents = trial.agents.min(MOST_AGENTS);
    let (watched, mut finder, mut arrivals) = (trial.watched_ticks(), PathFinder::new(map), 0);
    for (&start, agent) in starts.iter().zip(0..trial.agents) {
        let (mut here, mut tick, mut random) = (start, 0, Random::new(!SEED, [agent.into()]));
        while tick < watched.end
            && let Some(goal) = map.random_cell_near(here, trial.radius, &mut || random.bits())
        {
            let cost = finder.find(map, here, goal).expect("goals are in reach").cost();
            tick += (cost * u64::from(TICKS_PER_CELL)).div_ceil(STRAIGHT_COST.into()) as u32;
            arrivals += u32::from(watched.contains(&tick));
            here = goal;
        }
    }
    f64::from(arrivals) / f64::from(trial.agents) / watched.len() as f64
}
