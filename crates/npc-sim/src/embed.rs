//! For an engine that has a Throng world and schedule of its own, and wants the crowd in them.
//!
//! Agents are entities with an [`AgentId`]. The engine may add components to them and despawn them.
//! For all else, [`Simulation::within`](crate::Simulation::within) gives the whole facade.
//! Its systems may read [`Settings`] and [`Counters`] as resources, but must not write them.
//! Random draws and turns go by entity and row, so an engine that spawns entities or extends agents
//! gets other results than a standalone simulation, and just as repeatable ones.
//! This crate and the ECS each have an `Event`, so import the one that a file needs by name.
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

use throng::Schema;
use throng_nav::Level;

use crate::actions::{Action, ActionType, Reserve};
pub use crate::base::AgentId;
use crate::behaviour::{InstalledRules, Rules};
use crate::map::Terrain;
use crate::pipeline::build_registry;
use crate::prelude::*;
use crate::presentation;
use crate::saves::{SavedRules, follow_reloads, format_1};
use crate::sites::Sites;

/// The set that all of the simulation's systems are in, to order an engine's own against.
pub const SET: &str = "npc";

/// Puts a simulation with no agents into `world`. Each of the level's markers becomes a site.
///
/// # Errors
/// Refuses settings out of range, a map with no open cell, a marker, a door or a link outside it, and a world that holds
/// a simulation already.
pub fn install<G: Game>(
    world: &mut World,
    rules: impl Into<Arc<Rules<G>>>,
    level: impl Into<Level>,
    settings: Settings,
) -> Result<(), Error> {
    let (rules, Level { grid, markers, building, .. }) = (rules.into(), level.into());
    settings.check()?;
    if world.get_resource::<Clock>().is_some() {
        return Err(Error::AlreadyInstalled);
    }
    let terrain = Terrain(Arc::new(NavMap::with_building(grid, building)?));
    terrain.check_any_open()?;
    markers.iter().try_for_each(|marker| terrain.check_contains(marker.cell))?;

    install_rules(world, &rules);
    world.insert_resource(SavedRules::of(&rules));
    world.insert_resource(settings);
    world.insert_resource(Clock::new(settings.ticks_per_second));
    world.insert_resource(terrain);
    world.insert_resource(Sites::of_markers(&markers));
    build_registry(&rules).initializers.into_iter().for_each(|initialize| initialize(world));
    Ok(())
}

/// Adds the simulation's systems. The rules must be those that are installed in the world.
#[must_use]
pub fn add_systems<G: Game>(schedule: Schedule, rules: &Rules<G>) -> Schedule {
    // Systems that conflict run in the order of adding, and each reads what an earlier one writes.
    let systems = build_registry(rules).systems.into_iter();
    systems.fold(schedule, |schedule, (_, system)| schedule.add(system().in_set(SET)))
}

/// Adds the simulation's types, the game's actions and its migrations to an engine's schema.
pub fn add_to_schema<G: Game>(schema: Schema, rules: &Rules<G>) -> Schema {
    let mut schema = build_registry(rules).saved_types.iter().fold(schema, |it, add| add(it));
    // The rules have this one only while a domain requests it, but it is not the game's to retire.
    if rules.action_name(ActionKind::RESERVE).is_none() {
        schema = ActionType::discard(schema, <Reserve as Action<G>>::NAME);
    }
    let changes = rules.schema_changes.iter().chain(&rules.format_1_changes);
    changes.fold(format_1::add_to_schema::<G>(schema), |schema, change| change(schema))
}

/// Checks and completes the simulation in a world that `World::load` has filled.
///
/// # Errors
/// Fails as [`Simulation::load`](crate::Simulation::load) does. The world must then not be ticked.
pub fn after_load<G: Game>(
    world: &mut World,
    rules: impl Into<Arc<Rules<G>>>,
) -> Result<(), LoadError> {
    let rules = rules.into();
    install_rules(world, &rules);
    format_1::complete(world);
    let loaded = build_registry(&rules).load_hooks.iter().try_for_each(|(_, hook)| hook(world));
    match loaded {
        Ok(()) => presentation::after_restore(world),
        Err(_) => {
            world.remove_resource::<InstalledRules<G>>();
            world.remove_resource::<FollowReloads>();
        }
    }
    loaded
}

/// Renews what snapshots leave out: where agents are drawn, and which domains run. Call it after
/// `World::restore`, and on a fork. Until the next tick, every fraction of a frame shows the latest.
pub fn after_restore(world: &mut World) {
    if let Some(&FollowReloads(follow)) = world.get_resource() {
        follow(world);
    }
    presentation::after_restore(world);
}

/// Knows the type of the game, which [`after_restore`] does not.
#[derive(Resource, Clone, Copy)]
#[resource(name = "npc.FollowReloads", transient)]
struct FollowReloads(fn(&mut World));

fn install_rules<G: Game>(world: &mut World, rules: &Arc<Rules<G>>) {
    rules.install(world);
    if rules.vocabulary.is_some() {
        world.insert_resource(FollowReloads(follow_reloads::<G>));
    }
}
