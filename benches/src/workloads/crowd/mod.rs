//! The `wander` scenario, against the same design on bevy_ecs.

#[cfg(feature = "peers")]
mod bevy;
mod figures;
mod model;
mod trial;

use std::error::Error;

use npc_sim::Simulation;
use thousands::Separable;
use throng_nav::Grid;
use throng_scenarios::{Scenario, Setup, Wander, town};

pub use self::figures::{Figure, crowd_figures};
use self::trial::{Crowd, Totals, Trial};
use super::data;
use crate::side::Ways;
use crate::{Engine, Row, Scale, Side};

const BEVY_WITH_PATHFINDING: Engine = Engine::Other("bevy_ecs + pathfinding");
const MAP: &str = "Paris_0_1024";
const SEED: u64 = 1;
/// That of `throng run wander`.
const USUAL_RADIUS: u32 = 10;
/// Some of the simulation's work comes round only this often, and a step has to include it.
const TICKS_PER_STEP: usize = 15;

/// A name, and a way to advance a crowd by one tick.
type Way<C> = (&'static str, fn(&mut C));

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let table: &[_] = match scale {
        Scale::Full => &[
            (64, USUAL_RADIUS),
            (1000, USUAL_RADIUS),
            (5000, USUAL_RADIUS),
            (100_000, USUAL_RADIUS),
            (1_000_000, USUAL_RADIUS),
            (100_000, 100),
        ],
        Scale::Small => &[(300, USUAL_RADIUS)],
    };
    let row = |&(agents, radius): &(u32, u32)| {
        let trial = Trial::new(agents, radius, scale);
        let name = match radius {
            USUAL_RADIUS => format!("Wander: {} agents", agents.separate_with_commas()),
            _ => format!("Wander, radius {radius}: {}", agents.separate_with_commas()),
        };
        let step = (agents as usize * TICKS_PER_STEP, "agent, tick");
        let build =
            move || sides(trial, if scale == Scale::Full { data::map(MAP)? } else { town() });
        Row::with_own_check(name.clone(), step, build)
            .against(&[BEVY_WITH_PATHFINDING])
            .also_against(format!("{name}, same search"), &[Engine::Bevy])
    };
    table.iter().map(row).collect()
}

fn sides(trial: Trial, grid: Grid) -> Result<Vec<Side>, Box<dyn Error>> {
    let mut ours = set_up::<Wander>(trial.agents, trial.radius, Some(&grid))?;
    let starts: Vec<_> = ours.agents().filter_map(|agent| agent.cell).collect();
    let expected = model::arrival_rate(trial, ours.map(), &starts);
    trial.warm_up(&mut ours, Wander::tick);
    Ok(vec![
        side(Engine::Throng, ours, &[("Simulation::tick", Wander::tick)], (trial, expected)),
        #[cfg(feature = "peers")]
        bevy::side::<bevy::Ours>(Engine::Bevy, &grid, &starts, (trial, expected)),
        #[cfg(feature = "peers")]
        bevy::side::<bevy::AStar>(BEVY_WITH_PATHFINDING, &grid, &starts, (trial, expected)),
    ])
}

/// Checks each way of a warm crowd against the arrival rate that is expected.
fn side<C: Crowd>(
    engine: Engine,
    mut crowd: C,
    ticks: &[Way<C>],
    (trial, expected): (Trial, f64),
) -> Side {
    let mut ways = Ways::new();
    for &(name, tick) in ticks {
        if let Err(fault) = trial.observe(&mut crowd, tick).check(expected) {
            panic!("{} ({name}) fails {trial:?}: {fault}", engine.name());
        }
        ways = ways.way(name, move |crowd, ()| (0..TICKS_PER_STEP).for_each(|_| tick(crowd)));
    }
    Side::new(engine, ways, crowd, (), |crowd, ()| crowd.totals().arrivals)
}

/// With no grid, the scenario has its own map.
fn set_up<S: Scenario>(
    agents: u32,
    radius: u32,
    grid: Option<&Grid>,
) -> Result<Simulation<S>, Box<dyn Error>> {
    let setup = Setup::new(agents).seed(SEED).radius(radius);
    Ok(S::set_up(grid.cloned().into_iter().fold(setup, Setup::level))?)
}

impl<S: Scenario> Crowd for Simulation<S> {
    fn totals(&self) -> Totals {
        Totals { arrivals: self.counters().arrivals, moves: self.counters().moving_agent_ticks }
    }
}
