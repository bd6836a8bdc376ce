//! Throng's crowds: the scenarios of `throng-scenarios`.

use std::error::Error;

use npc_sim::Simulation;
use throng_nav::Grid;
use throng_scenarios::{Scenario, Setup};

use super::trial::{Crowd, SEED, Totals};

/// With no grid, the scenario has its own map.
pub(super) fn set_up<S: Scenario>(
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
