//! The `wander` scenario.

use std::io::Read;

use npc_sim::htn::{Compound, Method, Primitive};
use npc_sim::{
    AgentKinds, Domain, Game, LoadError, Migration, Operator, Request, Rules, Simulation, Situation,
};
use serde::Serialize;

use crate::common::{Bodies, Scenario, Sealed, Setup, SetupError, WALKER, scatter, town, town_for};

/// Every agent walks to a random cell nearby, again and again.
///
/// They are ghosts, unless the [`Setup`] asks for solid ones. The town is then [cut to size](town_for).
#[derive(Clone, Copy, Debug)]
pub struct Wander;

/// What [`Wander`] adds to a summary.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display, Serialize)]
#[display("goals       within {radius} cells")]
#[non_exhaustive]
pub struct WanderReport {
    /// How far a goal may be in x and y.
    pub radius: u32,
}

impl Game for Wander {
    const NAME: &'static str = "wander";
    const VERSION: u32 = 2;
    type Facts = ();
    /// The radius.
    type Globals = u32;
    /// Whether it is from a save that knew no bodies, and has yet to get its ghosts back.
    type Records = bool;
    type Argument = ();
    type Event = ();
}

impl Sealed for Wander {}

impl Scenario for Wander {
    type Report = WanderReport;

    fn rules() -> Rules<Self> {
        let walk_nearby = Operator::request(|situation: &Situation<Self>, _, ()| {
            let (here, radius) = (situation.me().cell(), *situation.globals());
            let (map, mut random) = (situation.map(), situation.random());
            map.random_cell_near(here, radius, &mut || random.bits()).map(Request::go_to)
        });
        let stroll = Method::new("stroll").subtasks(["walk nearby"]);
        let domain = Domain::builder()
            .compound(Compound::new("wander").method(stroll))
            .primitive(Primitive::new("walk nearby", walk_nearby))
            .build("wander");
        Rules::new()
            .kind(WALKER, "walker", domain.expect("the domain defines every task it names"))
            .migration(Migration::from_version(1).records(|()| true))
    }

    fn load(reader: &mut dyn Read) -> Result<Simulation<Self>, LoadError> {
        let mut simulation = Simulation::load(Self::rules(), reader)?;
        keep_old_crowd_ghosts(&mut simulation);
        Ok(simulation)
    }

    fn tick(simulation: &mut Simulation<Self>) {
        // It may have come from `Simulation::load`.
        keep_old_crowd_ghosts(simulation);
        simulation.tick();
    }

    fn set_up(mut setup: Setup) -> Result<Simulation<Self>, SetupError> {
        let bodies = *setup.bodies.get_or_insert(Bodies::Ghost);
        let mut settings = setup.settings()?;
        if setup.radius == 0 {
            return Err(SetupError::ZeroRadius);
        }
        // A large crowd then sets out over two seconds. Queues keep the room of their busiest tick, and
        // a request from everyone at once would take more memory than the agents do.
        settings.budget.plans = if setup.agents > 1 << 17 { setup.agents / 20 } else { 1 << 18 };
        settings.budget.searches = settings.budget.searches.max(setup.agents / 2);

        let level = setup.level.unwrap_or_else(|| match bodies {
            Bodies::Solid => town_for(setup.agents).into(),
            Bodies::Ghost => town().into(),
        });
        let mut simulation = Simulation::new(Self::rules(), level, settings)?;
        *simulation.globals_mut() = setup.radius;
        scatter(&mut simulation, setup.agents)?;
        Ok(simulation)
    }

    fn report(simulation: &Simulation<Self>) -> WanderReport {
        WanderReport { radius: *simulation.globals() }
    }
}

/// The library makes the agents of an older save solid.
fn keep_old_crowd_ghosts(simulation: &mut Simulation<Wander>) {
    if *simulation.records() {
        *simulation.records_mut() = false;
        let mut settings = simulation.settings();
        settings.ghosts = AgentKinds::ALL;
        simulation.set_settings(settings).expect("the settings were checked by the load");
    }
}
