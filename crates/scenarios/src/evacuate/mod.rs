//! The `evacuate` scenario.

mod barriers;
mod format_1;
mod game;
mod leaving;

use std::collections::HashSet;
use std::io::Read;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::nav::Keys;
use npc_sim::{
    Agent, Destination, Domain, LoadError, Operator, Priority, Random, Request, Rules, Simulation,
    Site, SiteKind,
};
use serde::Serialize;

pub use self::game::Evacuate;
use self::leaving::Leave;
use crate::common::{
    Scenario, Sealed, Setup, SetupError, WALKER, any_open_cell, exits, scatter, town, town_for,
};

/// How many exits a map gets at least, if it marks none.
const FEWEST_EXITS: u32 = 8;
/// A cell passes two or three solid agents a second.
const SOLID_AGENTS_PER_EXIT: u32 = 100;
/// They take a fifth of the usual town.
const MOST_SOLID_AGENTS_IN_TOWN: u32 = 10_000;

/// What [`Evacuate`] adds to a summary. The three counts add up to the crowd.
#[derive(Clone, Debug, Default, PartialEq, Eq, derive_more::Display, Serialize)]
#[display(
    "exits       evacuated {evacuated}, trapped {trapped}, remaining {remaining}\n\
     routes      edits {edits}, longest wait {longest_path_wait_ticks} ticks"
)]
#[non_exhaustive]
pub struct EvacuationReport {
    /// Agents that have left by an exit.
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
            let exit = Destination::Nearest(SiteKind::EXIT);
            Some(Request::new(Leave).at(exit).priority(Priority::EMERGENCY))
        });
        let leave =
            Primitive::new("leave by the nearest exit", leave).effect(|is_out| *is_out = true);
        let on_foot = Method::new("on foot").subtasks(["leave by the nearest exit", "wait"]);
        let domain = Domain::builder()
            .compound(Compound::new("get to safety").method(on_foot))
            .primitive(leave)
            .primitive(Primitive::new("wait", Operator::wait()))
            .build("get to safety");
        Rules::new()
            .kind(WALKER, "walker", domain.expect("the domain defines every task it names"))
            .format_1_migration(format_1::migration())
    }

    fn load(reader: &mut dyn Read) -> Result<Simulation<Self>, LoadError> {
        Simulation::load(Self::rules(), reader)
    }

    fn set_up(setup: Setup) -> Result<Simulation<Self>, SetupError> {
        let mut settings = setup.settings()?;
        // The whole crowd is to set out in one tick.
        settings.budget.plans = u32::MAX;
        // A field grows on one thread. This much takes about as long as the crowd's walking does, so
        // a tick that mends the field is no spike.
        settings.budget.fields = setup.agents.max(100_000) / 8;
        // Any number of ghosts can leave in one tick.
        settings.event_capacity = settings.event_capacity.max(setup.agents);

        let solid = if setup.has_ghosts() { 0 } else { setup.agents };
        let own_town = || if solid > MOST_SOLID_AGENTS_IN_TOWN { town_for(solid) } else { town() };
        let level = setup.level.unwrap_or_else(|| own_town().into());
        let mut simulation = Simulation::new(Self::rules(), level, settings)?;
        scatter(&mut simulation, setup.agents)?;
        if exits(&simulation).next().is_none() {
            for number in 0..FEWEST_EXITS.max(solid / SOLID_AGENTS_PER_EXIT).into() {
                let cell =
                    any_open_cell(simulation.map(), &mut Random::new(setup.seed, [0, number]));
                simulation.add_site(Site::new(SiteKind::EXIT, cell))?;
            }
        }
        Ok(simulation)
    }

    fn tick(simulation: &mut Simulation<Self>) {
        barriers::shift(simulation);
        simulation.tick();
        leaving::withdraw_arrivals(simulation);
    }

    fn is_over(simulation: &Simulation<Self>) -> bool {
        let is_trapped = trapped_in(simulation);
        simulation.records().closed.is_empty()
            && simulation.agents().all(|agent| agent.facts || is_trapped(&agent))
    }

    fn report(simulation: &Simulation<Self>) -> EvacuationReport {
        let (mut evacuated, mut trapped, mut remaining) = (0, 0, 0);
        let is_trapped = trapped_in(simulation);
        for agent in simulation.agents() {
            match agent.facts {
                true => evacuated += 1,
                false if is_trapped(&agent) => trapped += 1,
                false => remaining += 1,
            }
        }
        let longest_path_wait_ticks = simulation.counters().longest_path_wait_ticks;
        let edits = simulation.records().edits;
        EvacuationReport { evacuated, trapped, remaining, longest_path_wait_ticks, edits }
    }
}

/// Tells whether no way leads from an agent's cell to an exit. Nobody has keys.
fn trapped_in(simulation: &Simulation<Evacuate>) -> impl Fn(&Agent<bool>) -> bool {
    let map = simulation.map().view(Keys::NONE);
    let ways_out: HashSet<_> = exits(simulation).filter_map(|exit| map.region_of(exit)).collect();
    let leads_out = move |region| map.regions_reached_from(region).any(|it| ways_out.contains(&it));
    // One who has no cell is out already, or on a link.
    move |agent| agent.cell.is_some_and(|cell| !map.region_of(cell).is_some_and(&leads_out))
}
