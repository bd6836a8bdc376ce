//! A player's orders, which enter the pipeline as requests.

use throng::prelude::*;
use throng_nav::Cell;

use crate::agent::AgentId;
use crate::stages::intent::{GoTo, Priority};
use crate::stages::request::{Action, Request, RequestId};
use crate::stages::walking::Position;
use crate::{Counters, Simulation};

/// Why an order was refused. The simulation is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OrderError {
    /// No agent has this id.
    #[error("there is no agent {0}")]
    UnknownAgent(u32),
    /// This goal is blocked, or outside the map.
    #[error("the cell {0} is blocked or outside the map")]
    Blocked(Cell),
    /// This goal is open, but not in the agent's region.
    #[error("no path leads from the agent to the cell {0}")]
    Unreachable(Cell),
}

impl Simulation {
    /// Orders an agent to walk to `goal`, after which it goes back to its own plans.
    ///
    /// The order becomes an intent in the next tick, and takes the agent's legs in the one after.
    /// An agent that is walking then finishes the step that it is on, and gives up the rest of that
    /// walk. Of several orders to one agent, the one given last wins.
    ///
    /// # Errors
    /// Refuses an unknown agent, and a goal that it cannot get to.
    ///
    /// ```
    /// use npc_sim::{Activity, OrderError, Simulation, Wander, town_map};
    /// use throng_nav::Cell;
    ///
    /// let mut simulation = Simulation::wander(town_map(), Wander { agents: 1, seed: 1, radius: 5 })?;
    /// let goal = Cell::new(0, 0);
    /// assert_eq!(simulation.order(1, goal), Err(OrderError::UnknownAgent(1)));
    ///
    /// simulation.order(0, goal)?;
    /// simulation.tick();
    /// simulation.tick();
    /// assert_eq!(simulation.agents().next().unwrap().activity, Activity::Walk { goal });
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn order(&mut self, agent: u32, goal: Cell) -> Result<(), OrderError> {
        if agent >= self.scenario().agents() {
            return Err(OrderError::UnknownAgent(agent));
        }
        let entity = self.roster.entity_of(AgentId(agent), &self.world);
        let position = self.world.get::<Position>(entity).expect("every agent has a position");
        let region = self.map().region_of(goal).ok_or(OrderError::Blocked(goal))?;
        // An agent never leaves its region, so the goal is still in reach when it sets out.
        if self.map().region_of(position.0) != Some(region) {
            return Err(OrderError::Unreachable(goal));
        }
        let counters = self.world.resource_mut::<Counters>();
        counters.orders += 1;
        counters.requests += 1;
        let id = RequestId::of_order(counters.orders as u32);
        let action = Action::GoTo(GoTo { goal });
        self.world.outbox().send_to(entity, Request { id, priority: Priority::ORDER, action });
        Ok(())
    }
}

/// The agents' entities by id. It is a cache, which stays empty until the first order.
#[derive(Debug, Default)]
pub(crate) struct Roster(Vec<Entity>);

impl Roster {
    /// The agent must exist.
    fn entity_of(&mut self, agent: AgentId, world: &World) -> Entity {
        let index = agent.0 as usize;
        // Restoring the snapshot of another simulation may have replaced the agents.
        if self.0.get(index).is_none_or(|&entity| world.get(entity) != Some(&agent)) {
            let agents = world.query::<(Entity, &AgentId)>();
            self.0 = agents.iter().map(|(entity, _)| entity).collect();
        }
        self.0[index]
    }
}
