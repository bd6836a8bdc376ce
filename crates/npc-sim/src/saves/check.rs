//! Checks that a loaded world keeps the invariants that the stages rely on between two ticks.
//!
//! Events need no check: a stage takes any event that can be decoded, whatever it names.

use throng::prelude::*;
use throng_nav::{Cell, NavMap};

use super::LoadError;
use crate::agent::AgentId;
use crate::random::Seed;
use crate::route::Route;
use crate::stages::behaviour::{Behaviour, Mind};
use crate::stages::intent::{AwaitsSlots, GoTo, Intent, IntentStatus};
use crate::stages::pathfinding::NeedsPath;
use crate::stages::slots::Body;
use crate::stages::walking::{Position, Stride, Walking, step_length};
use crate::terrain::Terrain;
use crate::{Counters, Scenario};

/// The stable names of an agent's components and of an intent's, sorted.
const ARCHETYPES: [&[&str]; 2] = [
    &[
        "AgentId",
        "Body",
        "DrawnPosition",
        "Mind",
        "NeedsPath",
        "NeedsPlan",
        "Position",
        "Route",
        "Stride",
        "Task",
        "TaskIsDue",
        "Walking",
    ],
    &["AwaitsSlots", "GoTo", "Intent"],
];

type Verdict = Result<(), &'static str>;

pub(super) fn world(world: &World) -> Result<(), LoadError> {
    let behaviour: &Behaviour = resource(world, "Behaviour")?;
    let Terrain(map) = resource(world, "Terrain")?;
    let &Seed(seed) = resource(world, "Seed")?;
    let counters: &Counters = resource(world, "Counters")?;

    let Scenario::Wander(settings) = behaviour.scenario;
    settings.check(map).map_err(LoadError::Settings)?;
    require(seed == settings.seed, "it has two different seeds")
        .and(require(counters.have_room(), "a counter is higher than any run can count"))
        .and_then(|()| population(world, settings.agents))
        .map_err(LoadError::Inconsistent)?;
    agents(world, map, behaviour)?;
    intents(world, map).map_err(LoadError::Inconsistent)
}

fn resource<'a, R: Resource>(world: &'a World, name: &'static str) -> Result<&'a R, LoadError> {
    world.get_resource().ok_or(LoadError::MissingResource(name))
}

fn require(condition: bool, fault: &'static str) -> Verdict {
    condition.then_some(()).ok_or(fault)
}

fn population(world: &World, agents: u32) -> Verdict {
    let is_known = |components: &[String]| ARCHETYPES.iter().any(|names| components == *names);
    require(
        world.stats().archetypes.iter().all(|archetype| is_known(&archetype.components)),
        "an entity is neither an agent nor an intent",
    )?;
    require(
        world.query::<&AgentId>().iter().map(|id| id.0).eq(0..agents),
        "its agents are not those that its settings call for",
    )
}

fn agents(world: &World, map: &NavMap, behaviour: &Behaviour) -> Result<(), LoadError> {
    let agents = world.query::<(Entity, &AgentId, &Mind, &Body, &Position, &Stride, &Route)>();
    for (entity, &AgentId(id), mind, body, &Position(cell), &stride, &route) in agents.iter() {
        let check = || {
            require(map.grid().is_open(cell), "is on a blocked cell or off the map")?;
            require(mind.plan.fits(&behaviour.domain), "has a plan with an unknown step")?;
            let needs_path = world.is_enabled::<NeedsPath>(entity);
            if !world.is_enabled::<Walking>(entity) {
                let is_at_rest = stride == Stride::STANDING && body.legs().is_none() && !needs_path;
                return require(is_at_rest, "both stands and walks");
            }
            let holder = body.legs().and_then(|holder| world.get::<Intent>(holder));
            require(holder.is_some_and(|it| it.agent == entity), "walks without an intent")?;
            require(
                needs_path == route.needs_refill() && leads_to_goal(map, cell, stride, route),
                "is on a walk that does not lead over open cells to its goal",
            )
        };
        check().map_err(|fault| LoadError::Agent { id, fault })?;
    }
    Ok(())
}

fn leads_to_goal(map: &NavMap, mut cell: Cell, stride: Stride, mut route: Route) -> bool {
    let region = map.region_of(cell);
    let is_mid_step = stride.leg().steps > 0 && stride.progress() < step_length(stride.direction());
    if !is_mid_step || !route.is_well_formed() {
        return false;
    }
    for leg in std::iter::once(stride.leg()).chain(std::iter::from_fn(|| route.take_leg())) {
        for _ in 0..leg.steps {
            cell = cell.step(leg.direction);
            if map.region_of(cell) != region {
                return false;
            }
        }
    }
    cell == route.end() && map.region_of(route.goal()) == region
}

fn intents(world: &World, map: &NavMap) -> Verdict {
    for (entity, intent, go_to) in world.query::<(Entity, &Intent, &GoTo)>().iter() {
        let agent = world.get::<Body>(intent.agent).zip(world.get::<Position>(intent.agent));
        let (body, position) = agent.ok_or("an intent has no agent")?;
        require(
            map.region_of(go_to.goal) == map.region_of(position.0),
            "an intent's goal is out of its agent's reach",
        )?;
        let (awaits, holds) =
            (world.is_enabled::<AwaitsSlots>(entity), body.legs() == Some(entity));
        require(
            matches!(
                (intent.status, awaits, holds),
                (IntentStatus::Pending, true, false) | (IntentStatus::Active, false, true)
            ),
            "an intent neither waits for its agent's legs nor holds them",
        )?;
    }
    Ok(())
}
