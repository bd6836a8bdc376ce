//! Throng's crowds: the scenarios of `throng-scenarios`.

use npc_sim::Simulation;
use throng_nav::Grid;
use throng_scenarios::{Bodies, Scenario, Setup};

use super::trial::{Crowd, SEED, Totals};

/// With no grid, the scenario has its own map.
pub(super) fn setup_of_ghosts(agents: u32, radius: u32, grid: Option<&Grid>) -> Setup {
    let setup = Setup::new(agents).seed(SEED).radius(radius).bodies(Bodies::Ghost);
    grid.cloned().into_iter().fold(setup, Setup::level)
}

impl<S: Scenario> Crowd for Simulation<S> {
    fn totals(&self) -> Totals {
        Totals { arrivals: self.counters().arrivals, moves: self.counters().moving_agent_ticks }
    }
}
