//! Creating, removing and changing agents.

use std::borrow::BorrowMut;

use throng::QueryData;
use throng::prelude::*;
use throng_nav::Cell;
use uuid::Uuid;

use crate::agent::{Directory, Nearby, NeedRates, Needs, OnMap, SocialZones};
use crate::behaviour::{Brain, BrainData, LazyPlanner};
use crate::error::check_range;
use crate::intents::{Body, Interrupt};
use crate::movement::{Legs, LegsData, Position, Speeds, relocate};
use crate::presentation::Drawn;
use crate::terrain::Terrain;
use crate::{AgentSpec, Counters, Error, Game, Need, Simulation};

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Creates an agent. One on the map senses and plans in the next tick.
    ///
    /// # Errors
    /// Refuses an id in use, a kind or a need that the rules lack, a cell that is not open, and a speed,
    /// a level or a rate out of range.
    pub fn create(&mut self, agent: AgentSpec<G::Facts>) -> Result<(), Error> {
        self.create_all([agent])
    }

    /// Creates all of the agents, or none. It goes through them more than once.
    ///
    /// # Errors
    /// Refuses what [`create`](Self::create) refuses, and two with one id.
    pub fn create_all(
        &mut self,
        agents: impl IntoIterator<Item = AgentSpec<G::Facts>, IntoIter: Clone>,
    ) -> Result<(), Error> {
        let agents = agents.into_iter();
        let (mut ids, mut off_map, mut has_social_zone) = (Vec::new(), Vec::new(), false);
        let mut has_rates = false;
        for agent in agents.clone() {
            agent.check(self.rules(), self.world().resource())?;
            if self.entity_of(agent.id).is_ok() {
                return Err(Error::DuplicateAgent(agent.id));
            }
            off_map.extend(agent.cell.is_none().then_some(ids.len()));
            ids.push(agent.id);
            has_rates |= agent.need_rates() != NeedRates::default();
            has_social_zone |= agent.profile.social_radius > 0;
        }
        if !ids.is_sorted_by(|earlier, later| earlier < later) {
            let mut sorted = ids.clone();
            sorted.sort_unstable();
            if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(Error::DuplicateAgent(pair[0]));
            }
        }

        let has_needs = !self.rules().needs.is_empty();
        let (clock, world) = (self.clock(), self.world_mut());
        let entities = if has_rates {
            let needs = |agent: &AgentSpec<_>| (agent.needs(&clock), agent.need_rates());
            world.spawn_batch(agents.map(|agent| (needs(&agent), agent.bundle::<G>(&clock))))
        } else if has_needs {
            world.spawn_batch(agents.map(|agent| (agent.needs(&clock), agent.bundle::<G>(&clock))))
        } else {
            world.spawn_batch(agents.map(|agent| agent.bundle::<G>(&clock)))
        };
        for index in off_map {
            world.set_enabled::<OnMap>(entities[index], false).expect("it was just spawned");
        }
        Nearby::note_placed(world, &entities);
        world.resource_mut::<Directory>().add(ids.into_iter().zip(entities));
        if has_social_zone {
            world.resource_mut::<SocialZones>().switch_on();
        }
        Ok(())
    }

    /// Removes an agent at once. In the next tick its requests fail and its claims end.
    ///
    /// # Errors
    /// Refuses an unknown id.
    pub fn remove(&mut self, id: Uuid) -> Result<(), Error> {
        self.remove_all([id])
    }

    /// Removes all of the agents, or none. An id may be repeated.
    ///
    /// # Errors
    /// Refuses an unknown id.
    pub fn remove_all(&mut self, ids: impl IntoIterator<Item = Uuid>) -> Result<(), Error> {
        let found = ids.into_iter().map(|id| Ok((id, self.entity_of(id)?)));
        for (id, entity) in found.collect::<Result<Vec<_>, Error>>()? {
            if self.world_mut().despawn(entity).is_ok() {
                self.resource_mut::<Directory>().remove(id, entity);
            }
        }
        Ok(())
    }

    /// Puts an agent that is off the map on `cell`.
    ///
    /// # Errors
    /// Refuses an unknown agent, one that is on the map, and a cell that is not open.
    pub fn place(&mut self, id: Uuid, cell: Cell) -> Result<(), Error> {
        let agent = self.entity_of(id)?;
        if self.world().is_enabled::<OnMap>(agent) {
            return Err(Error::AlreadyOnMap(id));
        }
        self.move_to(agent, cell)?;
        self.change::<(Toggle<OnMap>, BrainData<G>), _>(agent, |(mut on_map, brain)| {
            on_map.set_enabled(true);
            Brain::<G>::of(brain).wake();
        });
        Nearby::note_placed(self.world_mut(), &[agent]);
        Ok(())
    }

    /// Takes an agent off the map. It keeps its facts and needs, drops its plan, and its requests fail.
    ///
    /// # Errors
    /// Refuses an unknown agent, and one that is off the map.
    pub fn withdraw(&mut self, id: Uuid) -> Result<(), Error> {
        let agent = self.entity_on_map(id)?;
        self.change::<(Toggle<OnMap>, &Position, LegsData, &mut Body, BrainData<G>), _>(
            agent,
            |(mut on_map, position, legs, body, brain)| {
                let (mut legs, mut brain) = (Legs::of(legs), Brain::<G>::of(brain));
                on_map.set_enabled(false);
                legs.stand();
                legs.release(position.0);
                body.interrupt(Interrupt::Withdraw, |_| true);
                brain.switch_off();
                brain.needs_arbitration.set_enabled(true);
            },
        );
        Ok(())
    }

    /// Moves an agent to `cell` at once. If it was going somewhere or was seated, it goes there
    /// again, and keeps its claim.
    ///
    /// # Errors
    /// Refuses an unknown agent, one that is off the map, and a cell that is not open.
    pub fn teleport(&mut self, id: Uuid, cell: Cell) -> Result<(), Error> {
        let agent = self.entity_on_map(id)?;
        self.move_to(agent, cell)?;
        Nearby::note_placed(self.world_mut(), &[agent]);
        Ok(())
    }

    /// Sets an agent's speeds in cells a second, with effect on a walk that is under way.
    ///
    /// # Errors
    /// Refuses an unknown agent, and a speed that is not from 0.01 to 1,000.
    pub fn set_speeds(&mut self, id: Uuid, walk: f32, run: f32) -> Result<(), Error> {
        let (agent, speeds, clock) = (self.entity_of(id)?, Speeds::new(walk, run)?, self.clock());
        self.change::<LegsData, _>(agent, |legs| {
            let mut legs = Legs::of(legs);
            legs.journey.speeds = speeds;
            legs.keep_pace(&clock);
        });
        Ok(())
    }

    /// Sets the level of one of an agent's needs.
    ///
    /// # Errors
    /// Refuses an unknown agent or need, and a level above [`Need::FULL`].
    pub fn set_need(&mut self, id: Uuid, need: Need, level: u16) -> Result<(), Error> {
        let (agent, now) = (self.entity_of(id)?, self.clock().now());
        let decay = self.rules().decay.at(self.world().get(agent));
        self.rules().check_need(need)?;
        check_range("level of a need", level, 0, Need::FULL)?;
        self.change::<&mut Needs, _>(agent, |needs| {
            let amount = i32::from(level) - i32::from(needs.level(need, &decay, now));
            needs.change(need, amount, &decay, now);
        });
        Ok(())
    }

    /// From now on, makes one of an agent's needs fall `rate` times as fast as the rules say.
    ///
    /// # Errors
    /// Refuses an unknown agent or need, and a rate that is not from 0 to 60.
    pub fn set_need_rate(&mut self, id: Uuid, need: Need, rate: f32) -> Result<(), Error> {
        let (agent, now) = (self.entity_of(id)?, self.clock().now());
        self.rules().check_need(need)?;
        NeedRates::check(rate)?;
        let mut rates: NeedRates = self.world().get(agent).copied().unwrap_or_default();
        let decay = self.rules().decay.at(Some(&rates));
        self.change::<&mut Needs, _>(agent, |needs| needs.update(&decay, now));
        rates.set(need, rate);
        self.world_mut().insert(agent, rates).expect("the agent was just found");
        Ok(())
    }

    /// Replaces an agent's facts. It reacts as if a sensor had changed them.
    ///
    /// # Errors
    /// Refuses an unknown agent.
    pub fn set_facts(&mut self, id: Uuid, facts: G::Facts) -> Result<(), Error> {
        let (agent, rules) = (self.entity_of(id)?, self.rules().clone());
        let has_stopped = self.change::<BrainData<G>, _>(agent, |brain| {
            let mut brain = Brain::<G>::of(brain);
            let before = std::mem::replace(brain.facts, facts);
            brain.absorb_news(&rules, &before, &mut LazyPlanner::new())
        });
        self.resource_mut::<Counters>().replans += u64::from(has_stopped);
        Ok(())
    }

    fn move_to(&mut self, agent: Entity, cell: Cell) -> Result<(), Error> {
        self.world().resource::<Terrain>().check_open(cell)?;
        self.change::<(&mut Position, LegsData, &mut Body, &mut Drawn, BrainData<G>), _>(
            agent,
            |(position, legs, body, drawn, brain)| {
                let (mut legs, mut brain) = (Legs::of(legs), Brain::<G>::of(brain));
                relocate(cell, position, &mut legs, body);
                *drawn = Drawn::at_rest(cell, legs.stride);
                brain.needs_arbitration.set_enabled(true);
                brain.rouse();
            },
        );
        Ok(())
    }

    pub(super) fn change<D: QueryData + 'static, T>(
        &mut self,
        agent: Entity,
        change: impl FnOnce(D::Item<'_>) -> T,
    ) -> T {
        let mut agents = self.world_mut().query_mut::<D>();
        change(agents.get_mut(agent).expect("an agent has all of its components"))
    }
}
