//! The `wander` scenario: its settings, its behaviour and its first state.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_htn::{Compound, Domain, Method, Primitive};
use throng_nav::NavMap;

use crate::agent::{self, AgentId};
use crate::counters::Counters;
use crate::random::{Random, Seed};
use crate::stages::behaviour::{Behaviour, Facts, Mind, Operator};
use crate::terrain::Terrain;
use crate::{CELLS_PER_SECOND, Scenario, TICKS_PER_SECOND};

/// A larger crowd sets out in waves, a tick apart. Event queues and command buffers keep the room
/// of their busiest tick, and a request from everyone at once takes more than the agents do.
/// Smaller waves would leave the queues so little slack that chance made them grow after warm-up.
const AGENTS_PER_WAVE: u32 = 100_000;

/// As many as a straight step has ticks, which spreads the steps and arrivals evenly too.
const MAX_WAVES: u32 = TICKS_PER_SECOND / CELLS_PER_SECOND;

/// The settings of a crowd in which every agent walks to a nearby cell, again and again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Wander {
    /// How many agents there are, at most [`Wander::MAX_AGENTS`]. Each starts on a cell drawn
    /// uniformly from the open ones; they may share a cell.
    pub agents: u32,
    /// Decides every random draw.
    pub seed: u64,
    /// A goal is drawn uniformly from the other cells of the agent's region that lie within this
    /// distance in both x and y. At least 1.
    pub radius: u32,
}

/// Why a simulation could not be set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// Every cell of the map is blocked.
    #[error("the map has no open cell for an agent to stand on")]
    NoOpenCell,
    /// This many agents are more than [`Wander::MAX_AGENTS`].
    #[error("{0} agents are more than the limit of {limit}", limit = Wander::MAX_AGENTS)]
    TooManyAgents(u32),
    /// The radius leaves no cell to walk to.
    #[error("a radius of 0 leaves no cell to walk to; use 1 or more")]
    ZeroRadius,
}

impl Wander {
    /// The largest crowd.
    pub const MAX_AGENTS: u32 = 10_000_000;

    pub(crate) fn check(self, map: &NavMap) -> Result<(), SetupError> {
        if self.agents > Self::MAX_AGENTS {
            return Err(SetupError::TooManyAgents(self.agents));
        }
        if self.radius == 0 {
            return Err(SetupError::ZeroRadius);
        }
        if map.open_count() == 0 {
            return Err(SetupError::NoOpenCell);
        }
        Ok(())
    }

    pub(crate) fn build_world(self, map: NavMap) -> Result<World, SetupError> {
        self.check(&map)?;
        let seed = Seed(self.seed);
        let mut world = World::new();
        let waves = self.agents.div_ceil(AGENTS_PER_WAVE).min(MAX_WAVES);
        let placed = |id| place(AgentId(id), (id % waves) as u8, seed, &map);
        world.spawn_batch((0..self.agents).map(placed));
        world.insert_resource(seed);
        world.insert_resource(Terrain(map.into()));
        world.insert_resource(Counters::default());
        world.insert_resource(Behaviour::from(Scenario::Wander(self)));
        Ok(world)
    }
}

fn place(id: AgentId, delay: u8, seed: Seed, map: &NavMap) -> impl throng::Bundle + use<> {
    let rank = Random::new(seed, id, 0).below(map.open_count());
    let cell = map.nth_open_cell(rank).expect("the rank is below the number of open cells");
    let has_room = map.region_of(cell).is_some_and(|region| map.regions().size(region) > 1);
    agent::bundle(id, cell, Mind::new(Facts { has_room }, delay))
}

/// A saved plan numbers its steps by the order of the primitive tasks here, so new ones go last.
pub(crate) fn domain(radius: u32) -> Domain<Facts, Operator> {
    let stroll = Method::new("stroll")
        .condition("has room to walk", |facts: &Facts| facts.has_room)
        .subtasks(["walk nearby"]);
    let stay = Method::new("stay").subtasks(["stand"]);
    Domain::builder()
        .compound(Compound::new("wander").method(stroll).method(stay))
        .primitive(Primitive::new("walk nearby", Operator::WalkNearby { radius }))
        .primitive(Primitive::new("stand", Operator::Stand))
        .build("wander")
        .expect("every task that the domain names is defined")
}
