//! For an engine that has a Throng world and schedule of its own, and wants the crowd in them.
//!
//! Agents are entities with an [`AgentId`]. The engine may add components to them and despawn them.
//! For all else, [`Simulation::within`](crate::Simulation::within) gives the whole facade.
//! Its systems may read [`Settings`] and [`Counters`] as resources, but must not write them.
//! Both preludes have an `Event`, so import the one that a file needs by name.
//!
//! ```
//! use std::sync::Arc;
//! use npc_sim::htn::Primitive;
//! use npc_sim::nav::{Cell, Grid};
//! use npc_sim::*;
//! use throng::prelude::*;
//!
//! struct Keep;
//!
//! impl Game for Keep {
//!     const NAME: &'static str = "keep";
//!     type Facts = ();
//!     type Globals = ();
//!     type Records = ();
//!     type Argument = ();
//!     type Event = ();
//! }
//!
//! fn lightning(agents: Query<Entity, With<embed::AgentId>>, mut commands: Commands) {
//!     agents.iter().for_each(|agent| commands.despawn(agent));
//! }
//!
//! const GUARD: AgentKind = AgentKind::custom(0);
//! let stand = Domain::<Keep>::builder().primitive(Primitive::new("stand", Operator::wait()));
//! let rules = Arc::new(Rules::new().kind(GUARD, "guard", stand.build("stand")?));
//!
//! let mut world = World::new();
//! embed::install(&mut world, rules.clone(), Grid::from_fn(8, 8, |_| true)?, Settings::default())?;
//! let mut schedule = embed::add_systems(Schedule::new(), &rules).add(lightning.after(embed::SET));
//!
//! let guard = AgentSpec::new(Uuid::from_u128(1), GUARD).at(Cell::new(2, 2));
//! Simulation::<Keep, _>::within(&mut world).create(guard)?;
//! schedule.tick(&mut world);
//! assert!(Simulation::<Keep, _>::within(&world).agent(Uuid::from_u128(1)).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::Arc;

use throng::World;
use throng_nav::{Level, NavMap};

pub use crate::agent::AgentId;
use crate::agent::{Directory, Nearby, RemovedAgents, SocialZones};
use crate::behaviour::{Failures, PlanningBacklog};
use crate::changes::Changes;
use crate::clock::Clock;
use crate::events::{BoundedLog, EventLog};
use crate::game::{Globals, Records};
pub use crate::pipeline::{SET, add_systems};
use crate::rules::InstalledRules;
use crate::saves::SavedRules;
pub use crate::saves::{add_to_schema, after_load};
use crate::sites::{Claims, Queues, Reservations, Sites};
use crate::space::WorldSpace;
use crate::terrain::Terrain;
use crate::unhashed::Unhashed;
use crate::{Counters, Error, Game, Rules, Settings};

/// Puts a simulation with no agents into `world`. Each of the level's markers becomes a site.
///
/// # Errors
/// Refuses settings out of range, a map with no open cell, a marker outside it, and a world that holds
/// a simulation already.
pub fn install<G: Game>(
    world: &mut World,
    rules: impl Into<Arc<Rules<G>>>,
    level: impl Into<Level>,
    settings: Settings,
) -> Result<(), Error> {
    let (rules, Level { grid, markers, .. }) = (rules.into(), level.into());
    settings.check()?;
    if world.get_resource::<Clock>().is_some() {
        return Err(Error::AlreadyInstalled);
    }
    let terrain = Terrain(Arc::new(NavMap::new(grid)));
    if terrain.0.open_count() == 0 {
        return Err(Error::NoOpenCell);
    }
    markers.iter().try_for_each(|marker| terrain.check_contains(marker.cell))?;

    world.insert_resource(SavedRules::of(&rules));
    world.insert_resource(InstalledRules(rules));
    world.insert_resource(settings);
    world.insert_resource(Clock::new(settings.ticks_per_second));
    world.insert_resource(terrain);
    world.insert_resource(Sites::of_markers(&markers));
    world.insert_resource(Globals::<G>(Default::default()));
    world.insert_resource(Records::<G>(Default::default()));
    world.insert_resource(EventLog::<G>(Unhashed(BoundedLog::new())));
    world.insert_resource(Changes::default());
    world.insert_resource(Claims::default());
    world.insert_resource(Counters::default());
    world.insert_resource(RemovedAgents::default());
    world.insert_resource(Directory::default());
    world.insert_resource(Nearby::default());
    world.insert_resource(PlanningBacklog::default());
    world.insert_resource(Failures::default());
    world.insert_resource(Queues::default());
    world.insert_resource(Reservations::default());
    world.insert_resource(SocialZones::default());
    world.insert_resource(WorldSpace::default());
    crate::movement::install(world);
    Ok(())
}

/// Recomputes where agents are drawn. Call it after `World::restore`, and on a fork.
pub fn after_restore(world: &mut World) {
    crate::presentation::redraw_all(world);
}
