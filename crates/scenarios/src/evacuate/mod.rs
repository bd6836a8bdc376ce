//! The `evacuate` scenario.

mod barriers;
mod format_1;
mod game;

use std::collections::HashSet;
use std::fmt;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::nav::RegionId;
use npc_sim::{
    Agent, Destination, Domain, Operator, Priority, Random, Request, Rules, Simulation, Site,
    SiteKind,
};
use serde::Serialize;

pub use self::game::Evacuate;
use crate::common::{
    Scenario, Sealed, Setup, SetupError, WALKER, any_open_cell, exits, scatter, town,
};

/// How many exits a map gets that marks none.
const EXITS: u64 = 8;

/// What [`Evacuate`] adds to a summary. The three counts add up to the crowd.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EvacuationReport {
    /// Agents that have reached an exit.
    pub evacuated: u64,
    /// Agents from whom no path leads to an exit, as the map is now.
    pub trapped: u64,
    /// Agents that can reach an exit, and have yet to.
    pub remaining: u64,
    /// The most ticks that any agent has waited for one path.
    pub longest_path_wait_ticks: u64,
    /// How often a cell was closed or opened.
    pub edits: u64,
}

impl Sealed for Evacuate {}

impl Scenario for Evacuate {
    type Report = EvacuationReport;

    fn rules() -> Rules<Self> {
        let leave = Operator::request(|_, _, ()| {
            Some(Request::go_to(Destination::Nearest(SiteKind::EXIT)).priority(Priority::EMERGENCY))
        });
        let domain = Domain::builder()
            .compound(
                Compound::new("get to safety")
                    .method(
                        Method::new("safe")
                            .condition("is out", |&is_out| is_out)
                            .subtasks(["wait"]),
                    )
                    .method(Method::new("in danger").subtasks(["go to the nearest exit", "wait"])),
            )
            .primitive(
                Primitive::new("go to the nearest exit", leave).effect(|is_out| *is_out = true),
            )
            .primitive(Primitive::new("wait", Operator::wait()))
            .build("get to safety");
        Rules::new()
            .kind(WALKER, "walker", domain.expect("the domain defines every task it names"))
            .format_1_migration(format_1::migration())
    }

    fn set_up(setup: Setup) -> Result<Simulation<Self>, SetupError> {
        let mut settings = setup.settings()?;
        // The whole crowd is to set out in one tick.
        settings.budget.plans = u32::MAX;
        // A field grows on one thread. This much takes about as long as the crowd's walking does, so
        // a tick that mends the field is no spike.
        settings.budget.fields = setup.agents.max(100_000) / 8;

        let level = setup.level.unwrap_or_else(|| town().into());
        let mut simulation = Simulation::new(Self::rules(), level, settings)?;
        if exits(&simulation).next().is_none() {
            for number in 0..EXITS {
                let cell =
                    any_open_cell(simulation.map(), &mut Random::new(setup.seed, [0, number]));
                simulation.add_site(Site::new(SiteKind::EXIT, cell))?;
            }
        }
        scatter(&mut simulation, setup.agents)?;
        Ok(simulation)
    }

    fn tick(simulation: &mut Simulation<Self>) {
        barriers::shift(simulation);
        simulation.tick();
    }

    fn is_over(simulation: &Simulation<Self>) -> bool {
        let ways_out = ways_out(simulation);
        simulation.records().closed.is_empty()
            && simulation
                .agents()
                .all(|agent| agent.facts || is_trapped(&agent, simulation, &ways_out))
    }

    fn report(simulation: &Simulation<Self>) -> EvacuationReport {
        let mut report = EvacuationReport {
            longest_path_wait_ticks: simulation.counters().longest_path_wait_ticks,
            edits: simulation.records().edits,
            ..EvacuationReport::default()
        };
        let ways_out = ways_out(simulation);
        for agent in simulation.agents() {
            if agent.facts {
                report.evacuated += 1;
            } else if is_trapped(&agent, simulation, &ways_out) {
                report.trapped += 1;
            } else {
                report.remaining += 1;
            }
        }
        report
    }
}

/// The regions that have an exit.
fn ways_out(simulation: &Simulation<Evacuate>) -> HashSet<RegionId> {
    exits(simulation).filter_map(|exit| simulation.map().region_of(exit)).collect()
}

fn is_trapped(
    agent: &Agent<bool>,
    simulation: &Simulation<Evacuate>,
    ways_out: &HashSet<RegionId>,
) -> bool {
    let region = agent.cell.and_then(|cell| simulation.map().region_of(cell));
    region.is_none_or(|region| !ways_out.contains(&region))
}

impl fmt::Display for EvacuationReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { evacuated, trapped, remaining, longest_path_wait_ticks, edits } = self;
        writeln!(
            formatter,
            "exits       evacuated {evacuated}, trapped {trapped}, remaining {remaining}"
        )?;
        write!(formatter, "routes      edits {edits}, longest wait {longest_path_wait_ticks} ticks")
    }
}
